use std::f64::consts::PI;

use geo::{Area, BooleanOps, MapCoords, MultiPolygon};
use levelscope::api::{CoverageRequest, Engine, Request, Response};
use levelscope::explore::{Fisk, enough_for_share};
use levelscope::mesh::Surfaces;
use levelscope::scene::{Camera, Place, Settings};
use levelscope::sight::{Coverage, Lens, View};

use crate::levels::*;

#[test]
fn coverage_matches_the_union_of_the_views() {
    let mut view = View::default();
    for mut case in cases(100) {
        let mesh = case.surfaces().sight;
        let (mut coverage, mut union) = (Coverage::new(&mesh), MultiPolygon::empty());
        let limited = Lens { range: Some(4.0 * case.scale), fov: Some(200.0), heading: Some(30.0) };
        for (lens, tolerance) in
            [(Lens::default(), 1e-7), (Lens::default(), 1e-7), (Lens::default(), 1e-7), (limited, 2e-4)]
        {
            let eye = case.any_point();
            let eye = case.spot(&mesh, eye);
            assert_near(coverage.gain(eye, &lens), coverage.add(eye, &lens), 1e-12 * mesh.area());
            view.look(&mesh, eye, &lens);
            union = union.union(&view.to_polygon().map_coords(|corner| case.as_drawn(corner.into()).into()));
            assert_near(
                coverage.share(),
                union.unsigned_area() * case.scale.powi(2) / mesh.area(),
                tolerance,
            );
        }
        let spots = coverage.blind_spots();
        assert_near(
            spots.iter().map(|spot| spot.area).sum::<f64>() / mesh.area(),
            1.0 - coverage.share(),
            1e-9,
        );
    }
}

#[test]
fn each_shadow_is_one_blind_spot() {
    let mesh = Surfaces::new(&room(&[[1.0, 4.0, 3.0, 6.0], [7.0, 4.5, 8.0, 5.5]])).unwrap().sight;
    let mut coverage = Coverage::new(&mesh);
    coverage.add(spot(&mesh, 5.0, 5.0), &Lens::default());
    let spots = coverage.blind_spots();
    assert_eq!(spots.len(), 2);
    assert_near(spots[0].area, 6.5, 1e-12);
    assert_near(spots[1].area, 4.25, 1e-12);
    assert!(spots[0].at.point.x < 3.0 && spots[1].at.point.x > 7.0);
}

#[test]
fn a_range_circle_covers_its_true_area() {
    let mesh = Surfaces::new(&room(&[])).unwrap().sight;
    let area = Coverage::new(&mesh).add(spot(&mesh, 5.0, 4.0), &Lens { range: Some(3.0), ..Lens::default() });
    assert_near(area, 9.0 * PI, 1e-9);
}

#[test]
fn a_sliver_left_unseen_is_not_called_everything() {
    let mesh = Surfaces::new(&room(&[[9.999_999, 5.0, 11.0, 5.000_001]])).unwrap().sight;
    let mut coverage = Coverage::new(&mesh);
    coverage.add(spot(&mesh, 5.0, 1.0), &Lens::default());
    assert!(coverage.share() < 1.0 && coverage.blind_spots().len() == 1);
}

#[test]
fn fisk_colours_every_triangle_three_ways_and_sees_everything_within_its_bound() {
    for case in cases(200) {
        let mesh = case.surfaces().sight;
        let fisk = Fisk::new(&mesh);
        assert!(fisk.colours.chunks(3).all(|corners| (0..3).all(|colour| corners.contains(&colour))));
        let holes = mesh.rings().len() - mesh.component_areas().len();
        assert_eq!(fisk.cuts.len(), holes);
        assert!(fisk.cameras.len() <= (mesh.vertex_count() + 2 * holes) / 3);

        let spots: Vec<_> = fisk.cameras.iter().map(|&vertex| mesh.vertex_spot(vertex)).collect();
        let mut coverage = Coverage::new(&mesh);
        let some = enough_for_share(&mut coverage, &spots, 0.8);
        assert!(coverage.share() >= 0.8);
        let mut fewer = Coverage::new(&mesh);
        some.iter().rev().skip(1).for_each(|&i| _ = fewer.add(spots[i], &Lens::default()));
        assert!(fewer.share() < 0.8);
        spots.iter().for_each(|&spot| _ = coverage.add(spot, &Lens::default()));
        assert_eq!(coverage.share(), 1.0);
    }
}

#[test]
fn dragging_a_camera_gives_what_placing_it_there_would() {
    let engine = Engine::new(&room(&[[3.0, 3.0, 6.0, 6.0]]), &Settings::default()).unwrap();
    let camera = |x, y| Camera::from(Place::from(p(x, y)));
    let share = |cameras: &[Camera], moving| match engine
        .run(&Request::Coverage(CoverageRequest { cameras: cameras.to_vec(), moving }))
    {
        Ok(Response::Coverage(found)) => (found.coverage, found.off_floor),
        other => panic!("{other:?}"),
    };
    for (steady, moving) in [
        (camera(1.0, 1.0), camera(2.0, 8.0)),
        (camera(1.0, 1.0), camera(4.0, 4.0)),
        (camera(9.0, 1.0), camera(2.0, 2.0)),
    ] {
        assert_eq!(share(&[steady], Some(moving)), share(&[steady, moving], None));
    }
    assert_eq!(share(&[camera(4.0, 4.0)], None), (0.0, 1));
}

#[test]
fn cameras_printed_as_bare_points_still_see_everything() {
    for case in cases(100) {
        let mesh = case.surfaces().sight;
        let mut coverage = Coverage::new(&mesh);
        for vertex in Fisk::new(&mesh).cameras {
            coverage.add(
                mesh.locate(mesh.bare_point(mesh.vertex_spot(vertex)).into()).unwrap(),
                &Lens::default(),
            );
        }
        assert_near(coverage.share(), 1.0, 1e-6);
    }
}
