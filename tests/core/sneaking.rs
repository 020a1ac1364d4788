//! Routes past guards, the flood, and the rules.

use levelscope::api::{Brief, Engine, Request, Response};
use levelscope::geometry::Point;
use levelscope::scene::{Barrier, Level, file};
use serde_json::{Value, json};

use crate::asking::{answers, engine, request};
use crate::levels::*;
use crate::patrols::*;

/// 30 by 2, to be crossed from (1, 1) to (29, 1) at 5 a second.
fn corridor() -> Level {
    Level { shapes: vec![shape(None, rectangle([0.0, 0.0, 30.0, 2.0]))], ..Level::default() }
}

/// On the corridor's wall. It sees a disc of radius 3 until a time, and then faces the wall until second 20.
fn gate(name: &str, x: f64, closed: f64) -> Value {
    let rows = [[0.0, x, 0.0, 90.0], [closed, x, 0.0, 90.0], [closed, x, 0.0, 270.0], [20.0, x, 0.0, 270.0]];
    timed(&rows, json!({"name": name, "fov": 179, "range": 3}))
}

fn task(guards: &[Value], fields: Value) -> Value {
    let mut asked =
        brief(with(json!({"guards": guards, "entry": {"at": [1, 1]}, "goal": {"at": [29, 1]}}), fields));
    asked["brief"]["questions"] = json!({"spacing": 0.2});
    asked
}

fn sneak(level: &Level, guards: &[Value], fields: Value) -> Value {
    ask(&engine(level), "sneak", task(guards, fields))
}

#[test]
fn a_sprint_that_works_is_the_route_and_has_its_margin() {
    let found = sneak(&corridor(), &[gate("Ann", 15.0, 1.0)], json!({}));
    assert_eq!(found["route"], json!([[0.0, 1.0, 1.0], [5.6, 29.0, 1.0]]));
    assert_eq!(
        json!([found["sprint"]["works"], found["waits"], found["margin"]["before"]]),
        json!([true, [], true])
    );
    assert_near(number(&found["margin"]["seconds"]), (14.0 - 8f64.sqrt()) / 5.0 - 1.0, 0.025);
}

#[test]
fn the_player_waits_at_the_edge_of_a_view_and_goes_as_it_lifts() {
    let found = sneak(&corridor(), &[gate("Ann", 15.0, 8.0)], json!({}));
    assert_near(number(&found["sprint"]["caught"]["time"]), (14.0 - 8f64.sqrt()) / 5.0, 1e-3);
    // The nearest that the player can wait is by the far wall, at x = 15 - √5.
    let earliest = 8.0 + p(15.0 - 5f64.sqrt(), 2.0).distance(p(29.0, 1.0)) / 5.0;
    assert!((earliest..earliest + 0.1).contains(&number(&found["seconds"])), "{found}");
    assert_eq!(found["waits"].as_array().unwrap().len(), 1, "{found}");
}

#[test]
fn with_no_route_it_names_the_guard_that_closes_the_way() {
    let [open, shut, also] = [gate("Ann", 8.0, 5.0), gate("Bo", 15.0, 20.0), gate("Cy", 22.0, 20.0)];
    let found = sneak(&corridor(), &[open.clone(), shut.clone()], json!({}));
    assert_eq!(
        json!([found["route"], found["blocker"]["guard"], found["blocker"]["alone"]]),
        json!([null, "Bo", true])
    );
    assert!(found["verdict"].as_str().unwrap().contains("samples 0.2 m apart"));
    let found = sneak(&corridor(), &[open, shut, also], json!({}));
    assert_eq!(json!([found["blocker"]["guard"], found["blocker"]["alone"]]), json!(["Bo", false]));
    let seen_at_once = sneak(&corridor(), &[gate("Di", 2.0, 3.0)], json!({}));
    assert_eq!(json!([seen_at_once["route"], seen_at_once["blocker"]["guard"]]), json!([null, "Di"]));
}

#[test]
fn a_guard_who_needs_time_to_notice_is_passed_where_the_view_is_thinnest() {
    // Along the middle the view is crossed in 1.13 s, and along the far wall in 0.89 s.
    let found = [0.8, 1.05, 1.2]
        .map(|notice| sneak(&corridor(), &[gate("Ann", 15.0, 20.0)], json!({"notice": notice})));
    assert_eq!(
        found.each_ref().map(|each| (each["route"].is_array(), each["sprint"]["works"] == true)),
        [(false, false), (true, false), (true, true)]
    );
    assert!((0.89..1.05).contains(&number(&found[1]["glimpses"][0]["seconds"])));
}

