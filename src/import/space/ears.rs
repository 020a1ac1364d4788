//! Cuts a face of a 3D file into triangles.

use crate::geometry::{Point, Point3, orient, triangle_contains};

/// Clipping ears takes cubic time at worst.
pub const MOST_CORNERS: usize = 1000;

/// Hands over triples of indices into the face, which turn as it does. It may be concave.
pub fn triangulate(face: &[Point3], mut emit: impl FnMut([usize; 3])) {
    if face.len() == 3 {
        return emit([0, 1, 2]);
    }
    let fan = face.windows(2).map(|side| Point3::normal([face[0], side[0], side[1]]));
    let normal: [f64; 3] = fan.fold(Point3::default(), |sum, normal| sum + normal).into();
    let axis = (0..3).max_by(|&a, &b| normal[a].abs().total_cmp(&normal[b].abs())).unwrap_or_default();
    let flat = |corner: usize| {
        let corner: [f64; 3] = face[corner].into();
        Point::new(corner[(axis + 1) % 3], corner[(axis + 2) % 3] * normal[axis].signum())
    };
    let mut left: Vec<usize> = (0..face.len()).collect();
    let mut next = 1;
    while left.len() >= 3 {
        let count = left.len();
        let ear = |at: usize| [at + count - 1, at, at + 1].map(|i| left[i % count]);
        let is_ear = |&at: &usize| {
            let corners = ear(at).map(flat);
            let intrudes = |p: Point| !corners.contains(&p) && triangle_contains(corners, p);
            orient(corners[0], corners[1], corners[2]) > 0.0 && !left.iter().map(|&i| flat(i)).any(intrudes)
        };
        // A face that crosses itself runs out of ears, and the rest of it becomes a fan.
        let Some(at) = (next..next + count).find(is_ear) else {
            return (2..count).for_each(|i| emit([left[0], left[i - 1], left[i]]));
        };
        emit(ear(at));
        next = at % count;
        left.remove(next);
    }
}
