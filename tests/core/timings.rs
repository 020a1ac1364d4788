use levelscope::api::{Avoid, Request, RulerRequest};
use levelscope::balance::Timings;
use levelscope::geometry::{Point, convex};
use levelscope::scene::{Barrier, Level, Scene};

use crate::arena::{answer, area, scene, team};
use crate::levels::{Case, assert_near, cases, link, p, rectangle, room, shape, wall};

fn timings(scene: &Scene) -> Timings {
    answer!(Timings, scene, |brief| Request::Timings { brief })
}

/// Free points along a box's sides and, more thinly, inside it.
fn points_of(case: &Case, [x0, y0, x1, y1]: [f64; 4]) -> Vec<Point> {
    let ring = rectangle([x0, y0, x1, y1]);
    let along =
        convex::sides(&ring).flat_map(|[a, b]| (0..12).map(move |i| a.towards(b, f64::from(i) / 12.0)));
    along.filter(|&point| case.is_free(point, 1e-3)).collect()
}

#[test]
fn times_to_areas_and_between_them_match_brute_force() {
    let boxes = [[0.3, 0.4, 1.5, 1.6], [8.2, 7.3, 9.4, 8.5]];
    for mut case in cases(40) {
        let spawn = case.free_point();
        let marks = ["A", "B"]
            .into_iter()
            .zip(boxes)
            .map(|(name, corners)| area(name, rectangle(corners).iter().map(|&at| case.moved(at)).collect()));
        let found = timings(&scene(case.level(), vec![team("Red", &[case.moved(spawn)])], marks.collect()));
        let [a, b] = boxes.map(|corners| points_of(&case, corners));
        let table = case.distances(&[&[spawn][..], &a, &b].concat(), &[]);
        let to_b = |from: usize| {
            table[from][1 + a.len()..][..b.len()].iter().fold(f64::INFINITY, |least, &each| least.min(each))
        };
        let inside = (8.2..9.4).contains(&spawn.x) && (7.3..8.5).contains(&spawn.y);
        let arrival =
            found.sites.iter().find(|site| site.name == "B").and_then(|site| site.arrivals[0].best.clone());
        let rotation = found.rotations.first().and_then(|rotation| rotation.trip.clone());
        for (trip, expected) in [
            (arrival, if inside { 0.0 } else { to_b(0) }),
            (rotation, (1..=a.len()).map(to_b).fold(f64::INFINITY, f64::min)),
        ] {
            // Brute force tries only some points of each edge, so the truth is no longer, and a real route proves it no shorter.
            assert!(
                trip.as_ref().map_or(f64::INFINITY, |trip| trip.distance / case.scale) <= expected + 1e-6
            );
            let Some(trip) = trip else { continue };
            let route: Vec<_> = trip.route.iter().map(|&point| case.as_drawn(point.point)).collect();
            assert!(route.windows(2).all(|leg| case.is_clear(leg[0], leg[1], -1e-6)));
            assert_near(
                route.windows(2).map(|leg| leg[0].distance(leg[1])).sum(),
                trip.distance / case.scale,
                1e-6,
            );
            assert!(
                convex::nearest(&rectangle(boxes[1]), route[route.len() - 1])
                    .distance(route[route.len() - 1])
                    < 1e-6
            );
        }
    }
}

#[test]
fn the_table_has_best_and_worst_spawns_and_says_what_it_leaves_out() {
    let teams =
        vec![team("Red", &[p(1.0, 1.0), p(3.0, 1.0)]), team("Blue", &[p(9.0, 9.0)]), team("Ghosts", &[])];
    let marks =
        vec![area("Site", rectangle([8.0, 0.0, 10.0, 2.0])), area("Void", rectangle([20.0, 0.0, 21.0, 1.0]))];
    let found = timings(&scene(room(&[]), teams, marks));
    let [site] = &found.sites[..] else { panic!() };
    let seconds = |trip: &Option<levelscope::balance::Trip>| trip.as_ref().unwrap().seconds;
    assert_eq!(
        [seconds(&site.arrivals[0].best), seconds(&site.arrivals[0].worst), seconds(&site.arrivals[1].best)],
        [5.0, 7.0, 7.0]
    );
    assert_eq!((site.first.as_deref(), site.margin), (Some("Red"), Some(2.0)));
    assert_eq!(found.problems, ["Ghosts has no spawn point", "Void holds no floor"]);
}

#[test]
fn a_one_way_link_shortens_one_direction_of_a_rotation() {
    let level = Level { links: vec![link(p(2.5, 5.0), p(7.5, 5.0), 1.0, true)], ..room(&[]) };
    let marks = vec![area("A", rectangle([0.0, 4.0, 2.0, 6.0])), area("B", rectangle([8.0, 4.0, 10.0, 6.0]))];
    let found = timings(&scene(level, Vec::new(), marks));
    assert_eq!(
        found.rotations.iter().map(|each| each.trip.as_ref().unwrap().seconds).collect::<Vec<_>>(),
        [2.0, 6.0]
    );
}

fn first_sight(level: Level, spawns: [Point; 2]) -> Option<(f64, [Point; 2])> {
    let found =
        timings(&scene(level, vec![team("Red", &spawns[..1]), team("Blue", &spawns[1..])], Vec::new()));
    found.encounters[0].sight.map(|sight| (sight.seconds, sight.at.map(|end| end.point)))
}

