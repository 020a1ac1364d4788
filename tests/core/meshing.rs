use levelscope::geometry::{Point, orient, triangle_contains};
use levelscope::mesh::{EdgeFlags, Mesh, Surfaces};
use levelscope::scene::{Barrier, Level, Place, Shape};
use rand::RngExt;

use crate::levels::*;

/// Twins, orientation, fans, and the area that the walls enclose.
fn validate(mesh: &Mesh) {
    let mut enclosed = 0.0;
    for edge in mesh.edges() {
        let [a, b] = mesh.ends(edge);
        assert!(orient(a, b, mesh.ends(edge.next())[1]) > 0.0, "a triangle is flat or clockwise");
        assert!(mesh.fan(mesh.origin(edge)).any(|leaving| leaving == edge));
        assert_eq!(mesh.is_wall(edge), mesh.flags(edge) != EdgeFlags::OPEN);
        match mesh.twin(edge) {
            Some(twin) => {
                assert_eq!((mesh.twin(twin), mesh.origin(twin)), (Some(edge), mesh.origin(edge.next())))
            }
            None => enclosed += (a - mesh.bounds().min).cross(b - mesh.bounds().min) / 2.0,
        }
    }
    assert!(mesh.vertices().all(|vertex| mesh.wall_from(vertex).is_some()), "a vertex touches no wall");
    assert_near(mesh.area() / enclosed, 1.0, 1e-9);
}

#[test]
fn tangled_levels_give_sound_meshes_of_the_right_area() {
    for case in cases(200) {
        let mesh = case.surfaces().sight;
        validate(&mesh);
        assert_near(mesh.area() / case.scale.powi(2), case.sampled_area(), 0.1);
    }
}

#[test]
fn scribbles_that_nearly_coincide_are_repaired() {
    for mut case in cases(150) {
        let jitter = 10f64.powi(-((case.seed % 12) as i32) - 4);
        let mut number =
            || f64::from(case.random.random_range(0..5)) + jitter * case.random.random_range(-1.0..1.0);
        let mut level = room(&[]);
        level.shapes.extend(
            (0..4).map(|_| shape(Some(Barrier::Solid), (0..7).map(|_| p(number(), number())).collect())),
        );
        let mesh = Surfaces::new(&level).unwrap().sight;
        validate(&mesh);
        assert!((83.9..100.1).contains(&mesh.area()));
    }
}

#[test]
fn a_point_is_located_exactly_when_it_is_on_the_floor() {
    for mut case in cases(100) {
        let mesh = case.surfaces().sight;
        for _ in 0..50 {
            let point = p(case.random.random_range(-1.0..11.0), case.random.random_range(-1.0..11.0));
            assert_eq!(mesh.locate(case.moved(point).into()).is_some(), case.is_free(point, 0.0));
        }
        for [a, b] in mesh.edges().map(|edge| mesh.ends(edge)) {
            let rounded = a.towards(b, case.random.random());
            let found = mesh.locate(rounded.into()).expect("a point rounded onto an edge is on the floor");
            assert!(triangle_contains(mesh.corners(found.triangle), found.point));
            assert!(found.point.distance(rounded) <= mesh.tolerance());
        }
    }
}

#[test]
fn a_stored_place_keeps_its_side_of_thin_walls_and_pinch_points() {
    for case in cases(100) {
        let mesh = case.surfaces().sight;
        for vertex in mesh.vertices() {
            let back = mesh.locate(mesh.place(mesh.vertex_spot(vertex))).unwrap();
            assert_eq!(mesh.vertex_at(back), Some(vertex));
        }
    }
}

#[test]
fn a_bare_point_on_a_pinch_takes_the_widest_side() {
    let mut level = room(&[[2.0, 2.0, 5.0, 5.0]]);
    level.shapes.push(shape(Some(Barrier::Solid), vec![p(5.0, 5.0), p(6.0, 2.0), p(8.0, 2.0)]));
    let mesh = Surfaces::new(&level).unwrap().sight;
    let corners = mesh.corners(spot(&mesh, 5.0, 5.0).triangle);
    assert!(!corners.contains(&p(5.0, 2.0)), "that is the narrow side");
}

#[test]
fn points_just_off_the_floor_are_brought_onto_it_and_others_are_not() {
    let mesh = Surfaces::new(&room(&[])).unwrap().sight;
    assert_eq!(spot(&mesh, -1e-8, 4.0).point, p(0.0, 4.0));
    assert_eq!(mesh.locate(p(-2e-8, 4.0).into()), None);
    assert_eq!(mesh.locate(p(f64::NAN, 4.0).into()), None);
}

