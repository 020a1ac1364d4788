//! Optimised and frontier tours, and the limits that every strategy takes.

use levelscope::api::{Engine, Response, TourResponse};
use levelscope::explore::Strategy;
use levelscope::geometry::Point;
use levelscope::scene::{Barrier, Level, Settings};
use serde_json::{Value, json};

use crate::asking::*;
use crate::cameras::{area_of, comb};
use crate::levels::*;

fn unpack(response: Response) -> TourResponse {
    let Response::Tour(found) = response else { panic!("{response:?}") };
    found
}

pub fn tour(engine: &Engine, start: Point, options: Value) -> TourResponse {
    unpack(engine.run(&request("tour", &[json!({"start": {"at": start}, "effort": 0.2}), options])).unwrap())
}

fn paths(tour: &TourResponse) -> Vec<Vec<Point>> {
    let paths = tour
        .walkers
        .as_ref()
        .map_or(vec![&tour.path], |walkers| walkers.iter().map(|walk| &walk.path).collect());
    paths.into_iter().map(|path| path.0.iter().map(|&point| point.into()).collect()).collect()
}

#[test]
fn tours_are_walkable_and_see_every_point_within_reach_by_brute_force() {
    let options = [
        json!({}),
        json!({"returning": true}),
        json!({"objective": "soonest"}),
        json!({"walkers": 3}),
        json!({"strategy": "frontier"}),
        json!({"strategy": "nearest", "roadmap": "triangulation", "targets": "all"}),
        json!({"strategy": "max-union-distance", "targets": "all", "granularity": "triple"}),
        json!({"strategy": "farthest", "cameras": "optimised", "roadmap": "triangulation"}),
        json!({"walkers": 2, "returning": true, "objective": "soonest"}),
    ];
    for mut case in cases(90) {
        let (engine, start) = (engine(&case.level()), case.any_point());
        let mut options = options[case.seed as usize % options.len()].clone();
        let range = (case.seed % 5 == 0 && options["targets"].is_null()).then_some(3.0);
        (options["range"], options["effort"]) = (json!(range.map(|range| range * case.scale)), json!(0.05));
        let found = tour(&engine, case.moved(start), options.clone());
        assert_near(found.coverage + found.hidden, 1.0, 1e-9);
        assert_near(found.hidden, found.unreachable, 1e-9);
        let paths: Vec<Vec<Point>> =
            paths(&found).iter().map(|path| path.iter().map(|&at| case.as_drawn(at)).collect()).collect();
        let length = |path: &Vec<Point>| path.windows(2).map(|leg| leg[0].distance(leg[1])).sum::<f64>();
        assert_near(paths.iter().map(length).fold(0.0, f64::max), found.length / case.scale, 1e-5);
        for path in &paths {
            assert_near(path[0].distance(start), 0.0, 1e-9);
            assert!(path.windows(2).all(|leg| case.is_clear(leg[0], leg[1], -1e-7)
                && case.in_sight(leg[0].towards(leg[1], 0.4), leg[1])));
            assert!(options["returning"].is_null() || path[path.len() - 1] == path[0]);
        }
        let points: Vec<Point> = std::iter::once(start).chain((0..60).map(|_| case.free_point())).collect();
        for (&point, distance) in points.iter().zip(&case.distances(&points, &[])[0]) {
            let sees = |&eye: &Point| {
                range.is_none_or(|range| eye.distance(point) <= 1.001 * range) && case.in_sight(eye, point)
            };
            assert!(!distance.is_finite() || paths.iter().flatten().any(sees), "{point} is not seen");
        }
    }
}

#[test]
fn no_greedy_tour_is_shorter_than_the_optimised_one() {
    for mut case in cases(30) {
        let (engine, start) = (engine(&case.level()), case.any_point());
        let length =
            |strategy| tour(&engine, case.moved(start), json!({"strategy": strategy})).length / case.scale;
        let best = length(Strategy::Optimised);
        assert!(Strategy::THESIS.into_iter().all(|strategy| best <= length(strategy) + 1e-3));
    }
}

