//! The thesis' roadmaps and its study, and the explorability summary.

use levelscope::api::{Engine, Response, StudyResponse};
use levelscope::explore::{Run, Stop, Strategy, centre_and_extremes, summarise};
use levelscope::geometry::Point;
use serde_json::{Value, json};

use crate::asking::*;
use crate::cameras::comb;
use crate::levels::*;
use crate::planning::tour;

fn study(engine: &Engine, options: &[Value]) -> StudyResponse {
    let Some(Response::Study(study)) = answers(engine, &request("study", options)).pop() else { panic!() };
    study
}

fn pillars() -> Engine {
    engine(&room(&[[2.0, 2.0, 4.0, 4.0], [6.0, 5.0, 8.0, 9.0], [5.0, 1.0, 6.0, 2.0], [1.0, 6.0, 3.0, 7.0]]))
}

#[test]
fn each_run_of_a_study_is_the_tour_from_its_start() {
    let engine = pillars();
    for options in [
        json!({}),
        json!({"roadmap": "triangulation", "granularity": "double"}),
        json!({"targets": "all", "cameras": "optimised", "effort": 0.2}),
    ] {
        let found = study(&engine, std::slice::from_ref(&options));
        assert_eq!((found.runs.len(), found.whole), (5 * found.cameras, 1.0));
        for run in &found.runs {
            let mut options = options.clone();
            options["strategy"] = json!(run.strategy);
            assert_eq!(tour(&engine, run.start.at, options.clone()).lengths, run.lengths);
            options["start"] = "centre".into();
            assert_eq!(tour(&engine, run.start.at, options).start == run.start, run.centre);
        }
    }
}

#[test]
fn a_study_is_the_same_in_parts_and_on_threads() {
    let (engine, mut runs) = (pillars(), Vec::new());
    let whole = study(&engine, &[]);
    assert_eq!(study(&engine.clone().with_threads(3), &[]).runs, whole.runs);
    for part in [2, 0, 1] {
        runs.extend(study(&engine, &[json!({"part": [part, 3]})]).runs);
    }
    let Ok(Response::Summary(merged)) = engine.run(&request("summary", &[json!({"runs": runs})])) else {
        panic!()
    };
    assert_eq!((runs.len(), merged.strategies), (whole.runs.len(), whole.strategies));
    assert_refused(&engine, &request("study", &[json!({"part": [3, 3]})]), "no part 3 of 3");
}

#[test]
fn tours_from_a_sealed_room_are_left_out_of_the_lengths() {
    let found = study(&engine(&room(&[[-1.0, 7.0, 11.0, 8.0], [3.0, 3.0, 5.0, 5.0]])), &[]);
    assert_near(found.whole, 66.0 / 86.0, 1e-12);
    for summary in found.strategies {
        assert_eq!(summary.lengths.map(|spread| spread.unwrap().runs), [summary.runs - 1; 4]);
    }
}

#[test]
fn a_summary_has_the_quartiles_and_a_density_that_sums_to_about_one() {
    let run = |camera: usize| Run {
        strategy: Strategy::Nearest,
        camera,
        start: p(0.0, 0.0).into(),
        centre: camera == 7,
        extreme: camera < 2,
        lengths: [None; 4],
        curve: (0..=99).map(|percent| (percent * (camera + 1)) as f64).collect(),
    };
    let summary = summarise(&(0..100).map(run).collect::<Vec<_>>()).remove(0);
    let [Some(half), _, Some(_), None] = summary.lengths else { panic!() };
    assert_eq!(
        [half.least, half.lower_quartile, half.median, half.upper_quartile, half.most],
        [50.0, 1287.5, 2525.0, 3762.5, 5000.0]
    );
    assert_eq!((half.centre, half.extremes), (Some(400.0), vec![50.0, 100.0]));
    assert_eq!((summary.curve.len(), summary.curve[50]), (100, [0.5, 1287.5, 2525.0, 3762.5]));
    assert_near(half.density[24][1], 1.0 / 5000.0, 1e-7);
    // The kernels' tails beyond the least and the most are cut off.
    assert_near(half.density.windows(2).map(|pair| (pair[1][0] - pair[0][0]) * pair[0][1]).sum(), 0.92, 0.02);
}

