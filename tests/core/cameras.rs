use levelscope::api::{CamerasResponse, Engine, Response};
use levelscope::geometry::{Point, convex};
use levelscope::scene::{Barrier, Level};
use levelscope::sight::Coverage;
use serde_json::{Value, json};

use crate::asking::*;
use crate::levels::*;

fn unpack(response: Response) -> CamerasResponse {
    let Response::Cameras(found) = response else { panic!("{response:?}") };
    found
}

fn cameras(engine: &Engine, options: Value) -> CamerasResponse {
    unpack(engine.run(&request("cameras", &[json!({"effort": 0.1}), options])).unwrap())
}

/// What the cameras see when they are read back from the answer.
fn measured(engine: &Engine, found: &CamerasResponse) -> f64 {
    let mesh = &engine.surfaces().sight;
    let mut coverage = Coverage::new(mesh);
    for (&place, lens) in found.places.iter().zip(&found.lenses) {
        coverage.add(mesh.locate(place).unwrap(), lens);
    }
    coverage.share()
}

/// Four teeth, 1 wide and 9 deep, off a corridor along the bottom. No point sees the tips of two.
pub fn comb() -> Level {
    room(&[[1.0, 1.0, 3.0, 11.0], [4.0, 1.0, 6.0, 11.0], [7.0, 1.0, 9.0, 11.0]])
}

#[test]
fn optimised_cameras_see_every_point_by_brute_force() {
    for mut case in cases(42) {
        let engine = engine(&case.level());
        let (range, fov) = [(None, None), (Some(3.0), None), (None, Some(100.0)), (Some(5.0), Some(200.0))]
            [case.seed as usize / 2 % 4];
        let found =
            cameras(&engine, json!({"range": range.map(|r| r * case.scale), "fov": fov, "effort": 0.03}));
        assert_eq!((found.coverage, &found.missing), (1.0, &None));
        assert_near(measured(&engine, &found), 1.0, 1e-7);
        assert!((1..=found.places.len()).contains(&found.lower_bound.unwrap()));
        for _ in 0..200 {
            let point = case.free_point();
            let sees = |(&eye, lens): (&[f64; 2], &levelscope::scene::Lens)| {
                let ahead = Point::from_angle(lens.heading.unwrap_or(0.0).to_radians());
                let (turn, eye) = (ahead.angle_to(case.moved(point) - eye.into()), case.as_drawn(eye.into()));
                fov.is_none_or(|fov| turn.abs().to_degrees() <= fov / 2.0)
                    && range.is_none_or(|range| eye.distance(point) <= 1.001 * range)
                    && case.in_sight(eye, point)
            };
            assert!(found.cameras.0.iter().zip(&found.lenses).any(sees), "{point} is not seen");
        }
    }
}

#[test]
fn no_longer_search_beats_a_lower_bound() {
    let mut tight = 0;
    for case in cases(30) {
        let engine = engine(&case.level());
        let range = (case.seed % 3 == 0).then_some(4.0 * case.scale);
        for coverage in [1.0, 0.97, 0.7] {
            let bound = cameras(&engine, json!({"coverage": coverage, "range": range})).lower_bound.unwrap();
            tight += usize::from(
                cameras(&engine, json!({"coverage": coverage, "range": range, "count": bound}))
                    .missing
                    .is_none(),
            );
            if bound > 1 {
                let fewer = cameras(&engine, json!({"count": bound - 1, "range": range, "seed": 1}));
                assert!(fewer.coverage < coverage, "{} see {}", bound - 1, fewer.coverage);
            }
        }
    }
    assert!(tight >= 30, "only {tight} bounds are met");
}

#[test]
fn a_comb_takes_a_camera_for_each_tooth_and_that_is_proven() {
    let engine = engine(&comb());
    for options in [json!({}), json!({"walls_only": true})] {
        let found = cameras(&engine, options);
        assert_eq!((found.places.len(), found.lower_bound), (4, Some(4)));
    }
    let most = cameras(&engine, json!({"coverage": 0.95, "effort": 1}));
    assert!(most.places.len() == 4 && most.lower_bound > Some(1));
}

#[test]
fn too_few_cameras_see_what_they_can_and_say_what_is_missing() {
    let found = cameras(&engine(&comb()), json!({"count": 2, "leftovers": true}));
    // The corridor and two teeth are 28 of 46, and the mouths of the others add a little.
    assert!(found.places.len() == 2 && (28.0 / 46.0..31.0 / 46.0).contains(&found.coverage), "{found:?}");
    assert!(found.missing.unwrap().contains("at least 4 cameras, and there are 2"));
    let left = found.leftovers.unwrap();
    assert_near(area_of(&left.unseen.0), 46.0 * (1.0 - found.coverage), 1e-9);
    assert!(left.hidden.0.is_empty());
}