#[test]
fn with_glass_smoke_links_and_a_body_the_optimised_tour_sees_no_less_than_a_greedy_one() {
    for mut case in cases(48) {
        let mut level = case.level();
        let kinds = [Barrier::StopsWalking, Barrier::Solid, Barrier::StopsSight];
        level.walls.iter_mut().zip(kinds.iter().cycle()).for_each(|(wall, &kind)| wall.barrier = kind);
        level.shapes[1..]
            .iter_mut()
            .zip(kinds.iter().cycle())
            .for_each(|(shape, &kind)| shape.barrier = Some(kind));
        let mut anywhere = || {
            let point = case.free_point();
            case.moved(point)
        };
        let one_way = level.walls.len().is_multiple_of(2);
        level.links.extend([0.0, 0.3].map(|seconds| link(anywhere(), anywhere(), seconds, one_way)));
        let radius = if case.seed % 3 == 0 { 0.1 * case.scale } else { 0.0 };
        let settings = Settings { radius, metres_per_unit: case.scale.recip(), ..Settings::default() };
        let engine = Engine::new(&level, &settings).unwrap();
        let run = |mut options: Value| {
            (options["start"], options["playback"], options["effort"]) =
                ("centre".into(), true.into(), 0.1.into());
            tour(&engine, p(0.0, 0.0), options)
        };
        let best = run(json!({"walkers": 1 + case.seed % 5 / 4}));
        assert!(one_way || (best.coverage + best.hidden - 1.0).abs() < 1e-8, "{:?}", best.missing);
        for found in [run(json!({"strategy": "nearest"})), run(json!({"strategy": "frontier"})), best.clone()]
        {
            let (left, area) = (found.playback.unwrap().leftovers, engine.surfaces().sight.area());
            assert_near(area_of(&left.hidden.0) / area, found.hidden, 1e-8);
            assert_near(area_of(&left.unseen.0) / area, 1.0 - found.hidden - found.coverage, 1e-8);
            // The edge of the walkable floor is sampled, so a greedy tour may chance on a sliver more.
            assert!(best.coverage >= found.coverage - 1e-3, "{} against {}", best.coverage, found.coverage);
        }
    }
}

#[test]
fn a_tour_stops_short_of_the_corner_where_the_last_wall_comes_into_view() {
    // The last tooth is all seen from x = 9, and the others on the way.
    let engine = engine(&comb());
    let length = |start, options| tour(&engine, start, options).length;
    assert_near(length(p(0.5, 0.5), json!({})), 8.5, 0.01);
    assert_near(length(p(0.5, 0.5), json!({"returning": true})), 17.0, 0.02);
    // From x = 4.5 it goes to x = 1 first. Two walkers take a side each.
    assert_near(length(p(4.5, 0.5), json!({})), 11.5, 0.02);
    let two = tour(&engine, p(4.5, 0.5), json!({"walkers": 2, "playback": true}));
    assert_near(two.length, 4.5, 0.01);
    assert_near(two.walkers.unwrap().iter().map(|walk| walk.length).sum(), 8.0, 0.02);
    let curve = two.team_curve.unwrap().0;
    assert!(curve.is_sorted_by(|a, b| a[0] <= b[0] && a[1] <= b[1]) && curve[curve.len() - 1][1] == 1.0);
    assert_near(area_of(&two.playback.unwrap().fog.0), 46.0, 1e-9);
}

#[test]
fn a_tour_ends_at_its_share_or_once_its_areas_are_seen() {
    let (engine, area) = (engine(&comb()), json!([{"points": rectangle([2.0, 5.0, 5.0, 11.0])}]));
    for strategy in Strategy::ALL {
        let whole = tour(&engine, p(0.5, 0.5), json!({"strategy": strategy}));
        let part = tour(&engine, p(0.5, 0.5), json!({"strategy": strategy, "coverage": 0.6}));
        let curve = &part.curve.0;
        assert!(part.length < whole.length && part.coverage >= 0.6 && curve[curve.len() - 2][1] < 0.6);
        assert_eq!((part.missing, part.hidden), (None, 0.0));
        let tooth = tour(&engine, p(0.5, 0.5), json!({"strategy": strategy, "areas": area}));
        assert!(tooth.coverage == 1.0 && tooth.curve.0[0][1] == 0.0 && tooth.length < 13.0);
        assert!(strategy != Strategy::Optimised || (tooth.length - 2.5).abs() < 0.01, "{}", tooth.length);
    }
}

#[test]
fn a_short_range_makes_the_walker_go_to_the_end_of_a_hall() {
    let engine = engine(&room(&[[-1.0, 0.2, 11.0, 11.0]]));
    let points = json!([{"at": [7, 0.1]}, {"at": [1, 0.1]}, {"at": [5, 5]}]);
    let found = tour(&engine, p(0.0, 0.1), json!({"range": 2, "points": points}));
    assert_near(found.length, 8.0, 0.03);
    let first_seen = found.first_seen.unwrap();
    assert_near(first_seen[0].unwrap(), 5.05, 0.06);
    assert_eq!(first_seen[1..], [Some(0.0), None]);
    let short = tour(&engine, p(0.0, 0.1), json!({"range": 2, "strategy": "nearest"}));
    assert!(
        short.coverage < 0.7 && short.hidden == 0.0 && short.missing.unwrap().contains("no camera sees it")
    );
}

