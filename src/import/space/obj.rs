//! Wavefront OBJ: its vertices, faces, objects and groups.

use super::{Model, check_count, ears};
use crate::InputError;
use crate::error::refuse;
use crate::geometry::{Point3, Soup};
use crate::import::excerpt;

/// Whether the first statement is one of OBJ's, and a vertex follows.
pub fn recognises(text: &str) -> bool {
    let mut keywords = text.lines().filter_map(|line| statement(line).split_whitespace().next()).peekable();
    let known = ["v", "vn", "vt", "o", "g", "s", "mtllib", "usemtl"];
    keywords.peek().is_some_and(|first| known.contains(first)) && keywords.any(|keyword| keyword == "v")
}

fn statement(line: &str) -> &str {
    line.split('#').next().unwrap_or_default().trim()
}

pub(super) fn read(text: &str) -> Result<Model, InputError> {
    let mut reader = Reader { objects: vec![Default::default()], ..Reader::default() };
    let mut continued = String::new();
    for (number, line) in (1..).zip(text.lines().map(statement)) {
        if let Some(start) = line.strip_suffix('\\') {
            continued.extend([start, " "]);
            continue;
        }
        continued.push_str(line);
        reader.statement(&continued).map_err(|error| error.within(format_args!("line {number}")))?;
        continued.clear();
    }
    reader.objects.retain(|object| !object.1.triangles.is_empty());
    if reader.objects.is_empty() {
        refuse!("it has vertices but no faces. Export it as a mesh, not as points or curves");
    }
    Ok(Model { objects: reader.objects, points: Vec::new() })
}

#[derive(Default)]
struct Reader {
    vertices: Vec<Point3>,
    /// For each vertex, the last object that used it, counted from 1, and its index there.
    copies: Vec<(usize, u32)>,
    objects: Vec<(String, Soup)>,
    triangles: usize,
    face: Vec<u32>,
    corners: Vec<Point3>,
}

impl Reader {
    fn statement(&mut self, line: &str) -> Result<(), InputError> {
        let mut words = line.split_whitespace();
        match words.next() {
            Some("v") => {
                let mut number = || words.next()?.parse::<f64>().ok().filter(|value| value.abs() <= 1e12);
                let (Some(x), Some(y), Some(z)) = (number(), number(), number()) else {
                    refuse!(
                        "a vertex needs three numbers within ±1e12, with decimal points, not {}",
                        excerpt(line)
                    );
                };
                self.vertices.push(Point3::new(x, y, z));
                self.copies.push((0, 0));
            }
            Some("f") => self.face(words)?,
            Some("o" | "g") => {
                let name = line[1..].trim();
                // Some exporters follow each object with a group that has no name of its own.
                if !["", "default", "(null)"].contains(&name) {
                    self.objects.push((name.into(), Soup::default()));
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn face<'a>(&mut self, words: impl Iterator<Item = &'a str>) -> Result<(), InputError> {
        let Self { vertices, copies, objects, face, corners, .. } = self;
        let object = objects.len();
        let soup = &mut objects[object - 1].1;
        face.clear();
        corners.clear();
        for word in words {
            let number = word.split('/').next().and_then(|number| number.parse::<i64>().ok());
            let index = number.map(|n| if n < 0 { n + vertices.len() as i64 } else { n - 1 });
            let Some(index) = index.and_then(|i| usize::try_from(i).ok()).filter(|&i| i < vertices.len())
            else {
                refuse!("a face names the vertex {}, but {} come before it", excerpt(word), vertices.len());
            };
            if copies[index].0 != object {
                copies[index] = (object, soup.vertices.len() as u32);
                soup.vertices.push(vertices[index]);
            }
            face.push(copies[index].1);
            corners.push(vertices[index]);
        }
        if !(3..=ears::MOST_CORNERS).contains(&face.len()) {
            refuse!("a face has {} corners, and must have from 3 to {}", face.len(), ears::MOST_CORNERS);
        }
        ears::triangulate(corners, |triangle| soup.triangles.push(triangle.map(|corner| face[corner])));
        self.triangles += face.len() - 2;
        check_count(self.triangles)
    }
}
