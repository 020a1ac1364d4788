use levelscope::balance::{MeetingPoint, Territory, meeting_points};
use levelscope::field::Grid;
use levelscope::geometry::Point;
use levelscope::mesh::Surfaces;
use levelscope::scene::{Barrier, Level};
use levelscope::walk::{DistanceField, Graph};

use crate::levels::*;
use crate::routes::graph;

fn floods(level: &Level, teams: &[&[Point]]) -> (Graph, Vec<DistanceField>) {
    let graph = graph(&Surfaces::new(level).unwrap());
    let spots = |spawns: &[Point]| spawns.iter().map(|at| spot(graph.mesh(), at.x, at.y)).collect::<Vec<_>>();
    let floods = teams.iter().map(|spawns| DistanceField::new(&graph, &spots(spawns)).unwrap()).collect();
    (graph, floods)
}

fn meetings(level: &Level, teams: &[&[Point]]) -> Vec<MeetingPoint> {
    let (graph, floods) = floods(level, teams);
    meeting_points(&graph, &floods)
}

#[track_caller]
fn assert_meet(found: &[MeetingPoint], expected: &[(Point, f64)]) {
    assert_eq!(found.len(), expected.len(), "{found:?}");
    for &(point, distance) in expected {
        assert!(
            found.iter().any(|m| m.spot.point.distance(point) < 1e-6 && (m.distance - distance).abs() < 1e-9),
            "{found:?}"
        );
    }
}

#[test]
fn teams_first_meet_halfway_along_the_shortest_route_and_always_together() {
    for mut case in cases(200) {
        let points: Vec<Point> = (0..5).map(|_| case.any_point()).collect();
        let moved: Vec<Point> = points.iter().map(|&point| case.moved(point)).collect();
        let found = meetings(&case.level(), &[&moved[..2], &moved[2..]]);
        // A meeting point may lie on a wall, where brute force cannot stand.
        let all = points
            .iter()
            .copied()
            .chain(found.iter().map(|m| case.as_drawn(m.spot.point)).filter(|&at| case.is_free(at, 1e-6)));
        let all: Vec<Point> = all.collect();
        let table = case.distances(&all, &[]);
        let nearest = |team: std::ops::Range<usize>, to: usize| {
            team.map(|from| table[from][to]).fold(f64::INFINITY, f64::min)
        };
        let apart = (2..5).map(|spawn| nearest(0..2, spawn)).fold(f64::INFINITY, f64::min);
        assert_eq!(found.is_empty(), apart.is_infinite());
        found.first().inspect(|first| assert_near(first.distance / case.scale, apart / 2.0, 1e-6));
        (5..all.len()).for_each(|meeting| assert_near(nearest(0..2, meeting), nearest(2..5, meeting), 1e-6));
        assert!(found.is_sorted_by(|a, b| a.distance <= b.distance));
    }
}

#[test]
fn each_lane_has_its_meeting_point_even_when_they_see_each_other() {
    let blocks = [[2.0, 1.0, 4.5, 4.0], [5.5, 1.0, 8.0, 4.0], [2.0, 6.0, 4.5, 9.0], [5.5, 6.0, 8.0, 9.0]];
    let found = meetings(&room(&blocks), &[&[p(0.0, 5.0)], &[p(10.0, 5.0)]]);
    let outer = 20f64.sqrt() + 3.0;
    assert_meet(&found, &[(p(5.0, 5.0), 5.0), (p(5.0, 1.0), outer), (p(5.0, 9.0), outer)]);
}

#[test]
fn a_row_of_spawns_meets_once_on_an_open_floor() {
    let found = meetings(
        &room(&[]),
        &[&[p(0.0, 4.0), p(0.0, 5.0), p(0.5, 6.0)], &[p(10.0, 4.0), p(10.0, 5.0), p(10.0, 6.0)]],
    );
    assert_meet(&found, &[(p(5.25, 6.0), 4.75)]);
}

