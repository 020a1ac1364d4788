use levelscope::api::{Engine, FieldRequest, FieldResponse, Request, Response};
use levelscope::field::Tiling;
use levelscope::geometry::convex;
use levelscope::mesh::Expansion;
use levelscope::scene::{Barrier, Level, Scene};
use serde_json::json;

use crate::arena::{area, ask, scene, team};
use crate::levels::{assert_near, cases, p, rectangle, room, wall};

#[test]
fn samples_tile_the_floor_and_never_span_a_wall() {
    for mut case in cases(60) {
        let mesh = case.surfaces().sight;
        let tiling = Tiling::new(&mesh, 0.37 * case.scale).unwrap();
        let mut drawn = 0.0;
        tiling.pieces(|sample| Some(sample / 3), |_, piece, _| drawn += convex::area(piece));
        for area in [drawn, tiling.weights.iter().sum()] {
            assert_near(area / mesh.area(), 1.0, 1e-6);
        }
        assert!(tiling.weights.iter().all(|&weight| weight <= 1.000001 * tiling.spacing().powi(2)));
        let mut in_sight = 0;
        for _ in 0..50 {
            let point = case.any_point();
            let spot = case.spot(&mesh, point);
            let sample = tiling.spots[tiling.sample_at(spot).unwrap()];
            assert!(
                mesh.component(sample.triangle) == mesh.component(spot.triangle)
                    && sample.point.distance(spot.point) < 1.42 * tiling.spacing()
            );
            in_sight += usize::from(Expansion::default().sees(&mesh, spot, sample));
        }
        // A cell round a corner is one sample.
        assert!(in_sight >= 45);
    }
}

/// A room halved by a wall that ends 2 short of the north side, with a team and an area in each half.
fn halves(formulas: serde_json::Value) -> Scene {
    let level = Level { walls: vec![wall(Barrier::Solid, [5.0, 0.0, 5.0, 8.0])], ..room(&[]) };
    let teams = vec![team("West", &[p(4.0, 7.0)]), team("East", &[p(9.0, 9.0)])];
    let mut scene = scene(
        level,
        teams,
        vec![area("South", rectangle([0.0, 0.0, 10.0, 4.0])), area("Left", rectangle([0.0, 0.0, 3.0, 10.0]))],
    );
    scene.questions.spacing = Some(0.1);
    let formulas =
        formulas.as_object().unwrap().iter().map(|(name, recipe)| json!({"name": name, "recipe": recipe}));
    scene.questions.formulas = serde_json::from_value(formulas.collect()).unwrap();
    scene
}

fn request(scene: &Scene, name: &str, now: Option<f64>, at: [f64; 2]) -> FieldRequest {
    FieldRequest {
        brief: scene.into(),
        name: name.into(),
        now,
        points: Some(vec![p(at[0], at[1]).into()]),
        ..FieldRequest::default()
    }
}

fn field(scene: &Scene, name: &str, now: Option<f64>, at: [f64; 2]) -> Result<FieldResponse, String> {
    let Response::Field(field) = ask(scene, |_| Request::Field(Box::new(request(scene, name, now, at))))?
    else {
        panic!()
    };
    Ok(*field)
}

#[test]
fn each_kind_of_field_has_the_value_worked_out_by_hand() {
    let scene = halves(json!({
        "walk": {"kind": "arrival", "from": "West"}, "leave": {"kind": "arrival", "from": "Left"},
        "spot": {"kind": "first-seen", "from": "West"}, "south": {"kind": "visibility", "from": "South"},
        "eyes": {"kind": "visibility", "from": "East"},
    }));
    let value = |name, at| field(&scene, name, None, at).unwrap().values[0].unwrap();
    assert_near(value("walk", [7.05, 2.05]), 2f64.sqrt() + 2.05f64.hypot(5.95), 1e-9);
    assert_near(value("leave", [4.05, 2.05]), 1.05, 1e-9);
    assert_near(value("leave", [7.05, 2.05]), 2.0 + 2.05f64.hypot(5.95), 1e-9);
    assert_near(value("spot", [7.05, 7.05]), (p(-2.05, 0.95).unit().cross(p(-1.0, -1.0))).abs(), 1e-9);
    assert_eq!(
        [value("spot", [1.05, 1.05]), value("eyes", [1.05, 1.05]), value("eyes", [9.05, 1.05])],
        [0.0, 0.0, 1.0]
    );
    assert_near(value("south", [1.05, 1.05]), 0.5, 1e-9);

    let mut empty = scene.clone();
    (empty.level, empty.settings.metres_per_unit) = (room(&[]), 2.0);
    let measures = [
        ("openness", 400.0),
        ("exposure", 1.0),
        ("Perimeter", 80.0),
        ("longest-line", 2.0 * 8.95 * 2f64.sqrt()),
        ("compactness", std::f64::consts::FRAC_PI_4),
    ];
    for (name, expected) in measures {
        assert_near(field(&empty, name, None, [1.05, 1.05]).unwrap().values[0].unwrap(), expected, 1e-9);
    }
}

