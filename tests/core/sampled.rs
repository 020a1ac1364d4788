//! The analyses in levels with heights, where sight is sampled.

use levelscope::api::Engine;
use levelscope::scene::{Barrier, Body, Level, Scene, Settings, Shape, file};
use serde_json::{Value, json};

use crate::levels::{assert_near, rectangle, room, shape};
use crate::storeys::{NO_LEAPS, Obj, at, deck, deck_with_ramp};

/// The response as JSON, with its terms.
fn ask(scene: &Scene, mut request: Value) -> Value {
    request["brief"] =
        json!({"markers": scene.markers, "settings": scene.settings, "questions": scene.questions});
    let (engine, request) =
        (Engine::new(&scene.level, &scene.settings).unwrap(), serde_json::from_value(request).unwrap());
    let mut response = json!(engine.run(&request).unwrap());
    response["terms"] = json!(engine.terms(&request));
    response
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn customs_house() -> Scene {
    file::read(include_str!("../../www/samples/customs.levelscope.json")).unwrap()
}

/// With walls that all reach the ceiling, the exact analysis in plan is the oracle.
#[test]
fn sampled_views_and_shares_lie_within_their_stated_error_of_the_exact_ones() {
    let flat = Scene {
        level: room(&[[3.0, 3.0, 4.0, 7.0], [6.0, 1.0, 8.0, 2.0], [6.0, 6.0, 7.0, 7.0]]),
        ..Scene::default()
    };
    let tall = Scene { level: Level { heights: vec![0.0, 3.0], ..flat.level.clone() }, ..Scene::default() };
    let points: Vec<_> =
        (0..200).map(|i| at(4.3 + f64::from(i % 20) / 12.0, 0.3 + f64::from(i / 20), 0.0)).collect();
    let area = [shape(None, rectangle([0.5, 0.5, 2.5, 9.5]))];
    let shares = |scene| ask(scene, json!({"type": "shares", "from": {"area": area}, "points": points}));
    let adaptive = Scene { settings: Settings { adaptive: true, ..tall.settings }, ..tall.clone() };
    let [exact, sampled, hasty] = [&flat, &tall, &adaptive].map(shares);
    let worst = |found: &Value| {
        (0..200)
            .map(|i| (number(&found["shares"][i]) - number(&exact["shares"][i])).abs())
            .fold(0.0, f64::max)
    };
    assert!(worst(&sampled) > 0.0 && worst(&sampled) < 0.061 && worst(&hasty) < 0.15);
    assert!(
        sampled["terms"].as_str().unwrap().contains("256 rays, and is within 6.1 points")
            && exact["terms"].is_null()
    );
    assert!(hasty["terms"].as_str().unwrap().contains("Adaptive") && hasty["shares"] != sampled["shares"]);
    assert_eq!(sampled, shares(&tall));

    let view = json!({"type": "view", "cameras": [{"place": at(1.0, 5.0, 0.0), "lens": {"fov": 120, "range": 8}}], "shapes": false});
    let [exact, sampled] = [&flat, &tall].map(|scene| number(&ask(scene, view.clone())["areas"][0]));
    assert_near(sampled / exact, 1.0, 0.02);
}

#[test]
fn cameras_and_tours_cover_both_storeys() {
    let scene = customs_house();
    let found = ask(&scene, json!({"type": "cameras"}));
    let cameras: Vec<_> =
        found["places"].as_array().unwrap().iter().map(|place| json!({"place": place})).collect();
    let coverage =
        |cameras: &[Value]| number(&ask(&scene, json!({"type": "coverage", "cameras": cameras}))["coverage"]);
    assert_eq!((number(&found["coverage"]), coverage(&cameras)), (1.0, 1.0));
    assert!(coverage(&cameras[1..]) < 1.0 && found["terms"].as_str().unwrap().starts_with("Sampled"));

    let tour =
        |strategy| ask(&scene, json!({"type": "tour", "start": scene.markers.start, "strategy": strategy}));
    let [best, nearest, farthest] = ["optimised", "nearest", "farthest"].map(tour);
    assert!(
        number(&best["length"]) <= number(&nearest["length"])
            && number(&nearest["length"]) < number(&farthest["length"])
    );
    let path = best["path"].as_array().unwrap();
    let eyes: Vec<_> =
        path.iter().map(|point| json!({"place": {"at": [point[0], point[1]], "z": point[2]}})).collect();
    assert_near(coverage(&eyes), number(&best["coverage"]), 1e-3);
    assert!(number(&best["coverage"]) > 0.999 && path.iter().any(|point| point[2] == 3.5));
}

#[test]
fn a_tour_sees_the_top_before_it_drops_and_never_drops_if_it_must_return() {
    let scene = deck().block([23.0, 2.0, 24.0, 10.0], [2.6, 9.0]).baked_for(Body::default());
    let tour =
        |returning| ask(&scene, json!({"type": "tour", "start": at(19.0, 6.0, 2.6), "returning": returning}));
    let [once, round] = [false, true].map(tour);
    assert_eq!([&once, &round].map(|tour| tour["by_link"].as_array().unwrap().len()), [1, 0]);
    assert!(number(&once["coverage"]) > 0.98 && number(&round["coverage"]) < 0.9);
}

#[test]
fn timings_and_rules_tell_stacked_areas_apart() {
    let mut scene = deck_with_ramp().baked_for(NO_LEAPS);
    let area =
        |name, z| json!({"name": name, "kind": "area", "z": z, "points": rectangle([26.0, 5.0, 29.0, 9.0])});
    let teams = [("West", at(2.0, 6.0, 0.0)), ("Cellar", at(24.0, 6.0, 0.0))]
        .map(|(name, spawn)| json!({"name": name, "spawns": [spawn]}));
    scene.markers =
        serde_json::from_value(json!({"teams": teams, "marks": [area("Below", 0.0), area("Above", 2.6)]}))
            .unwrap();
    let timings = ask(&scene, json!({"type": "timings"}));
    let walk = |site: usize| &timings["sites"][site]["arrivals"][1]["best"];
    assert_near(number(&walk(0)["distance"]), 2.0, 1e-6);
    assert!(
        number(&walk(1)["distance"]) > 27.0 && walk(1)["route"].as_array().unwrap().last().unwrap()[2] == 2.6
    );
    assert_eq!(timings["encounters"][0]["sight"]["seconds"], 0.0);

    let rules = [("Below", "Above"), ("West", "Below")]
        .map(|(from, to)| levelscope::scene::Rule::NoSightline { from: from.into(), to: to.into() });
    scene.questions.rules = rules.into();
    let verdicts = ask(&scene, json!({"type": "check"}));
    assert_eq!([0, 1].map(|rule| verdicts["rules"][rule]["passed"] == true), [true, false]);
}

#[test]
fn what_is_assumed_of_a_navmeshs_edges_decides_sight_and_is_said() {
    let islands = Obj::default().ramp([0.0, 0.0, 4.0, 4.0], [0.0; 2]).ramp([6.0, 0.0, 10.0, 4.0], [0.0; 2]);
    let mut scene = islands.open(&Default::default()).unwrap().scene;
    for (open, area, words) in [(false, 16.0, "assumed to be walls"), (true, 32.0, "assumed to be open")] {
        scene.level.terrain.as_mut().unwrap().open_edges = open;
        let view =
            ask(&scene, json!({"type": "view", "cameras": [{"place": at(1.0, 1.0, 0.0)}], "shapes": false}));
        assert_near(number(&view["areas"][0]), area, 1e-9);
        assert!(view["terms"].as_str().unwrap().contains(words));
    }
}

#[test]
fn an_analysis_that_ignores_height_says_so() {
    let mut scene = Scene { level: room(&[]), ..Scene::default() };
    let fisk = json!({"type": "cameras", "method": "fisk"});
    assert!(ask(&scene, fisk.clone())["terms"].is_null());
    scene.level.shapes.push(Shape {
        height: Some(1.0),
        ..shape(Some(Barrier::StopsWalking), rectangle([2.0, 2.0, 3.0, 3.0]))
    });
    for request in
        [fisk, json!({"type": "chokes"}), json!({"type": "field", "name": "compactness", "draft": true})]
    {
        assert!(ask(&scene, request)["terms"].as_str().unwrap().contains("on each floor by itself"));
    }
}