pub fn area_of<const N: usize>(triangles: &[[f64; N]]) -> f64 {
    triangles.iter().map(|row| convex::area(&[0, 2, 4].map(|i| p(row[i], row[i + 1])))).sum()
}

#[test]
fn pinned_cameras_are_kept_and_counted() {
    let engine = engine(&comb());
    let pinned = json!([{"place": {"at": [0.5, 9]}}, {"place": {"at": [3.5, 9]}, "lens": {"range": 1}}]);
    let found = cameras(&engine, json!({"pinned": pinned}));
    assert_eq!(found.cameras.0[..2], [[0.5, 9.0], [3.5, 9.0]]);
    assert_eq!((found.places.len(), found.lenses[1].range, measured(&engine, &found)), (5, Some(1.0), 1.0));
    assert_eq!(cameras(&engine, json!({"pinned": pinned, "count": 2})).places.len(), 2);
}

#[test]
fn only_the_chosen_areas_need_be_seen() {
    let square = |corners| json!({"points": rectangle(corners)});
    // They overlap, reach into the walls, and touch two teeth.
    let areas = [[-1.0, 5.0, 2.0, 8.0], [0.0, 6.0, 5.0, 9.0]].map(square);
    for method in ["optimised", "fisk"] {
        let found = cameras(&engine(&comb()), json!({"areas": areas, "method": method}));
        assert_eq!((found.places.len(), found.coverage), (2, 1.0));
    }
    let one = cameras(&engine(&comb()), json!({"areas": areas, "count": 1}));
    assert_near(one.coverage, 4.0 / 7.0, 1e-9);
}

#[test]
fn cameras_on_walls_do_not_see_into_smoke_or_past_their_range() {
    let mut level = room(&[]);
    let found = cameras(&engine(&level), json!({"walls_only": true, "range": 3}));
    assert!(found.cameras.0.iter().all(|at| at.iter().any(|&v| v.min(SIDE - v) < 1e-9)));
    assert_near(found.hidden, 0.16, 0.002);
    assert_near(found.coverage, 0.84, 0.004);

    level.shapes.push(shape(Some(Barrier::StopsSight), rectangle([4.0, 4.0, 6.0, 6.0])));
    let found = cameras(&engine(&level), json!({"walls_only": true, "leftovers": true}));
    assert_near(area_of(&found.leftovers.unwrap().hidden.0), 4.0, 1e-9);
    assert_eq!(found.missing.unwrap(), "4.00% of the floor is out of sight of every wall.");
    assert_eq!(cameras(&engine(&level), json!({})).places.len(), 3);
}

#[test]
fn headings_are_chosen_to_fit_the_field_of_view() {
    let engine = engine(&room(&[]));
    let found = cameras(&engine, json!({"fov": 90}));
    assert_eq!((found.places.len(), found.lenses[0].heading.unwrap().round() % 90.0), (1, 45.0));
    assert_eq!(cameras(&engine, json!({"fov": 45})).places.len(), 2);
}

#[test]
fn every_answer_so_far_is_valid_and_none_is_worse_than_the_last() {
    let engine = engine(&barrow());
    for share in [1.0, 0.98] {
        let request = request("cameras", &[json!({"effort": 0.1, "coverage": share})]);
        let found: Vec<_> = answers(&engine, &request).into_iter().map(unpack).collect();
        assert!(found.len() > 2 && found[0].places.len() > found[found.len() - 1].places.len());
        assert!(found.is_sorted_by(|a, b| a.places.len() >= b.places.len()));
        for found in &found {
            assert_near(measured(&engine, found), found.coverage, 1e-9);
            assert!(found.coverage >= share);
        }
    }
}

#[test]
fn requests_that_make_no_sense_are_refused() {
    let engine = engine(&comb());
    for (options, words) in [
        (json!({"coverage": 0}), "coverage is a share"),
        (json!({"count": 0}), "at least 1"),
        (json!({"effort": -1}), "effort"),
        (json!({"range": 0.001}), "too short"),
        (json!({"fov": 1}), "at least 5 degrees"),
        (json!({"fov": 400}), "field of view"),
        (json!({"method": "fisk", "walls_only": true}), "only optimised"),
        (json!({"pinned": [{"place": {"at": [2, 5]}}]}), "pinned camera 1, (2, 5), is off the floor"),
        (json!({"areas": [{"points": [[0, 0], [1, 1]]}]}), "three points"),
        (json!({"areas": [{"points": rectangle([1.0, 2.0, 3.0, 4.0])}]}), "hold no floor"),
    ] {
        assert_refused(&engine, &request("cameras", &[options]), words);
    }
}
