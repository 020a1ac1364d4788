use std::collections::HashMap;

use base64::Engine;
use levelscope::geometry::Point3;
use levelscope::scene::{Barrier, Level};
use serde_json::{Value, json};

use crate::asking::{assert_refused, engine, request};
use crate::levels::*;
use crate::patrols::*;

fn asking(guard: &Value, fields: Value) -> Value {
    with(json!({"guards": [guard], "settings": {}, "mesh": true}), fields)
}

/// Positive if the triangles face outwards. It fails unless each edge is walked as often one way as the other.
#[track_caller]
fn closed_volume(vertices: &[Point3], triangles: &[[usize; 3]]) -> f64 {
    let mut edges: HashMap<_, i32> = HashMap::new();
    for &[a, b, c] in triangles {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            assert_ne!(from, to);
            *edges.entry((from.min(to), from.max(to))).or_default() += if from < to { 1 } else { -1 };
        }
    }
    assert!(edges.values().all(|&count| count == 0), "the mesh is open, or its triangles disagree");
    let corners = triangles.iter().map(|triangle| triangle.map(|number| vertices[number] - vertices[0]));
    corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

#[track_caller]
fn volume(level: &Level, guard: &Value, fields: Value) -> (f64, Value) {
    let mut found = ask(&engine(level), "manifold", asking(guard, fields))["manifolds"][0].take();
    let [vertices, triangles]: [Vec<[f64; 3]>; 2] =
        ["vertices", "triangles"].map(|key| serde_json::from_value(found[key].take()).unwrap());
    let triangles: Vec<_> = triangles.iter().map(|triangle| triangle.map(|number| number as usize)).collect();
    let volume = closed_volume(&vertices.into_iter().map(Point3::from).collect::<Vec<_>>(), &triangles);
    assert_near(number(&found["volume"]), volume, 1e-9 * volume.abs());
    (volume, found)
}

#[test]
fn every_mesh_is_closed_and_faces_outwards_and_its_volume_converges() {
    let (mut errors, mut count) = ([0.0; 3], 0.0);
    for mut case in cases(42) {
        let (level, sentry) = (case.level(), Sentry::new(&mut case));
        let area = |step: u32| {
            let (eye, heading) = sentry.pose(&case, (f64::from(step) + 0.5) / 400.0 * sentry.period());
            case.view_area(eye, sentry.range, heading, sentry.fov.to_radians())
        };
        let expected = (0..400).map(area).sum::<f64>() / 400.0 * sentry.period() * case.scale * case.scale;
        let (usual, found) = volume(&level, &sentry.guard, json!({}));
        assert_near(usual / expected, 1.0, 0.01);
        assert_near(number(&found["true_volume"]) / expected, 1.0, 0.003);
        for (error, step) in errors.iter_mut().zip([1.0, 0.2, 0.04]) {
            let fields = json!({"step": step, "threshold": step / 4.0, "adaptive": false, "simplify": case.seed % 2 == 0});
            *error += (volume(&level, &sentry.guard, fields).0 / expected - 1.0).abs();
        }
        count += 1.0;
    }
    assert!(errors[0] > 2.0 * errors[1] && errors[1] > errors[2] && errors[2] / count < 0.002, "{errors:?}");
}

#[test]
fn guards_who_brush_walls_and_corners_have_closed_meshes_too() {
    for mut case in cases(42) {
        let (level, mesh) = (case.level(), case.surfaces().walk);
        let points = [(); 6].map(|()| case.any_point());
        let part = |&point: &_| mesh.component(case.spot(&mesh, point).triangle);
        let waypoints = points
            .iter()
            .filter(|point| part(point) == part(&points[0]))
            .map(|&point| json!({"place": {"at": case.moved(point)}}));
        let range = (case.seed % 3 > 0).then_some(5.0 * case.scale);
        let walker = guard(
            waypoints.collect(),
            json!({"speed": 0.9 * case.scale, "range": range, "fov": ([20, 90, 270, 360][case.seed as usize % 4])}),
        );
        let (volume, found) = volume(&level, &walker, json!({}));
        assert_near(volume / number(&found["true_volume"]), 1.0, 0.01);
    }
}

