//! The queries that the searches are built on.

use levelscope::field::spread;
use levelscope::geometry::Random;
use levelscope::sight::{Coverage, Lens, Prospects, Sightings};

use crate::levels::*;

#[test]
fn sightings_are_the_points_that_brute_force_sees() {
    for mut case in cases(60) {
        let (mesh, mut seen) = (case.surfaces().sight, Vec::new());
        let (eye, points) = (case.any_point(), [(); 80].map(|()| case.free_point()));
        let mut sightings = Sightings::new(&mesh);
        points.iter().for_each(|&point| _ = sightings.add(&mesh, case.spot(&mesh, point)));
        let lens = Lens { range: Some(6.0 * case.scale), ..Lens::default() };
        sightings.seen_from(&mesh, case.spot(&mesh, eye), &lens, &mut seen);
        seen.sort();
        let sees = |&number: &u32| {
            eye.distance(points[number as usize]) <= 6.0 && case.in_sight(eye, points[number as usize])
        };
        assert_eq!(seen, (0..80).filter(sees).collect::<Vec<_>>());
    }
}

#[test]
fn a_rewound_coverage_is_as_it_was_and_no_gain_exceeds_its_prospect() {
    for mut case in cases(60) {
        let (mesh, lens) = (case.surfaces().sight, Lens::default());
        let eyes = [(); 6].map(|()| case.any_point()).map(|point| case.spot(&mesh, point));
        let mut coverage = Coverage::new(&mesh);
        let mut prospects = Prospects::new(&coverage, 1);
        coverage.add(eyes[1], &lens);
        assert_eq!(prospects.measure(0, &mut coverage, eyes[0], &lens), coverage.gain(eyes[0], &lens));
        let (before, checkpoint) =
            ((coverage.pieces(), coverage.share(), coverage.is_complete()), coverage.checkpoint());
        for &eye in &eyes[2..] {
            coverage.add(eye, &lens);
            assert!(coverage.gain(eyes[0], &lens) <= prospects.at_most(0, &coverage));
        }
        coverage.rewind(checkpoint);
        assert_eq!((coverage.pieces(), coverage.share(), coverage.is_complete()), before);
    }
}

#[test]
fn all_of_a_triangle_is_within_reach_of_the_spots_spread_over_it() {
    let mut random = Random::new(1);
    for case in cases(30) {
        let (mesh, reach) = (case.surfaces().sight, (0.3 + 3.0 * random.share()) * case.scale);
        for triangle in mesh.triangles() {
            let (spots, corners) = (spread(&mesh, triangle, reach), mesh.corners(triangle));
            for point in (0..40).map(|_| random.point_in(corners)).chain(corners) {
                assert!(spots.iter().any(|spot| spot.point.distance(point) <= reach));
            }
        }
    }
}
