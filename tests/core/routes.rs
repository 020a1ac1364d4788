use levelscope::geometry::Point;
use levelscope::mesh::Surfaces;
use levelscope::scene::{Barrier, Level, Place, Shape};
use levelscope::walk::{DistanceField, Graph, Landmarks, Router};
use rand::RngExt;

use crate::levels::*;

pub fn graph(surfaces: &Surfaces) -> Graph {
    Graph::new(&surfaces.walk, &surfaces.links, 1.0, &[]).unwrap()
}

fn length(level: &Level, from: impl Into<Place>, to: impl Into<Place>) -> Option<f64> {
    let graph = graph(&Surfaces::new(level).unwrap());
    let [from, to] = [from.into(), to.into()].map(|end| graph.mesh().locate(end).unwrap());
    Router::default().find(&graph, &Landmarks::new(&graph), from, to).map(|route| route.length)
}

#[test]
fn routes_and_distance_fields_match_brute_force_with_and_without_links() {
    let mut router = Router::default();
    for mut case in cases(200) {
        let points: Vec<Point> = (0..12).map(|_| case.any_point()).collect();
        let links: Vec<_> = (0..(case.seed % 5).saturating_sub(2) as usize)
            .map(|i| (2 * i, 2 * i + 1, case.random.random_range(0.0..3.0)))
            .collect();
        let mut level = case.level();
        level.links = links
            .iter()
            .map(|&(a, b, cost)| link(case.moved(points[a]), case.moved(points[b]), cost, true))
            .collect();
        let surfaces = Surfaces::new(&level).unwrap();
        let graph = Graph::new(&surfaces.walk, &surfaces.links, case.scale, &[]).unwrap();
        let (landmarks, expected) = (Landmarks::new(&graph), case.distances(&points, &links));
        let spots: Vec<_> = points.iter().map(|&point| case.spot(graph.mesh(), point)).collect();
        for (i, &from) in spots.iter().enumerate() {
            let field = DistanceField::new(&graph, &[from]).unwrap();
            for (j, &to) in spots.iter().enumerate() {
                let route = router.find(&graph, &landmarks, from, to);
                for found in [route.map(|route| route.length), field.distance(to)] {
                    assert_eq!(found.is_some(), expected[i][j].is_finite());
                    found.inspect(|length| assert_near(length / case.scale, expected[i][j], 1e-6));
                }
                if let Some(route) = route.filter(|_| links.is_empty()) {
                    assert_eq!(
                        (route.points[0], route.points[route.points.len() - 1]),
                        (from.point, to.point)
                    );
                    let legs =
                        || route.points.windows(2).map(|leg| [leg[0], leg[1]].map(|end| case.as_drawn(end)));
                    assert_near(legs().map(|[a, b]| a.distance(b)).sum(), expected[i][j], 1e-6);
                    assert!(legs().all(|[a, b]| case.is_clear(a, b, -1e-7)));
                }
            }
        }
    }
}

#[test]
fn routes_between_vertices_agree_both_ways_and_with_the_field() {
    let mut router = Router::default();
    for case in cases(120) {
        let graph = graph(&case.surfaces());
        let (mesh, landmarks) = (graph.mesh(), Landmarks::new(&graph));
        for from in mesh.vertices().step_by(3).map(|vertex| mesh.vertex_spot(vertex)) {
            let field = DistanceField::new(&graph, &[from]).unwrap();
            for to in mesh.vertices().map(|vertex| mesh.vertex_spot(vertex)) {
                let [there, back] = [(from, to), (to, from)]
                    .map(|(a, b)| router.find(&graph, &landmarks, a, b).map(|route| route.length));
                // Distance changes no faster than position, so a point just inside tells the truth.
                let inside = mesh.spot_in(
                    to.triangle,
                    to.point.towards(levelscope::geometry::convex::middle(&mesh.corners(to.triangle)), 1e-7),
                );
                for found in [there, back, field.distance(to), field.distance(inside)] {
                    assert_eq!(found.is_some(), mesh.component(from.triangle) == mesh.component(to.triangle));
                    assert_near(found.unwrap_or_default(), there.unwrap_or_default(), 1e-5 * case.scale);
                }
            }
        }
    }
}

#[test]
fn the_two_sides_of_a_thin_wall_are_a_walk_round_its_tip_apart() {
    let mut level = room(&[]);
    level.walls.push(wall(Barrier::Solid, [5.0, 2.0, 5.0, 9.0]));
    let [west, east] = [-1.0, 1.0].map(|side| Place { side: Some(p(side, 0.0)), ..p(5.0, 4.0).into() });
    assert_eq!(length(&level, west, east), Some(4.0));
    assert_eq!(length(&level, p(5.0, 0.0), east), Some(4.0));
    assert_eq!(length(&level, p(5.0, 0.0), p(5.0, 10.0)), Some(10.0));
}

#[test]
fn a_drop_between_floors_is_one_way() {
    let mut level = room(&[]);
    level.shapes.push(Shape { floor: 1, ..shape(None, rectangle([0.0, 0.0, 4.0, 4.0])) });
    let upstairs = |x| Place { floor: 1, ..p(x, 1.0).into() };
    level
        .links
        .push(levelscope::scene::Link { from: upstairs(4.0), ..link(p(0.0, 0.0), p(5.0, 1.0), 2.0, true) });
    assert_eq!(length(&level, upstairs(1.0), p(1.0, 1.0)), Some(3.0 + 2.0 + 4.0));
    assert_eq!(length(&level, p(1.0, 1.0), upstairs(1.0)), None);
    level.links[0].one_way = false;
    assert_eq!(length(&level, p(1.0, 1.0), upstairs(1.0)), Some(9.0));
}

#[test]
fn a_teleport_beats_a_straight_line() {
    let mut level = room(&[]);
    level.links.push(link(p(0.0, 1.0), p(10.0, 1.0), 0.5, true));
    assert_eq!(length(&level, p(1.0, 1.0), p(9.0, 1.0)), Some(2.5));
    assert_eq!(length(&level, p(9.0, 1.0), p(1.0, 1.0)), Some(8.0));
}
