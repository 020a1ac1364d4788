use std::f64::consts::{PI, TAU};

use levelscope::geometry::convex;
use levelscope::mesh::{Expansion, Surfaces};
use levelscope::scene::{Barrier, Place};
use levelscope::sight::{Lens, View};
use rand::RngExt;

use crate::levels::*;

#[test]
fn views_match_brute_force() {
    let mut view = View::default();
    for mut case in cases(200) {
        let mesh = case.surfaces().sight;
        for _ in 0..6 {
            let eye = case.any_point();
            view.look(&mesh, case.spot(&mesh, eye), &Lens::default());
            let area = case.scale.powi(2);
            assert_near(view.area() / area, case.view_area(eye, f64::INFINITY, 0.0, TAU), 1e-7);
            assert_near(convex::area(view.outline()) / area, view.area() / area, 1e-7);
        }
    }
}

#[test]
fn views_from_corners_and_walls_match_brute_force_with_any_lens() {
    let mut view = View::default();
    // Brute force cannot tell the sides of a thin wall apart, and these seeds have none.
    for mut case in cases(160).filter(|case| case.seed % 2 == 1) {
        let mesh = case.surfaces().sight;
        let on_edges = mesh
            .edges()
            .step_by(7)
            .map(|edge| mesh.spot_in(edge.triangle(), mesh.ends(edge)[0].towards(mesh.ends(edge)[1], 0.37)));
        let eyes: Vec<_> = mesh.vertices().map(|vertex| mesh.vertex_spot(vertex)).chain(on_edges).collect();
        for eye in eyes.into_iter().filter(|&eye| mesh.place(eye).side.is_none()) {
            let range =
                [f64::INFINITY, 3.1, case.random.random_range(0.1..9.0)][case.random.random_range(0..3)];
            let fov =
                [360.0, 180.0, 90.0, case.random.random_range(1.0..360.0)][case.random.random_range(0..4)];
            let heading = f64::from(case.random.random_range(0..8)) * PI / 4.0;
            let facing =
                case.moved(levelscope::geometry::Point::from_angle(heading)) - case.moved(p(0.0, 0.0));
            let lens = Lens {
                range: range.is_finite().then_some(range * case.scale),
                fov: Some(fov),
                heading: Some(p(1.0, 0.0).angle_to(facing).to_degrees()),
            };
            view.look(&mesh, eye, &lens);
            let expected = case.view_area(case.as_drawn(eye.point), range, heading, f64::to_radians(fov));
            assert_near(view.area() / case.scale.powi(2), expected, 1e-6);
            assert_near(convex::area(view.outline()) / case.scale.powi(2), expected, 3e-4 * expected + 1e-6);
        }
    }
}

#[test]
fn a_line_of_sight_matches_brute_force() {
    let mut expansion = Expansion::default();
    for mut case in cases(100) {
        let mesh = case.surfaces().sight;
        for _ in 0..30 {
            let (a, b) = (case.any_point(), case.free_point());
            assert_eq!(
                expansion.sees(&mesh, case.spot(&mesh, a), case.spot(&mesh, b)),
                case.is_clear(a, b, 1e-9)
            );
        }
    }
}

#[test]
fn an_eye_on_a_thin_wall_sees_only_its_own_side() {
    let mut level = room(&[]);
    level.walls.push(wall(Barrier::Solid, [3.0, 0.0, 3.0, 10.0]));
    let mesh = Surfaces::new(&level).unwrap().sight;
    let mut view = View::default();
    for (side, area) in [(-1.0, 30.0), (1.0, 70.0)] {
        view.look(
            &mesh,
            mesh.locate(Place { side: Some(p(side, 0.0)), ..p(3.0, 4.0).into() }).unwrap(),
            &Lens::default(),
        );
        assert_near(view.area(), area, 1e-12);
    }
}

#[test]
fn no_sight_passes_a_pinch_point() {
    let mesh = Surfaces::new(&room(&[[0.0, 5.0, 5.0, 10.0], [5.0, 0.0, 10.0, 5.0]])).unwrap().sight;
    assert!(!Expansion::default().sees(&mesh, spot(&mesh, 1.0, 1.0), spot(&mesh, 9.0, 9.0)));
}
