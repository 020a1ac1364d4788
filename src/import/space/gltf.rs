//! glTF 2.0 and GLB: the triangles and the empty nodes of the default scene.
//!
//! The `gltf` crate is not used, as it panics on some damaged accessors and reads no quantised positions.

use std::borrow::Cow;

use base64::Engine;
use serde::Deserialize;

use super::{Model, check_count};
use crate::InputError;
use crate::error::refuse;
use crate::geometry::{Point3, Soup};
use crate::import::{Companions, excerpt};
use crate::scene::MOST_TRIANGLES;

/// Extensions that begin so bear only on how a level looks, or are read here.
const HARMLESS: [&str; 7] = [
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "MSFT_texture_",
    "KHR_lights_",
    "KHR_mesh_quantization",
    "EXT_mesh_gpu_instancing",
];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct File {
    scene: Option<usize>,
    scenes: Vec<Scene>,
    nodes: Vec<Node>,
    meshes: Vec<Mesh>,
    accessors: Vec<Accessor>,
    buffer_views: Vec<View>,
    buffers: Vec<Buffer>,
    extensions_required: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Scene {
    nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Node {
    name: Option<String>,
    children: Vec<usize>,
    mesh: Option<usize>,
    matrix: Option<[f64; 16]>,
    translation: [f64; 3],
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
    extensions: NodeExtensions,
}

#[derive(Default, Deserialize)]
struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    instancing: Option<Primitive>,
}

#[derive(Deserialize)]
struct Mesh {
    name: Option<String>,
    primitives: Vec<Primitive>,
}

#[derive(Deserialize)]
struct Primitive {
    attributes: Attributes,
    indices: Option<usize>,
    mode: Option<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
struct Attributes {
    position: Option<usize>,
    translation: Option<usize>,
    rotation: Option<usize>,
    scale: Option<usize>,
}

/// Also the indices or the values of a sparse accessor.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Accessor {
    buffer_view: Option<usize>,
    byte_offset: u64,
    component_type: u32,
    normalized: bool,
    count: u64,
    sparse: Option<Box<Sparse>>,
}

#[derive(Clone, Deserialize)]
struct Sparse {
    count: u64,
    indices: Accessor,
    values: Accessor,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct View {
    buffer: usize,
    byte_offset: u64,
    byte_length: u64,
    byte_stride: Option<u8>,
}

#[derive(Deserialize)]
struct Buffer {
    uri: Option<String>,
}

/// Reads the number that some bytes begin with.
type Decoder = fn(&[u8]) -> f64;

/// Where the three axes and the origin go.
#[derive(Clone, Copy)]
struct Transform([Point3; 4]);

impl Transform {
    fn of(translation: [f64; 3], rotation: Option<[f64; 4]>, scale: Option<[f64; 3]>) -> Self {
        let ([x, y, z, w], [sx, sy, sz]) =
            (rotation.unwrap_or([0.0, 0.0, 0.0, 1.0]), scale.unwrap_or([1.0; 3]));
        let axis = Point3::new(x, y, z);
        let turned =
            |v: [f64; 3]| Point3::from(v) + axis.cross(axis.cross(v.into()) + Point3::from(v) * w) * 2.0;
        Self([turned([sx, 0.0, 0.0]), turned([0.0, sy, 0.0]), turned([0.0, 0.0, sz]), translation.into()])
    }

    fn direction(&self, v: Point3) -> Point3 {
        self.0[0] * v.x + self.0[1] * v.y + self.0[2] * v.z
    }

    fn point(&self, point: Point3) -> Point3 {
        self.direction(point) + self.0[3]
    }

    fn after(&self, Self([x, y, z, origin]): Self) -> Self {
        Self([self.direction(x), self.direction(y), self.direction(z), self.point(origin)])
    }
}

pub(super) fn read(bytes: &[u8], companions: Companions) -> Result<Model, InputError> {
    let (json, binary) = if bytes.starts_with(b"glTF") { chunks(bytes)? } else { (bytes, &[][..]) };
    let file: File = serde_json::from_str(&crate::import::text(json)?)
        .map_err(|error| InputError::new(format!("it is not valid glTF 2.0: {error}")))?;
    let unknown = |name: &&String| !HARMLESS.iter().any(|known| name.starts_with(known));
    if let Some(name) = file.extensions_required.iter().find(unknown) {
        let setting = if name.contains("compression") { "mesh compression" } else { "that extension" };
        refuse!(
            "it needs the glTF extension {}, which is not supported. Export it with {setting} off",
            excerpt(name)
        );
    }
    let buffers = file.buffers.iter().map(|buffer| match &buffer.uri {
        None => Ok(Cow::Borrowed(binary)),
        Some(uri) => fetch(uri, companions).map(Cow::Owned),
    });
    Data { buffers: buffers.collect::<Result<_, _>>()?, file: &file }.model()
}

/// The JSON and the binary chunk of a GLB.
fn chunks(bytes: &[u8]) -> Result<(&[u8], &[u8]), InputError> {
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let chunk = |at: usize| bytes.get(at + 8..)?.get(..word(at)?);
    if word(4).is_some_and(|version| version != 2) {
        refuse!("it is not glTF 2.0. Export it again as that");
    }
    let Some(json) = chunk(12).filter(|_| word(8).is_some_and(|length| length <= bytes.len())) else {
        refuse!("the GLB file is cut short. Export or copy it again");
    };
    Ok((json, chunk(20 + json.len()).unwrap_or_default()))
}

fn fetch(uri: &str, companions: Companions) -> Result<Vec<u8>, InputError> {
    if uri.starts_with("data:") {
        let data = uri
            .split_once(";base64,")
            .and_then(|parts| base64::prelude::BASE64_STANDARD.decode(parts.1).ok());
        return data.ok_or_else(|| InputError::new("a buffer's data is not base64. Export it again, as GLB"));
    }
    let mut pieces = uri.split('%');
    let mut path = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        let escaped = piece.get(..2).and_then(|hex| u8::from_str_radix(hex, 16).ok());
        path.push(escaped.unwrap_or(b'%'));
        path.extend(&piece.as_bytes()[if escaped.is_some() { 2 } else { 0 }..]);
    }
    companions(&String::from_utf8_lossy(&path))
}

fn item<'a, T>(items: &'a [T], index: usize, kind: &str) -> Result<&'a T, InputError> {
    items
        .get(index)
        .ok_or_else(|| InputError::new(format!("it names {kind} {index}, which is not in the file")))
}