#[test]
fn a_walker_with_a_narrow_view_passes_side_passages_without_seeing_in() {
    let (engine, tip) = (engine(&comb()), json!([{"at": [3.5, 9.5]}]));
    let options =
        json!({"strategy": "nearest", "cameras": [{"at": [9.5, 0.5]}], "points": tip, "playback": true});
    let [wide, narrow] = [360, 60].map(|fov| {
        let mut options = options.clone();
        options["fov"] = fov.into();
        tour(&engine, p(0.5, 0.5), options)
    });
    assert_near(wide.first_seen.unwrap()[0].unwrap(), 2.5, 0.1);
    assert_eq!(narrow.first_seen.unwrap(), [None]);
    assert!(area_of(&narrow.playback.unwrap().fog.0) < 31.0 && area_of(&wide.playback.unwrap().fog.0) > 45.9);
    // The optimised tour stops to turn round at each tooth.
    let planned = tour(&engine, p(0.5, 0.5), json!({"fov": 60}));
    assert_eq!(planned.coverage, 1.0);
    assert!(planned.headings.unwrap().iter().filter(|heading| heading.is_none()).count() >= 4);
}

#[test]
fn the_soonest_tour_sees_floor_earlier_and_the_shortest_ends_earlier() {
    let engine = engine(&barrow());
    let [shortest, soonest] =
        ["shortest", "soonest"].map(|objective| tour(&engine, p(4.5, 25.0), json!({"objective": objective})));
    let mean = |tour: &TourResponse| {
        tour.curve.0.windows(2).map(|step| step[1][0] * (step[1][1] - step[0][1])).sum::<f64>()
    };
    assert_eq!((shortest.coverage, soonest.coverage), (1.0, 1.0));
    assert!(mean(&soonest) < 0.95 * mean(&shortest) && shortest.length < soonest.length);
}

/// The comb, with its last two teeth each sealed off and entered by a drop from beside the start.
fn drops() -> Level {
    let mut level = comb();
    level.walls.extend([6.0, 9.0].map(|x| wall(Barrier::Solid, [x, 1.0, x + 1.0, 1.0])));
    level.links.push(link(p(0.6, 0.5), p(6.5, 2.0), 0.1, true));
    level
}

#[test]
fn the_optimised_tour_takes_a_one_way_link_last_and_picks_the_branch_that_leads_on() {
    let mut level = drops();
    level.links.push(link(p(0.4, 0.5), p(9.5, 2.0), 0.1, true));
    let stranded = tour(&engine(&level), p(0.5, 0.5), json!({}));
    assert_near(stranded.coverage, 37.0 / 46.0, 1e-9);
    assert!(stranded.hidden == 0.0 && stranded.missing.unwrap().contains("one-way"));

    level.links.push(link(p(9.5, 9.0), p(6.5, 9.0), 0.1, true));
    for objective in ["shortest", "soonest"] {
        let found = tour(&engine(&level), p(0.5, 0.5), json!({"objective": objective}));
        assert_eq!((found.coverage, found.by_link.len()), (1.0, 2));
    }
    assert!(tour(&engine(&level), p(0.5, 0.5), json!({"strategy": "max-union-distance"})).coverage < 1.0);
}

#[test]
fn a_returning_tour_takes_no_link_that_has_no_way_back() {
    let found = tour(&engine(&drops()), p(0.5, 0.5), json!({"returning": true}));
    assert!(found.by_link.is_empty());
    assert_near(found.hidden, 18.0 / 46.0, 1e-9);
    assert_near(found.coverage, 28.0 / 46.0, 1e-9);
}

#[test]
fn floor_that_no_reachable_point_sees_is_told_from_floor_left_unseen() {
    // Behind the glass, a wall at y = 5 makes a closet with a closed door.
    let mut level = room(&[]);
    level.walls.extend([
        wall(Barrier::StopsWalking, [6.0, 0.0, 6.0, 10.0]),
        wall(Barrier::Solid, [6.0, 5.0, 10.0, 5.0]),
        wall(Barrier::ClosedDoor, [8.0, 5.0, 8.0, 10.0]),
    ]);
    for strategy in [Strategy::Optimised, Strategy::Frontier] {
        let found = tour(&engine(&level), p(1.0, 1.0), json!({"strategy": strategy, "playback": true}));
        assert_near(found.coverage, 0.9, 1e-9);
        assert_eq!(
            found.missing.unwrap(),
            "10.00% of the floor is out of sight of every point within reach."
        );
        assert_eq!(found.lengths[3], Some(found.length));
    }
    let idle = tour(&engine(&level), p(1.0, 1.0), json!({"coverage": 0.5, "playback": true}));
    let left = idle.playback.unwrap().leftovers;
    assert_near(area_of(&left.hidden.0), 10.0, 1e-9);
    assert_near(area_of(&left.unseen.0), 1.6, 1e-9);
}