#[test]
fn repair_leaves_sound_corners_untouched_and_says_what_it_did() {
    let mut level = room(&[[2.1, 2.2, 6.3, 6.4], [4.5, 4.6, 8.7, 8.8], [20.0, 20.0, 21.0, 21.0]]);
    level
        .shapes
        .iter_mut()
        .zip(["hall", "crate", "barrel", "stray"])
        .for_each(|(shape, name)| shape.name = name.into());
    let surfaces = Surfaces::new(&level).unwrap();
    let points: Vec<Point> = surfaces.sight.vertices().map(|vertex| surfaces.sight.point(vertex)).collect();
    assert_eq!(points.len(), 12);
    assert!(
        [p(2.1, 2.2), p(6.3, 2.2), p(8.7, 8.8), p(4.5, 8.8)].iter().all(|corner| points.contains(corner))
    );
    let messages: Vec<&str> = surfaces.repairs.iter().map(|repair| repair.message.as_str()).collect();
    assert!(
        matches!(messages[..], [a, b] if a.starts_with("crate crosses barrel") && b.starts_with("stray makes no wall"))
    );
}

#[test]
fn overlapping_floors_merge_and_keep_only_real_corners() {
    let shapes =
        [[0.0, 0.0, 6.0, 2.0], [4.0, 0.0, 9.0, 2.0]].map(|corners| shape(None, rectangle(corners))).to_vec();
    let mesh = Surfaces::new(&Level { shapes, ..Level::default() }).unwrap().sight;
    assert_eq!((mesh.area(), mesh.vertex_count()), (18.0, 4));
}

#[test]
fn stacked_floors_overlap_in_plan_and_keep_their_heights() {
    let mut level = room(&[]);
    level.shapes.push(Shape { floor: 1, ..shape(None, rectangle([0.0, 0.0, 4.0, 4.0])) });
    level.heights = vec![0.0, 3.5];
    let mesh = Surfaces::new(&level).unwrap().walk;
    validate(&mesh);
    let upstairs = |x| mesh.locate(Place { floor: 1, ..p(x, 1.0).into() });
    assert_eq!(mesh.component_areas(), [100.0, 16.0]);
    assert_eq!((mesh.height_at(spot(&mesh, 2.0, 1.0)), mesh.height_at(upstairs(2.0).unwrap())), (0.0, 3.5));
    assert_eq!(upstairs(5.0), None);
}

#[test]
fn each_barrier_is_a_wall_only_in_the_mesh_that_it_stops() {
    let mut level = room(&[]);
    level.walls = vec![
        wall(Barrier::StopsWalking, [3.0, 0.0, 3.0, 10.0]),
        wall(Barrier::StopsSight, [8.0, 0.0, 8.0, 10.0]),
    ];
    let Surfaces { sight, walk, vantage, .. } = Surfaces::new(&level).unwrap();
    let parts = |mesh: &Mesh| {
        validate(mesh);
        let mut areas = mesh.component_areas().to_vec();
        areas.sort_by(f64::total_cmp);
        areas
    };
    assert_eq!(
        [parts(&sight), parts(&walk), parts(&vantage)],
        [vec![20.0, 80.0], vec![30.0, 70.0], vec![20.0, 30.0, 50.0]]
    );
    assert!(sight.edges().any(|edge| sight.flags(edge) == EdgeFlags::STOPS_SIGHT));
}

#[test]
fn a_body_radius_keeps_the_walker_that_far_from_every_wall() {
    for mut case in cases(40) {
        let Surfaces { walk, sight, .. } = Surfaces::with_radius(&case.level(), 0.3 * case.scale).unwrap();
        validate(&walk);
        for _ in 0..100 {
            let point = case.free_point();
            let at = case.moved(point);
            let walls = sight.edges().filter(|&edge| sight.is_wall(edge)).map(|edge| sight.ends(edge));
            let room = walls
                .map(|[a, b]| at.nearest_on(a, b).distance(at) / case.scale)
                .fold(f64::INFINITY, f64::min);
            assert!(
                (room - 0.3).abs() < 0.003 || walk.locate(at.into()).is_some() == (room > 0.3),
                "{room} from a wall"
            );
        }
    }
    assert!(Surfaces::with_radius(&room(&[]), 5.1).unwrap_err().to_string().contains("body radius"));
}