struct Data<'a> {
    file: &'a File,
    buffers: Vec<Cow<'a, [u8]>>,
}

impl Data<'_> {
    fn model(&self) -> Result<Model, InputError> {
        let File { nodes, scenes, meshes, .. } = self.file;
        let roots = &item(scenes, self.file.scene.unwrap_or_default(), "scene")?.nodes;
        let mut waiting: Vec<_> =
            roots.iter().rev().map(|&root| (root, Transform::of([0.0; 3], None, None))).collect();
        let (mut model, mut visited, mut size) = (Model::default(), vec![false; nodes.len()], 0);
        let mut read: Vec<Option<Soup>> = vec![None; meshes.len()];
        while let Some((index, outer)) = waiting.pop() {
            let node = item(nodes, index, "node")?;
            if std::mem::replace(&mut visited[index], true) {
                refuse!("node {index} has two parents, or is its own. Export the file again");
            }
            let matrix =
                node.matrix.map(|m| Transform([0, 4, 8, 12].map(|i| Point3::new(m[i], m[i + 1], m[i + 2]))));
            let own = outer
                .after(matrix.unwrap_or_else(|| Transform::of(node.translation, node.rotation, node.scale)));
            waiting.extend(node.children.iter().rev().map(|&child| (child, own)));
            let Some(number) = node.mesh else {
                model.points.extend(
                    node.name.clone().filter(|_| node.children.is_empty()).map(|name| (name, own.0[3])),
                );
                continue;
            };
            let mesh = item(meshes, number, "mesh")?;
            let name = node.name.clone().or_else(|| mesh.name.clone()).unwrap_or_default();
            let within = |error: InputError| error.within(format_args!("mesh {number} {}", excerpt(&name)));
            let source = match &mut read[number] {
                Some(soup) => soup,
                unread => unread.insert(self.mesh(mesh).map_err(within)?),
            };
            let mut soup = Soup::default();
            for transform in self.instances(node, own).map_err(within)? {
                size += source.triangles.len().max(source.vertices.len() / 3);
                check_count(size)?;
                let (vertices, triangles) = (soup.vertices.len(), soup.triangles.len());
                soup.append(source);
                soup.vertices[vertices..].iter_mut().for_each(|vertex| *vertex = transform.point(*vertex));
                if transform.0[0].cross(transform.0[1]).dot(transform.0[2]) < 0.0 {
                    soup.triangles[triangles..].iter_mut().for_each(|triangle| triangle.swap(1, 2));
                }
            }
            if !soup.vertices.iter().all(|vertex| vertex.length() <= 1e12) {
                return Err(within(InputError::new("a vertex is not a number within ±1e12")));
            }
            model.objects.extend((!soup.triangles.is_empty()).then_some((name, soup)));
        }
        Ok(model)
    }

    fn instances(&self, node: &Node, own: Transform) -> Result<Vec<Transform>, InputError> {
        let Some(Primitive { attributes, .. }) = &node.extensions.instancing else { return Ok(vec![own]) };
        let moves = self.accessor(attributes.translation)?;
        let (turns, scales) = (self.accessor(attributes.rotation)?, self.accessor(attributes.scale)?);
        let instance = |i: usize| {
            Transform::of(
                moves.get(i).copied().unwrap_or_default(),
                turns.get(i).copied(),
                scales.get(i).copied(),
            )
        };
        Ok((0..moves.len().max(turns.len()).max(scales.len())).map(|i| own.after(instance(i))).collect())
    }

    fn mesh(&self, mesh: &Mesh) -> Result<Soup, InputError> {
        let mut soup = Soup::default();
        for Primitive { attributes, indices, mode } in &mesh.primitives {
            // The modes below 4 are points and lines.
            let mode @ 4..=6 = mode.unwrap_or(4) else { continue };
            if attributes.position.is_none() {
                continue;
            }
            let positions = self.accessor::<3>(attributes.position)?;
            let order: Vec<u32> = match indices {
                Some(_) => self.accessor(*indices)?.into_iter().map(|[index]| index as u32).collect(),
                None => (0..positions.len() as u32).collect(),
            };
            if let Some(index) = order.iter().find(|&&index| index as usize >= positions.len()) {
                refuse!("a triangle names vertex {index}, but there are {}", positions.len());
            }
            let triangles = match mode {
                4 => order.as_chunks().0.to_vec(),
                5 => {
                    (2..order.len()).map(|i| [order[i - 2], order[i - 1 + i % 2], order[i - i % 2]]).collect()
                }
                _ => (2..order.len()).map(|i| [order[0], order[i - 1], order[i]]).collect(),
            };
            soup.append(&Soup { vertices: positions.into_iter().map(Point3::from).collect(), triangles });
            check_count(soup.triangles.len().max(soup.vertices.len() / 3))?;
        }
        Ok(soup)
    }

    /// Empty if there is none.
    fn accessor<const N: usize>(&self, index: Option<usize>) -> Result<Vec<[f64; N]>, InputError> {
        let Some(index) = index else { return Ok(Vec::new()) };
        let accessor = item(&self.file.accessors, index, "accessor")?;
        let mut values = self.values(accessor)?;
        if let Some(Sparse { count, indices, values: changes }) = accessor.sparse.as_deref() {
            let Accessor { component_type, normalized, .. } = *accessor;
            let changes =
                self.values(&Accessor { count: *count, component_type, normalized, ..changes.clone() })?;
            for ([at], change) in
                self.values(&Accessor { count: *count, ..indices.clone() })?.into_iter().zip(changes)
            {
                item(&values, at as usize, "sparse element")?;
                values[at as usize] = change;
            }
        }
        Ok(values)
    }

    fn values<const N: usize>(&self, accessor: &Accessor) -> Result<Vec<[f64; N]>, InputError> {
        let count = accessor.count.min(4 * MOST_TRIANGLES as u64) as usize;
        check_count(count / 3)?;
        let Some(view) = accessor.buffer_view.filter(|_| count > 0) else { return Ok(vec![[0.0; N]; count]) };
        let (size, largest, number): (usize, f64, Decoder) = match accessor.component_type {
            5120 => (1, 127.0, |b| (b[0] as i8).into()),
            5121 => (1, 255.0, |b| b[0].into()),
            5122 => (2, 32767.0, |b| i16::from_le_bytes([b[0], b[1]]).into()),
            5123 => (2, 65535.0, |b| u16::from_le_bytes([b[0], b[1]]).into()),
            5125 => (4, 1.0, |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
            5126 => (4, 1.0, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
            other => refuse!("an accessor has the component type {other}, which glTF 2.0 does not define"),
        };
        let view = item(&self.file.buffer_views, view, "buffer view")?;
        let buffer = item(&self.buffers, view.buffer, "buffer")?;
        let stride = view.byte_stride.map_or(N * size, usize::from);
        let offset = |bytes: u64| usize::try_from(bytes).ok();
        let bytes = (|| {
            let viewed = buffer.get(offset(view.byte_offset)?..)?.get(..offset(view.byte_length)?)?;
            viewed.get(offset(accessor.byte_offset)?..)?.get(..(count - 1) * stride + N * size)
        })();
        let Some(bytes) = bytes else {
            refuse!("its data runs past the end of its buffer. Export the file again")
        };
        let value = |at: usize| match accessor.normalized {
            true => (number(&bytes[at..]) / largest).max(-1.0),
            false => number(&bytes[at..]),
        };
        Ok((0..count).map(|i| std::array::from_fn(|axis| value(i * stride + axis * size))).collect())
    }
}
