use levelscope::api::Engine;
use levelscope::geometry::Bounds;
use levelscope::import::open;
use levelscope::scene::{Barrier, Figure, Form, Mark, MarkKind, Part, Scene, Sketch, Wall, file};
use serde_json::Value;

use crate::levels::*;

fn stored(version: u64) -> String {
    std::fs::read_to_string(format!("{}/tests/scenes/v{version}.levelscope.json", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

#[test]
fn a_file_of_every_version_opens_whole() {
    for version in 1..=file::VERSION {
        let scene = open("old.json", stored(version).as_bytes()).unwrap().scene;
        let engine = Engine::new(&scene.level, &scene.settings).unwrap();
        assert_near(engine.surfaces().sight.area(), 115.0, 1e-12);
        assert_eq!(
            (engine.surfaces().links.len(), scene.markers.marks.len(), scene.settings.speed),
            (1, 4, 4.25)
        );
    }
    let json = |text: &str| serde_json::from_str::<Value>(text).unwrap();
    for text in (1..=file::VERSION).map(stored) {
        assert_eq!(json(&file::write(file::read(&text).unwrap())), json(&text));
    }
}

#[test]
fn every_coordinate_survives_to_the_bit() {
    for case in cases(30) {
        let scene = Scene { name: "\"a\", 1.0\n".into(), level: case.level(), ..Scene::default() };
        assert_eq!(file::read(&file::write(scene.clone())), Ok(scene));
    }
}

#[test]
fn moving_one_corner_of_a_long_outline_changes_one_line() {
    let mut scene = Scene::default();
    scene.level.shapes.push(shape(None, (0..40).map(|i| p(f64::from(i), f64::from(i * i))).collect()));
    let before = file::write(scene.clone());
    scene.level.shapes[0].rings[0][7].x = 7.5;
    let after = file::write(scene);
    assert_eq!(
        before
            .lines()
            .zip(after.lines())
            .filter(|(a, b)| a != b)
            .map(|pair| pair.1.trim())
            .collect::<Vec<_>>(),
        ["[7.5, 49],"]
    );
}

#[test]
fn a_scene_is_never_half_read() {
    for (from, to, words) in [
        ("\"version\": 1,", "\"version\": 99, \"novelty\": 1,", "version 99 scene"),
        ("\"one_way\"", "\"oneway\"", "unknown field `oneway`"),
        ("\"speed\": 4.25", "\"speed\": 0", "speed"),
        ("data:image/gif;base64,", "https://example.invalid/", "held in the scene itself"),
    ] {
        let message =
            open("new.levelscope.json", stored(1).replace(from, to).as_bytes()).unwrap_err().to_string();
        assert!(message.starts_with("new.levelscope.json") && message.contains(words), "{message}");
    }
}

#[test]
fn a_revision_keeps_the_users_work_and_follows_the_file_elsewhere() {
    let revision = |width: f64, x: f64| {
        let point = |name: &str| {
            format!(
                r#"{{"type":"Feature","properties":{{"name":"{name}"}},"geometry":{{"type":"Point","coordinates":[{x},1]}}}}"#
            )
        };
        let floor = format!(
            r#"{{"type":"Feature","properties":{{}},"geometry":{{"type":"Polygon","coordinates":[[[0,0],[{width},0],[{width},9],[0,9],[0,0]]]}}}}"#
        );
        let text = format!(
            r#"{{"type":"FeatureCollection","features":[{floor},{},{},{}]}}"#,
            point("kept"),
            point("moved"),
            point("deleted")
        );
        open("dock.geojson", text.as_bytes()).unwrap().scene
    };
    let mut own = revision(10.0, 1.0);
    (own.name, own.settings.speed) = ("Dockside".into(), 3.0);
    own.markers.marks.pop();
    own.markers.marks[1].points = vec![p(4.0, 4.0)];
    own.markers.marks.push(Mark {
        z: None,
        name: "mine".into(),
        kind: MarkKind::Group,
        floor: 0,
        points: vec![p(9.0, 4.0)],
    });
    own.markers.start = Some(p(8.0, 8.0).into());
    own.level.walls.push(Wall { drawn: true, ..wall(Barrier::Solid, [1.0, 3.0, 2.0, 3.0]) });

    let new = own.revised(revision(6.0, 2.0));
    let marks: Vec<_> = new.markers.marks.iter().map(|mark| (mark.name.as_str(), mark.points[0].x)).collect();
    assert_eq!(marks, [("kept", 2.0), ("moved", 4.0), ("mine", 9.0)]);
    assert_eq!((new.name.as_str(), new.settings.speed, new.level.walls.len()), ("Dockside", 3.0, 1));
    let astray = Engine::new(&new.level, &new.settings).unwrap().astray(&new.markers);
    assert_eq!(astray.iter().map(|found| found.at.unwrap()).collect::<Vec<_>>(), [p(8.0, 8.0), p(9.0, 4.0)]);
}

#[test]
fn the_editor_picks_corners_then_sides_then_the_smallest_shape_and_snaps_likewise() {
    let closed = |corners| Figure { rings: vec![rectangle(corners)], form: Form::Closed };
    let sketch = Sketch(vec![closed([2.25, 2.25, 4.25, 4.25]), closed([0.0, 0.0, 10.0, 10.0])]);
    let pick = |x, y| sketch.pick(p(x, y), 0.2, &[]).map(|hit| (hit.figure, hit.part, hit.index));
    assert_eq!(pick(4.2, 2.4), Some((0, Part::Corner, 1)));
    assert_eq!(pick(4.2, 3.0), Some((0, Part::Side, 1)));
    assert_eq!(
        [pick(3.0, 3.0), pick(7.0, 3.0), pick(11.0, 3.0)],
        [Some((0, Part::Inside, 0)), Some((1, Part::Inside, 0)), None]
    );
    assert_eq!(sketch.within(Bounds::of([p(1.0, 1.0), p(5.0, 5.0)])), [0]);

    let snap = |x, y, skipped: &[usize]| sketch.snap(p(x, y), 0.2, Some(0.1), skipped);
    assert_eq!(
        [snap(4.2, 2.4, &[]), snap(4.2, 3.27, &[]), snap(4.21, 0.31, &[0])],
        [p(4.25, 2.25), p(4.25, 3.3), p(4.2, 0.3)]
    );
}

#[test]
fn a_deleted_marker_stays_deleted_among_others_of_its_name() {
    let mut imported = Scene::default();
    imported.markers.marks = [1.0, 2.0]
        .map(|x| Mark {
            name: "Chest".into(),
            kind: MarkKind::Label,
            floor: 0,
            z: None,
            points: vec![p(x, 0.0)],
        })
        .into();
    imported.source =
        Some(levelscope::scene::Source { markers: imported.markers.clone(), ..Default::default() });
    let mut own = imported.clone();
    own.markers.marks.remove(0);
    assert_eq!(own.revised(imported).markers, own.markers);
}