#[test]
fn regions_combine_and_serve_as_sources() {
    for (operation, expected) in
        [("union", 58.0), ("intersection", 12.0), ("difference", 28.0), ("symmetric-difference", 46.0)]
    {
        let scene = halves(
            json!({"mix": {"kind": "combine", "operation": operation, "of": "South", "other": "Left"}}),
        );
        assert_near(field(&scene, "mix", None, [1.0, 1.0]).unwrap().spread.area, expected, 1e-9);
    }
    let scene = halves(json!({
        "rest": {"kind": "combine", "operation": "difference", "of": "South", "other": "Left"},
        "seen": {"kind": "visibility", "from": "rest"},
    }));
    let seen = field(&scene, "seen", None, [1.05, 1.05]).unwrap();
    assert_near(seen.values[0].unwrap(), 8.0 / 28.0, 1e-9);
    assert!(!seen.exact);
}

#[test]
fn the_papers_example_follows_the_timeline_and_remembers_nothing_stale() {
    let mut scene = halves(json!({
        "w": {"kind": "arrival", "from": "West"}, "e": {"kind": "arrival", "from": "East"},
        "west by now": {"kind": "range", "of": "w", "until_now": true}, "east by now": {"kind": "range", "of": "e", "until_now": true},
        "sight": {"kind": "visibility", "from": "east by now"}, "watched": {"kind": "range", "of": "sight", "above": 0},
        "shot": {"kind": "combine", "operation": "intersection", "of": "watched", "other": "west by now"},
    }));
    let engine = Engine::new(&scene.level, &scene.settings).unwrap();
    let area = |scene: &Scene, now| {
        let request = FieldRequest { remember: Some(true), ..request(scene, "shot", Some(now), [1.0, 1.0]) };
        let Response::Field(kept) = engine.run(&Request::Field(Box::new(request))).unwrap() else { panic!() };
        assert_eq!(kept.spread.area, field(scene, "shot", Some(now), [1.0, 1.0]).unwrap().spread.area);
        kept.spread.area
    };
    assert_eq!([area(&scene, 0.0), area(&scene, 0.4)], [0.0, 0.0]);
    assert!(area(&scene, 1.0) > 0.1);
    assert_near(area(&scene, 30.0), 100.0, 1e-9);
    scene.markers.teams[0].spawns[0].at = p(1.0, 1.0);
    assert_eq!(area(&scene, 1.0), 0.0);
    assert!(field(&scene, "shot", None, [1.0, 1.0]).unwrap_err().contains("needs a time"));
}

#[test]
fn a_broken_chain_names_its_fault() {
    let scene = halves(json!({
        "a": {"kind": "visibility", "from": "b"}, "b": {"kind": "range", "of": "a"}, "lost": {"kind": "arrival", "from": "Gone"},
        "odd": {"kind": "combine", "operation": "union", "of": "openness", "other": "Left"}, "Left": {"kind": "isovist", "measure": "area"},
    }));
    for (name, words) in [
        ("a", "a → b → a"),
        ("lost", "nothing is named \"Gone\""),
        ("Left", "two things"),
        ("none", "no field or region"),
    ] {
        assert!(field(&scene, name, None, [1.0, 1.0]).unwrap_err().contains(words), "{name}");
    }
    let mut fine = halves(json!({}));
    fine.questions.spacing = Some(1e-4);
    assert!(field(&fine, "openness", None, [1.0, 1.0]).unwrap_err().contains("limit"));
}