#[test]
fn first_sight_is_real_and_no_pair_of_points_has_an_earlier_one() {
    for mut case in cases(60) {
        let points: Vec<Point> = (0..90).map(|_| case.free_point()).collect();
        // Teams that start in sight of each other prove little.
        let Some(other) = (1..points.len()).find(|&i| !case.is_clear(points[0], points[i], -1e-3)) else {
            continue;
        };
        let table = case.distances(&points, &[]);
        let pairs = (0..points.len()).flat_map(|i| (0..points.len()).map(move |j| (i, j)));
        let seen = pairs.filter(|&(i, j)| case.is_clear(points[i], points[j], 1e-8));
        let sampled = seen.map(|(i, j)| table[0][i].max(table[other][j])).fold(f64::INFINITY, f64::min);
        let Some((distance, at)) = first_sight(case.level(), [0, other].map(|i| case.moved(points[i])))
        else {
            assert_eq!(sampled, f64::INFINITY);
            continue;
        };
        let (distance, at) = (distance / case.scale, at.map(|point| case.as_drawn(point)));
        assert!(distance <= sampled + 1e-6, "{distance} > {sampled}");
        assert!(case.is_clear(at[0], at[1], -1e-6));
        // Each stands on a wall or beside one, so some free point round it is tried.
        for (spawn, at) in [points[0], points[other]].into_iter().zip(at) {
            let round = (0..16).map(|i| at + Point::from_angle(f64::from(i) * 0.39 + 0.1) * 1e-4);
            let tries: Vec<_> =
                [spawn].into_iter().chain(round.filter(|&point| case.is_free(point, 1e-7))).collect();
            assert!(
                case.distances(&tries, &[])[0][1..tries.len()].iter().any(|&walk| walk <= distance + 2e-4)
            );
        }
    }
}

#[test]
fn first_sight_round_a_wall_through_glass_and_out_of_smoke() {
    let spawns = [p(2.0, 2.0), p(8.0, 2.0)];
    let with = |wall| Level { walls: vec![wall], ..room(&[]) };
    // Both walk straight to the line that grazes the wall's tip.
    assert_near(first_sight(with(wall(Barrier::Solid, [5.0, 0.0, 5.0, 6.0])), spawns).unwrap().0, 4.0, 1e-6);
    assert_eq!(first_sight(with(wall(Barrier::StopsWalking, [5.0, 0.0, 5.0, 10.0])), spawns).unwrap().0, 0.0);
    assert_eq!(first_sight(with(wall(Barrier::Solid, [5.0, 0.0, 5.0, 10.0])), spawns), None);
    let mut smoky = room(&[]);
    smoky.shapes.push(shape(Some(Barrier::StopsSight), rectangle([0.0, 0.0, 3.5, 10.0])));
    assert_near(first_sight(smoky, spawns).unwrap().0, 1.5, 1e-5);
}

#[test]
fn the_least_exposed_route_goes_behind_cover() {
    // The enemy is behind glass in the north, and a long wall hides the southern lane from it.
    let walls =
        vec![wall(Barrier::StopsWalking, [0.0, 8.0, 10.0, 8.0]), wall(Barrier::Solid, [1.0, 3.0, 9.0, 3.0])];
    let scene = scene(Level { walls, ..room(&[]) }, vec![team("Snipers", &[p(5.0, 9.0)])], Vec::new());
    let ruler = |caution| {
        let (points, avoid) =
            (vec![p(0.5, 3.5).into(), p(9.5, 3.5).into()], Some(Avoid { enemy: "Snipers".into(), caution }));
        answer!(Ruler, &scene, |brief| Request::Ruler(RulerRequest { brief, points, avoid }))
    };
    let found = ruler(20.0);
    let (shortest, safest) = (found.shortest.unwrap(), found.safest.unwrap());
    assert_eq!(found.length, Some(9.0));
    assert_near(shortest.exposure, 9.0, 1e-5);
    assert!(
        safest.exposure < 2.5 && safest.length < 10.5 && safest.route.iter().any(|step| step.point.y < 3.0),
        "{safest:?}"
    );
    assert_near(safest.route.windows(2).map(|leg| leg[0].distance(leg[1])).sum(), safest.length, 1e-9);
    assert_near(ruler(0.0).safest.unwrap().length, 9.0, 1e-9);
}

#[test]
fn exposure_begins_only_once_the_enemy_can_be_there() {
    // The enemy must walk 8 to the tip of the wall before it sees any of the route.
    let level = Level { walls: vec![wall(Barrier::Solid, [0.0, 8.0, 9.0, 8.0])], ..room(&[]) };
    let scene = scene(level, vec![team("Late", &[p(1.0, 9.0)])], Vec::new());
    let in_sight = |end: f64| {
        let (points, avoid) = (
            vec![p(0.5, 1.0).into(), p(end, 1.0).into()],
            Some(Avoid { enemy: "Late".into(), caution: 0.0 }),
        );
        answer!(Ruler, &scene, |brief| Request::Ruler(RulerRequest { brief, points, avoid }))
            .shortest
            .unwrap()
            .seconds_in_sight
    };
    assert_eq!(in_sight(7.5), 0.0);
    assert_near(in_sight(10.0), 1.45, 0.25);
}