#[test]
fn a_walk_through_smoke_or_a_link_is_closed() {
    let mut level = room(&[[4.0, -1.0, 6.0, 11.0]]);
    level.links.push(link(p(3.0, 5.0), p(7.0, 5.0), 2.0, false));
    level.shapes.push(shape(Some(Barrier::StopsSight), rectangle([1.5, 4.0, 2.5, 6.0])));
    let (volume, found) = volume(&level, &guard(json!([at(1.0, 5.0), at(9.0, 5.0)]), json!({})), json!({}));
    assert_near(volume / number(&found["true_volume"]), 1.0, 0.01);
}

#[test]
fn the_step_adapts_and_slivers_can_be_simplified_away() {
    let level = room(&[[6.0, 6.0, 7.0, 7.0], [2.0, 6.0, 3.0, 8.0]]);
    let count = |rows: &[[f64; 4]], key: &str, fields| {
        number(&volume(&level, &timed(rows, json!({"range": 4})), fields).1[key])
    };
    assert_eq!(count(&[[0.0, 5.0, 5.0, 0.0], [60.0, 5.0, 5.0, 0.0]], "slices", json!({})), 2.0);
    assert_eq!(count(&[[0.0, 5.0, 5.0, 0.0]], "slices", json!({"until": 60})), 2.0);
    let spin = [[0.0, 5.0, 5.0, 0.0], [2.0, 5.0, 5.0, 360.0]];
    assert!(count(&spin, "slices", json!({})) > count(&spin, "slices", json!({"adaptive": false})));
    assert!(
        count(&spin, "triangle_count", json!({}))
            < count(&spin, "triangle_count", json!({"simplify": false}))
    );
    assert_refused(
        &engine(&level),
        &request("manifold", &[asking(&timed(&spin, json!({})), json!({"step": 0}))]),
        "step must be",
    );
}

#[test]
fn obj_and_gltf_hold_the_same_closed_mesh() {
    let spinner =
        timed(&[[0.0, 5.0, 5.0, 0.0], [6.0, 6.0, 5.0, 360.0]], json!({"range": 3, "name": "a\nv 1 2 3"}));
    let (level, manifold) =
        (room(&[]), with(asking(&spinner, json!({"mesh": null})), json!({"type": "manifold"})));
    let expected = volume(&level, &spinner, json!({})).0;
    let file = |format, settings| {
        let text = ask(
            &engine(&level),
            "export",
            json!({"format": format, "requests": [manifold], "settings": settings}),
        )["text"]
            .take();
        text.as_str().unwrap().to_owned()
    };
    let obj = file("obj", json!({}));
    let rows = |word| {
        obj.lines()
            .filter_map(move |line| line.strip_prefix(word))
            .map(|row| row.split(' ').map(|n| n.parse::<f64>().unwrap()).collect::<Vec<_>>())
    };
    let vertices: Vec<_> = rows("v ").map(|row| Point3::new(row[0], row[1], row[2])).collect();
    let triangles: Vec<_> = rows("f ").map(|row| [0, 1, 2].map(|i| row[i] as usize - 1)).collect();
    assert_eq!(closed_volume(&vertices, &triangles), expected);

    for y_down in [false, true] {
        let gltf: Value =
            serde_json::from_str(&file("gltf", json!({"metres_per_unit": 2, "y_down": y_down}))).unwrap();
        let data = gltf["buffers"][0]["uri"].as_str().unwrap().split_once(',').unwrap().1;
        let bytes = base64::engine::general_purpose::STANDARD.decode(data).unwrap();
        let (points, numbers) =
            bytes.as_chunks::<4>().0.split_at(3 * number(&gltf["accessors"][0]["count"]) as usize);
        let vertices: Vec<_> = points
            .as_chunks::<3>()
            .0
            .iter()
            .map(|point| Point3::from(point.map(|word| f64::from(f32::from_le_bytes(word)))))
            .collect();
        let triangles: Vec<_> = numbers
            .as_chunks::<3>()
            .0
            .iter()
            .map(|face| face.map(|word| u32::from_le_bytes(word) as usize))
            .collect();
        assert_near(closed_volume(&vertices, &triangles) / expected, 4.0, 1e-4);
    }
}