#[test]
fn teams_meet_on_both_sides_of_a_thin_wall() {
    let mut level = room(&[]);
    level.walls.push(wall(Barrier::Solid, [3.0, 5.0, 7.0, 5.0]));
    let found = meetings(&level, &[&[p(1.0, 5.0)], &[p(9.0, 5.0)]]);
    assert_meet(&found, &[(p(5.0, 5.0), 4.0); 2]);
    assert_ne!(found[0].spot.triangle, found[1].spot.triangle);
}

#[test]
fn teams_with_a_third_between_them_do_not_meet() {
    let found = meetings(&room(&[]), &[&[p(1.0, 5.0)], &[p(9.0, 5.0)], &[p(4.0, 5.0)]]);
    assert_eq!(found.iter().map(|meeting| meeting.teams).collect::<Vec<_>>(), [[0, 2], [1, 2]]);
}

#[test]
fn teams_that_share_a_spawn_meet_at_once() {
    assert_meet(
        &meetings(&room(&[[3.0, 3.0, 6.0, 6.0]]), &[&[p(1.0, 1.0)], &[p(1.0, 1.0)]])[..1],
        &[(p(1.0, 1.0), 0.0)],
    );
}

#[test]
fn teams_meet_across_links() {
    let mut level = room(&[[4.0, -1.0, 6.0, 11.0]]);
    let teams: [&[Point]; 2] = [&[p(1.0, 5.0)], &[p(10.0, 5.0)]];
    assert_meet(&meetings(&level, &teams), &[]);
    level.links.push(link(p(4.0, 5.0), p(6.0, 5.0), 0.5, true));
    assert_meet(&meetings(&level, &teams), &[(p(6.25, 5.0), 3.75)]);
    level.links[0].seconds = 3.0;
    assert_meet(&meetings(&level, &teams), &[(p(6.0, 5.0), 6.0)]);
    level.links[0].one_way = false;
    assert_meet(&meetings(&level, &teams), &[(p(6.0, 5.0), 5.0)]);
}

#[test]
fn territory_splits_at_the_bisector_and_counts_sealed_floor() {
    let (graph, floods) = floods(&room(&[[-1.0, 7.0, 11.0, 8.0]]), &[&[p(1.0, 3.0)], &[p(5.0, 3.0)]]);
    let territory = Territory::new(graph.mesh(), &floods);
    assert_near(territory.unreached, 20.0 / 90.0, 1e-12);
    assert_near(territory.first[0], 21.0 / 90.0, 5e-3);
    assert_near(territory.first[1], 49.0 / 90.0, 5e-3);
    assert_near(territory.farthest, p(9.0, 4.0).length(), 1e-12);
}

#[test]
fn a_grid_has_each_cell_on_the_floor_once() {
    for case in cases(100) {
        let mesh = case.surfaces().walk;
        let (bounds, count) = (mesh.bounds(), [5, 10, 33][case.seed as usize % 3]);
        let mut found: Vec<_> =
            Grid::new(bounds, count).unwrap().spots(&mesh).iter().map(|spot| spot.point.key()).collect();
        let cell = bounds.size() * (count as f64).recip();
        let middles = (0..count * count).map(|i| {
            bounds.min + p(((i % count) as f64 + 0.5) * cell.x, ((i / count) as f64 + 0.5) * cell.y)
        });
        let mut expected: Vec<_> = middles
            .filter(|&at| mesh.locate(at.into()).is_some_and(|spot| spot.point == at))
            .map(Point::key)
            .collect();
        found.sort();
        expected.sort();
        assert_eq!(found, expected);
    }
}

#[test]
fn a_mirrored_level_has_no_meeting_point_where_the_fronts_touch_last() {
    let found = meetings(&room(&[]), &[&[p(1.0, 1.0), p(1.0, 9.0)], &[p(9.0, 1.0), p(9.0, 9.0)]]);
    assert_meet(&found, &[(p(5.0, 1.0), 4.0), (p(5.0, 9.0), 4.0)]);
}
