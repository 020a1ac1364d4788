//! Manifolds as OBJ and as glTF 2.0.

use std::fmt::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;

use super::ExportFormat;
use crate::InputError;
use crate::api::{GuardManifold, Response};
use crate::error::refuse;
use crate::geometry::Point3;
use crate::scene::Settings;

/// Okabe and Ito's colours, in linear light.
const COLOURS: [[f64; 3]; 7] = [
    [0.0, 0.168, 0.445],
    [0.791, 0.347, 0.0],
    [0.0, 0.342, 0.171],
    [0.604, 0.191, 0.386],
    [0.871, 0.776, 0.054],
    [0.665, 0.112, 0.0],
    [0.093, 0.456, 0.815],
];

struct Solid<'a> {
    name: &'a str,
    vertices: &'a [[f64; 3]],
    triangles: &'a [[f64; 3]],
}

pub fn write(
    format: ExportFormat,
    responses: &[Response],
    settings: &Settings,
) -> Result<String, InputError> {
    let manifolds = responses.iter().flat_map(|response| {
        if let Response::Manifold(found) = response { &found.manifolds[..] } else { &[] }
    });
    let solids = manifolds.filter_map(|GuardManifold { name, vertices, triangles, .. }| {
        Some(Solid { name, vertices: &vertices.as_ref()?.0, triangles: &triangles.as_ref()?.0 })
            .filter(|solid| !solid.triangles.is_empty())
    });
    let solids: Vec<_> = solids.collect();
    if solids.is_empty() {
        refuse!("this answer has no manifold to write as a mesh");
    }
    Ok(if format == ExportFormat::Obj { obj(&solids) } else { gltf(&solids, settings) })
}

fn obj(solids: &[Solid]) -> String {
    let (mut text, mut first) = (
        String::from("# Visibility manifolds. The axes are the level's x and y, and time in seconds.\n"),
        1.0,
    );
    for Solid { name, vertices, triangles } in solids {
        // A backslash would join the next line to this one.
        _ = writeln!(
            text,
            "o {}",
            name.replace(|c: char| c.is_whitespace() || c.is_control() || "\\#".contains(c), "_")
        );
        vertices.iter().for_each(|[x, y, time]| _ = writeln!(text, "v {x} {y} {time}"));
        triangles
            .iter()
            .map(|triangle| triangle.map(|number| number + first))
            .for_each(|[a, b, c]| _ = writeln!(text, "f {a} {b} {c}"));
        first += vertices.len() as f64;
    }
    text
}

/// glTF has y up, lengths in metres and 32-bit positions. So a second becomes a metre of height, and each
/// mesh is stored about its own first vertex.
fn gltf(solids: &[Solid], settings: &Settings) -> String {
    let (unit, south) = (settings.metres_per_unit, if settings.y_down { 1.0 } else { -1.0 });
    let turned = |&[x, y, time]: &[f64; 3]| Point3::new(x * unit, time, south * y * unit);
    let (mut bytes, [mut nodes, mut meshes, mut materials, mut accessors, mut views]) =
        (Vec::new(), [(); 5].map(|()| Vec::new()));
    for (index, Solid { name, vertices, triangles }) in solids.iter().enumerate() {
        let origin = turned(&vertices[0]);
        let positions: Vec<[f32; 3]> = vertices
            .iter()
            .map(|vertex| <[f64; 3]>::from(turned(vertex) - origin).map(|value| value as f32))
            .collect();
        let extreme = |pick: fn(f32, f32) -> f32| {
            [0, 1, 2].map(|axis| positions.iter().map(|position| position[axis]).reduce(pick))
        };
        // A level whose y grows downwards is mirrored by the turn.
        let numbers =
            triangles.iter().flat_map(|&[a, b, c]| if settings.y_down { [a, c, b] } else { [a, b, c] });
        let parts: [(Vec<u8>, u32); 2] = [
            (positions.as_flattened().iter().flat_map(|value| value.to_le_bytes()).collect(), 34962),
            (numbers.flat_map(|number| (number as u32).to_le_bytes()).collect(), 34963),
        ];
        for (part, target) in parts {
            views.push(
                json!({"buffer": 0, "byteOffset": bytes.len(), "byteLength": part.len(), "target": target}),
            );
            bytes.extend(part);
        }
        accessors.extend([
            json!({"bufferView": 2 * index, "componentType": 5126, "type": "VEC3", "count": positions.len(), "min": extreme(f32::min), "max": extreme(f32::max)}),
            json!({"bufferView": 2 * index + 1, "componentType": 5125, "type": "SCALAR", "count": 3 * triangles.len()}),
        ]);
        let [red, green, blue] = COLOURS[index % COLOURS.len()];
        materials.push(json!({
            "name": name, "alphaMode": "BLEND", "doubleSided": true,
            "pbrMetallicRoughness": {"baseColorFactor": [red, green, blue, 0.4], "metallicFactor": 0},
        }));
        meshes.push(json!({"name": name, "primitives": [{"attributes": {"POSITION": 2 * index}, "indices": 2 * index + 1, "material": index}]}));
        nodes.push(json!({"name": name, "mesh": index, "translation": <[f64; 3]>::from(origin)}));
    }
    let file = json!({
        "asset": {"version": "2.0", "generator": "Levelscope"},
        "scene": 0, "scenes": [{"nodes": (0..solids.len()).collect::<Vec<_>>()}],
        "nodes": nodes, "meshes": meshes, "materials": materials, "accessors": accessors, "bufferViews": views,
        "buffers": [{"byteLength": bytes.len(), "uri": format!("data:application/octet-stream;base64,{}", STANDARD.encode(&bytes))}],
    });
    file.to_string()
}