#[test]
fn a_wide_walker_keeps_off_the_walls_and_still_looks_into_smoke() {
    let mut level = comb();
    level.shapes.push(shape(Some(Barrier::StopsSight), rectangle([3.0, 6.0, 4.0, 7.0])));
    let engine = Engine::new(&level, &Settings { radius: 0.2, ..Settings::default() }).unwrap();
    for options in
        [json!({}), json!({"strategy": "frontier"}), json!({"strategy": "nearest", "cameras": "optimised"})]
    {
        let found = tour(&engine, p(0.5, 0.5), options);
        assert_eq!(found.coverage, 1.0);
        assert!(paths(&found)[0].iter().all(|&at| {
            engine
                .surfaces()
                .sight
                .nearest(at.into(), 0.19)
                .is_none_or(|wall| (6.0..=7.0).contains(&wall.point.y))
        }));
    }
}

#[test]
fn the_walker_looks_on_both_sides_of_smoke_that_meets_a_corner() {
    // Of the water under the ledge, the corner by the smoke is seen from (2, 6), but only from outside the smoke.
    let mut level = room(&[[-1.0, 7.0, 2.0, 8.0]]);
    level.shapes.push(shape(Some(Barrier::StopsSight), rectangle([2.0, 6.0, 4.0, 8.0])));
    level.shapes.push(shape(Some(Barrier::StopsWalking), rectangle([0.0, 6.0, 2.0, 7.0])));
    for start in [p(9.0, 9.0), p(3.0, 7.0), p(9.0, 1.0)] {
        assert_eq!(tour(&engine(&level), start, json!({"effort": 0})).coverage, 1.0);
    }
}

#[test]
fn a_frontier_walker_is_not_swayed_by_what_it_has_not_seen() {
    // The levels differ only deep in the last tooth.
    let mut other = comb();
    other.shapes.push(shape(Some(Barrier::Solid), rectangle([9.0, 8.0, 9.7, 8.5])));
    let [plain, blocked] = [comb(), other].map(|level| {
        let path = paths(&tour(&engine(&level), p(5.2, 0.5), json!({"strategy": "frontier"}))).remove(0);
        // The teeth in the order that it first stands under them.
        let mut teeth: Vec<u8> = Vec::new();
        for tooth in path.iter().filter(|at| at.x % 3.0 <= 1.0).map(|at| (at.x / 3.0) as u8) {
            teeth.extend((!teeth.contains(&tooth)).then_some(tooth));
        }
        teeth
    });
    assert_eq!((plain[0], plain.len()), (2, 4));
    assert_eq!(plain, blocked);
}

#[test]
fn every_tour_so_far_sees_everything_and_is_shorter_than_the_last() {
    let request = request("tour", &[json!({"start": "centre", "effort": 0.1, "playback": true})]);
    let found: Vec<_> = answers(&engine(&barrow()), &request).into_iter().map(unpack).collect();
    assert!(found.len() > 2 && found.is_sorted_by(|a, b| a.length >= b.length));
    assert!(found.iter().all(
        |tour| tour.coverage == 1.0 && tour.playback.as_ref().unwrap().sides.0.len() == tour.path.0.len()
    ));
}

#[test]
fn options_that_a_strategy_would_ignore_are_refused() {
    let engine = engine(&comb());
    for (options, words) in [
        (json!({"walkers": 0}), "from 1 to 32 walkers"),
        (json!({"strategy": "nearest", "returning": true}), "only the optimised"),
        (json!({"granularity": "double"}), "takes no roadmap"),
        (json!({"strategy": "frontier", "targets": "all"}), "its own targets"),
        (json!({"strategy": "nearest", "cameras": []}), "is empty"),
        (json!({"strategy": "nearest", "cameras": [{"at": [2, 5]}]}), "camera 1, (2, 5)"),
    ] {
        assert_refused(&engine, &request("tour", &[json!({"start": "extreme"}), options]), words);
    }
}
