use levelscope::geometry::Bounds;
use levelscope::mesh::Surfaces;
use levelscope::scene::{Barrier, Level, Shape, Wall};

use crate::levels::*;

fn parts(level: &Level) -> Vec<f64> {
    let mut areas: Vec<f64> =
        Surfaces::new(level).unwrap().walk.component_areas().iter().map(|area| area.round()).collect();
    areas.sort_by(f64::total_cmp);
    areas
}

#[test]
fn a_wall_that_stops_a_hair_short_is_extended_but_a_doorway_is_not() {
    let mut level = room(&[]);
    level.walls.push(wall(Barrier::Solid, [3.0, 0.002, 3.0, 9.999]));
    assert_eq!(parts(&level), [30.0, 70.0]);
    assert!(Surfaces::new(&level).unwrap().repairs[0].message.contains("gap"));
    level.walls[0].points[1].y = 9.8;
    assert_eq!(parts(&level), [100.0]);
    level.gap = Some(0.25);
    assert_eq!(parts(&level), [30.0, 70.0]);
}

#[test]
fn a_chosen_gap_joins_shapes_and_leaves_fine_curves_alone() {
    let mut level = room(&[[0.01, 4.0, 5.0, 5.0], [5.01, 3.5, 9.99, 5.5]]);
    let circle = (0..400).map(|i| {
        p(5.0, 8.0) + levelscope::geometry::Point::from_angle(f64::from(i) * std::f64::consts::TAU / 400.0)
    });
    level.shapes.push(shape(Some(Barrier::Solid), circle.collect()));
    assert_eq!(parts(&level).len(), 1);
    level.gap = Some(0.05);
    assert_eq!(parts(&level).len(), 2);
    assert!(Surfaces::new(&level).unwrap().walk.vertex_count() > 400);

    let shapes =
        [[0.0, 0.0, 4.99, 4.0], [5.0, 1.0, 9.0, 3.0]].map(|corners| shape(None, rectangle(corners))).to_vec();
    assert_eq!(parts(&Level { shapes, gap: Some(0.05), ..Level::default() }), [28.0]);
}

#[test]
fn a_door_parts_rooms_only_while_it_is_closed() {
    let mut level = room(&[]);
    level.walls =
        vec![wall(Barrier::Solid, [3.0, 0.0, 3.0, 8.0]), wall(Barrier::ClosedDoor, [3.0, 8.0, 3.0, 10.0])];
    assert_eq!(parts(&level), [30.0, 70.0]);
    level.walls[1].barrier = Barrier::OpenDoor;
    assert_eq!((parts(&level), Surfaces::new(&level).unwrap().repairs), (vec![100.0], vec![]));
}

#[test]
fn a_framed_drawing_drops_the_outside_and_pillars_unless_they_are_picked() {
    let mut level = Level { frame: Some(Bounds::of(rectangle([0.0, 0.0, 10.0, 10.0]))), ..room(&[]) };
    let outline = |corners| Wall {
        points: [rectangle(corners), rectangle(corners)[..1].to_vec()].concat(),
        ..Wall::default()
    };
    level.walls = vec![
        outline([1.0, 1.0, 9.0, 9.0]),
        outline([4.0, 4.0, 5.0, 5.0]),
        wall(Barrier::ClosedDoor, [1.0, 2.0, 9.0, 2.0]),
    ];
    assert_eq!(parts(&level), [8.0, 55.0]);
    assert!(Surfaces::new(&level).unwrap().repairs[0].message.contains("outside the walls"));
    level.keep = vec![p(0.5, 0.5).into()];
    assert_eq!(parts(&level), [36.0]);
    level.keep = vec![p(5.0, 7.0).into()];
    assert_eq!(parts(&level), [8.0, 55.0]);
}

#[test]
fn a_wall_drawn_twice_still_has_its_gap_closed() {
    let mut level = room(&[]);
    level.walls = vec![wall(Barrier::Solid, [3.0, 0.0, 3.0, 9.999]); 2];
    assert_eq!(parts(&level), [30.0, 70.0]);
}

#[test]
fn trimming_follows_links_and_is_blind_to_what_the_editor_drew() {
    let mut level = Level { keep: vec![p(1.0, 1.0).into()], ..room(&[[4.0, -1.0, 5.0, 11.0]]) };
    assert_eq!(parts(&level), [40.0]);
    level.shapes.push(Shape { drawn: true, ..shape(None, rectangle([20.0, 0.0, 23.0, 2.0])) });
    level.shapes.push(Shape { drawn: true, ..shape(Some(Barrier::Solid), rectangle([0.0, 2.0, 4.0, 3.0])) });
    level.walls.push(Wall { drawn: true, ..wall(Barrier::Solid, [0.0, 6.0, 4.0, 6.0]) });
    assert_eq!(parts(&level), [6.0, 8.0, 12.0, 16.0]);
    assert!(
        Surfaces::new(&level).unwrap().repairs.iter().all(|repair| !repair.message.contains("shares a side"))
    );
    level.links.push(link(p(1.0, 1.0), p(9.0, 9.0), 1.0, true));
    assert_eq!(parts(&level), [6.0, 8.0, 12.0, 16.0, 50.0]);
}

#[test]
fn a_door_with_thickness_ends_the_outside_open_or_closed() {
    let walls = [[1.0, 1.0, 2.0, 9.0], [8.0, 1.0, 9.0, 9.0], [2.0, 8.0, 8.0, 9.0], [2.0, 1.0, 6.0, 2.0]];
    for (door, inside) in [(Barrier::ClosedDoor, 36.0), (Barrier::OpenDoor, 38.0)] {
        let mut level = Level { frame: Some(Bounds::of(rectangle([0.0, 0.0, 10.0, 10.0]))), ..room(&walls) };
        level.shapes.push(shape(Some(door), rectangle([6.0, 1.0, 8.0, 2.0])));
        assert_eq!(parts(&level), [inside]);
    }
}