#[test]
fn the_centre_and_the_extremes_follow_the_thesis() {
    let engine = engine(&room(&[]));
    let stop = |(x, y): (usize, f64)| {
        Stop::at(engine.surfaces(), spot(&engine.surfaces().walk, x as f64, y)).unwrap()
    };
    let cameras: Vec<Stop> =
        [4.0, 9.0, 5.0, 1.0, 3.0, 8.0, 6.0, 2.0, 0.0, 10.0, 5.0].into_iter().enumerate().map(stop).collect();
    assert_eq!(centre_and_extremes(&cameras), (6, [3, 1, 8, 9]));
}

#[test]
fn the_roadmaps_have_their_lines_and_look_along_them_at_the_granularity() {
    let roadmap = |engine: &Engine, options| match engine.run(&request("roadmap", &[options])) {
        Ok(Response::Roadmap(roadmap)) => roadmap,
        other => panic!("{other:?}"),
    };
    // Two centroids, joined to the middle of the diagonal, and one of them to the camera.
    let dual = roadmap(&engine(&room(&[])), json!({"roadmap": "triangulation", "cameras": [{"at": [5, 1]}]}));
    assert_eq!((dual.nodes.0.len(), dual.lines.0.len(), dual.looks.0.len()), (3, 3, 0));
    // The box's four sides, 2 long, and two spurs of √2 from the camera.
    let (boxed, camera) = (engine(&room(&[[4.0, 4.0, 6.0, 6.0]])), json!([{"at": [5, 3]}]));
    let counts = ["regular", "double", "triple"].map(|granularity| {
        let found = roadmap(&boxed, json!({"cameras": camera, "granularity": granularity}));
        (found.lines.0.len(), found.looks.0.len())
    });
    assert_eq!(counts, [(6, 0), (6, 4 * 2 + 2), (6, 4 * 3 + 2 * 2)]);
}

#[test]
fn finer_looks_end_a_tour_sooner_and_the_triangulation_makes_it_longer() {
    let engine = engine(&barrow());
    let to_most = |options| tour(&engine, p(4.5, 25.0), options).lengths[1].unwrap();
    let plain = to_most(json!({"strategy": "farthest"}));
    assert!(to_most(json!({"strategy": "farthest", "granularity": "triple"})) < plain);
    let [short, long] = ["shortest-path", "triangulation"]
        .map(|kind| to_most(json!({"strategy": "nearest", "roadmap": kind})));
    assert!(long > 1.1 * short);
}

#[test]
fn explorability_does_not_depend_on_scale() {
    let [small, large] = [1.0, 64.0].map(|scale| {
        let mut level = comb();
        level
            .shapes
            .iter_mut()
            .flat_map(|shape| &mut shape.rings[0])
            .for_each(|at: &mut Point| *at = *at * scale);
        let request =
            request("explorability", &[json!({"start": {"at": p(0.5, 0.5) * scale}, "effort": 0.2})]);
        let [Response::Explorability(found)] = &answers(&engine(&level), &request)[..] else { panic!() };
        found.clone()
    });
    assert_eq!((small.cameras, small.area, large.area), (4, 46.0, 46.0 * 4096.0));
    assert_near(small.relative_length, 8.5 / 46f64.sqrt(), 0.01);
    assert!((0.22..0.35).contains(&small.openness) && small.stranger > Some(1.0));
    let figures = |found: levelscope::api::ExplorabilityResponse| {
        (found.openness, found.relative_length, found.tail, found.stranger)
    };
    assert_eq!(figures(small), figures(large));
}