#[test]
fn smoke_hides_the_player_and_a_link_leads_past_a_guard() {
    let guards = [gate("Ann", 15.0, 20.0)];
    let screened = |barrier| Level { walls: vec![wall(barrier, [10.0, 1.5, 20.0, 1.5])], ..corridor() };
    assert!(sneak(&screened(Barrier::StopsSight), &guards, json!({}))["route"].is_array());
    assert!(sneak(&screened(Barrier::StopsWalking), &guards, json!({}))["route"].is_null());
    let vented = Level { links: vec![link(p(10.0, 1.0), p(20.0, 1.0), 4.0, true)], ..corridor() };
    assert_near(number(&sneak(&vented, &guards, json!({}))["seconds"]), 7.6, 0.02);
    let walled = Level { walls: vec![wall(Barrier::ClosedDoor, [5.0, 0.0, 5.0, 2.0])], ..corridor() };
    assert_eq!(sneak(&walled, &guards, json!({}))["verdict"], "walls alone bar the way");
}

#[test]
fn the_flood_stops_at_a_view_and_pours_on_when_it_lifts() {
    let area = |time: f64| {
        number(
            &ask(
                &engine(&corridor()),
                "prowl",
                with(task(&[gate("Ann", 15.0, 8.0)], json!({})), json!({"time": time})),
            )["area"],
        )
    };
    assert_near(area(1.0), 12.0, 0.4);
    // Up to the circle: 30, less half of the part of the disc that lies in the corridor.
    assert_near(area(7.9), 30.0 - 5f64.sqrt() - 4.5 * (2f64 / 3.0).asin(), 0.4);
    assert_near(area(15.0), 60.0, 1e-9);
}

/// The earliest arrival on a coarse grid, by moves that keep well clear of walls and of being seen.
fn by_brute_force(case: &Case, sentries: &[Sentry], [entry, goal]: [Point; 2]) -> Option<f64> {
    let (step, tick) = (0.5, 0.15);
    let grid = (0..400)
        .map(|i| p(f64::from(i % 20) + 0.5, f64::from(i / 20) + 0.5) * step)
        .filter(|&point| case.is_free(point, 0.2));
    let points: Vec<_> = [entry, goal].into_iter().chain(grid).collect();
    let near = |from: Point| {
        (0..points.len())
            .filter(|&to| from.distance(points[to]) < 5.0 * tick && case.is_clear(from, points[to], 0.1))
            .collect::<Vec<_>>()
    };
    let moves: Vec<_> = points.iter().map(|&from| near(from)).collect();
    let safe = |point: Point, time: f64| {
        let around = [p(0.0, 0.0), p(0.3, 0.3), p(-0.3, 0.3), p(0.3, -0.3), p(-0.3, -0.3)];
        around.iter().all(|&off| {
            (-3..=3).all(|i| {
                sentries.iter().all(|sentry| {
                    !sentry.sees(case, (time + f64::from(i) * tick / 3.0).max(0.0), point + off)
                })
            })
        })
    };
    let mut here: Vec<usize> = [0].into_iter().filter(|_| safe(entry, 0.0)).collect();
    (1..70).map(|count| f64::from(count) * tick).find(|&time| {
        here = here.iter().flat_map(|&from| moves[from].clone()).collect();
        here.sort();
        here.dedup();
        here.retain(|&to| safe(points[to], time));
        here.contains(&1)
    })
}

#[test]
fn no_route_is_seen_or_too_fast_and_none_is_later_than_brute_force_finds() {
    let (mut timed_routes, mut compared) = (0, 0);
    for mut case in cases(70) {
        let sentries = [(); 2].map(|()| Sentry::new(&mut case));
        let sentries: Vec<_> = sentries
            .into_iter()
            .enumerate()
            .filter(|(i, sentry)| *i == 0 || sentry.fov < 100.0)
            .map(|each| each.1)
            .collect();
        let (ends, guards): (_, Vec<_>) =
            ([(); 2].map(|()| case.free_point()), sentries.iter().map(|each| &each.guard).collect());
        let stealth = json!({"guards": guards, "entry": {"at": case.moved(ends[0])}, "goal": {"at": case.moved(ends[1])}});
        let asked = json!({"markers": {"stealth": stealth}, "settings": {"metres_per_unit": case.scale.recip()}, "questions": {"spacing": 0.25 * case.scale}});
        let found = ask(&engine(&case.level()), "sneak", json!({"brief": asked}));
        let route: Option<Vec<[f64; 3]>> = serde_json::from_value(found["route"].clone()).unwrap();
        let works = found["sprint"]["works"] == true;
        if let Some(known) = (!works).then(|| by_brute_force(&case, &sentries, ends)).flatten() {
            assert!(number(&found["seconds"]) <= known + 0.05, "{found} against {known}");
            compared += 1;
        }
        let Some(route) = route else { continue };
        let drawn = |row: [f64; 3]| case.as_drawn(p(row[1], row[2]));
        assert!(
            route[0][0] == 0.0
                && drawn(route[0]).distance(ends[0]) + drawn(route[route.len() - 1]).distance(ends[1]) < 1e-6
        );
        for pair in route.windows(2) {
            let (from, to, seconds) = (drawn(pair[0]), drawn(pair[1]), pair[1][0] - pair[0][0]);
            assert!(from.distance(to) <= 5.0 * seconds + 1e-6 && case.in_sight(from, to));
            let steps = (seconds * 500.0).ceil();
            // On a wall, brute force cannot tell which side is meant.
            for share in (0..steps as u32)
                .map(|step| (f64::from(step) + 0.5) / steps)
                .filter(|&share| case.is_free(from.towards(to, share), 1e-5))
            {
                assert!(
                    !sentries.iter().any(|sentry| sentry.sees(
                        &case,
                        pair[0][0] + share * seconds,
                        from.towards(to, share)
                    )),
                    "{found}"
                );
            }
        }
        timed_routes += usize::from(!works);
    }
    assert!(timed_routes >= 10 && compared >= 5, "{timed_routes} timed routes, {compared} compared");
}

#[test]
fn the_rules_pass_and_fail_with_the_guards() {
    let check = |closed: f64, rule: Value| {
        let mut asked = task(&[gate("Ann", 15.0, closed)], json!({}));
        let area = |name, corners| json!({"name": name, "kind": "area", "points": rectangle(corners)});
        asked["brief"]["markers"]["marks"] = json!([
            area("Gate", [14.0, 0.5, 16.0, 2.0]),
            area("Half", [14.0, 0.5, 20.0, 2.0]),
            area("Near", [6.0, 0.0, 8.0, 2.0]), {"name": "Sign", "kind": "label", "points": [[15, 1]]}
        ]);
        asked["brief"]["questions"]["rules"] = json!([rule]);
        let verdict = ask(&engine(&corridor()), "check", asked)["rules"][0].take();
        (verdict["passed"] == true, verdict["message"].as_str().unwrap().to_owned())
    };
    let route = |exists| json!({"kind": "unseen-route", "exists": exists});
    assert_eq!(
        [
            check(8.0, route(true)),
            check(8.0, route(false)),
            check(20.0, route(true)),
            check(20.0, route(false))
        ]
        .map(|each| each.0),
        [true, false, false, true]
    );
    assert!(check(20.0, with(route(true), json!({"to": "Near"}))).0);
    let watched =
        |within, seconds| check(8.0, json!({"kind": "watched", "within": within, "seconds": seconds}));
    assert_eq!(watched("Gate", 12.0), (true, "its longest gap is 12 s".into()));
    assert!(!watched("Gate", 11.9).0);
    assert_eq!(
        watched("Sign", 100.0),
        (false, "Sign has only points, and this needs an area or a region".into())
    );
    assert_eq!(watched("Half", 100.0), (false, "some of it is never seen".into()));
}

#[test]
fn with_heights_a_guard_sees_over_low_cover_unless_the_player_crouches() {
    let mut level = corridor();
    level.walls.push(levelscope::scene::Wall {
        height: Some(1.45),
        ..wall(Barrier::StopsWalking, [10.0, 1.2, 20.0, 1.2])
    });
    let passes = |target_height: f64| {
        let mut asked = task(&[gate("Ann", 15.0, 20.0)], json!({}));
        asked["brief"]["settings"] = json!({"target_height": target_height});
        let engine =
            Engine::new(&level, &serde_json::from_value(asked["brief"]["settings"].clone()).unwrap())
                .unwrap();
        assert!(engine.terms(&request("sneak", std::slice::from_ref(&asked))).unwrap().contains("rays"));
        ask(&engine, "sneak", asked)["route"].is_array()
    };
    assert_eq!([1.6, 1.0].map(passes), [false, true]);
}

#[test]
fn the_sample_needs_timing_and_slicing_the_job_changes_nothing() {
    let scene = file::read(include_str!("../../www/samples/gallery.levelscope.json")).unwrap();
    let (engine, brief) = (Engine::new(&scene.level, &scene.settings).unwrap(), Brief::from(&scene));
    let Some(Response::Sneak(found)) = answers(&engine, &Request::Sneak { brief }).pop() else { panic!() };
    assert!(found.route.is_some() && !found.waits.is_empty() && !found.sprint.unwrap().works);
}

#[test]
fn the_player_waits_out_a_view_of_a_long_link_or_one_too_thin_to_hold_a_sample() {
    let mut linked = corridor();
    linked.walls.push(wall(Barrier::Solid, [10.0, 0.0, 10.0, 2.0]));
    linked.links.push(link(p(9.0, 1.0), p(15.0, 1.0), 4.0, true));
    assert_near(number(&sneak(&linked, &[gate("Ann", 15.0, 10.0)], json!({}))["seconds"]), 16.8, 0.06);
    let beam = with(gate("Ann", 15.0, 10.0), json!({"fov": 1}));
    assert_near(number(&sneak(&corridor(), &[beam], json!({}))["seconds"]), 12.8, 0.1);
}

#[test]
fn a_sprint_along_a_thin_wall_takes_the_side_that_is_open() {
    for stem in [0.0, 2.0] {
        let walls =
            vec![wall(Barrier::Solid, [10.0, 1.0, 20.0, 1.0]), wall(Barrier::Solid, [15.0, 1.0, 15.0, stem])];
        assert_near(
            number(&sneak(&Level { walls, ..corridor() }, &[gate("Ann", 25.0, 0.1)], json!({}))["seconds"]),
            5.6,
            0.01,
        );
    }
}
