use std::io::Write;

use base64::Engine;
use levelscope::InputError;
use levelscope::geometry::{Bounds, Point};
use levelscope::import::{Imported, open, open_with};
use levelscope::mesh::Surfaces;
use levelscope::scene::{Choices, MarkKind, Role};

/// Tile 1 is plain, 2 collides, 3 says that it does not, 4 is glass, and 5 has a shape at its top left.
const TILES: &str = r#"name="set" tilewidth="10" tileheight="10" tilecount="4000000000">
    <image source="absent.png" width="50" height="10"/>
    <tile id="1"><properties><property name="Collides" type="bool" value="true"/></properties></tile>
    <tile id="2"><properties><property name="collides" type="bool" value="false"/></properties></tile>
    <tile id="3"><properties><property name="solid" value="True"/><property name="isOpaque" value="false"/></properties></tile>
    <tile id="4"><objectgroup><object x="1" y="2" width="2" height="4"/></objectgroup></tile>
    </tileset>"#;
const SQUARE: &str = r#"orientation="orthogonal" tilewidth="10" tileheight="10""#;

fn map_of(grid: &str, body: &str) -> String {
    format!(r#"<map {grid} width="3" height="2"><tileset firstgid="1" {TILES}{body}</map>"#)
}

fn map(body: &str) -> String {
    map_of(SQUARE, body)
}

fn layer(name: &str, tiles: &str) -> String {
    format!(r#"<layer name="{name}" width="3" height="2"><data encoding="csv">{tiles}</data></layer>"#)
}

fn packed(compression: &str, bytes: &[u8]) -> String {
    let data = base64::prelude::BASE64_STANDARD.encode(bytes);
    map(&format!(
        r#"<layer name="L" width="3" height="2"><data encoding="base64" compression="{compression}">{data}</data></layer>"#
    ))
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn read(file: &str) -> Imported {
    open("map", file.as_bytes()).unwrap()
}

fn read_with(file: &str, others: &[(&str, &str)]) -> Result<Imported, InputError> {
    let companions = |path: &str| {
        let found = others.iter().find(|other| other.0 == path);
        found.map(|other| other.1.into()).ok_or_else(|| InputError::missing(path))
    };
    open_with("map", file.as_bytes(), &companions, &Choices::default())
}

/// What can be walked, and what can be seen.
fn areas(read: &Imported) -> (f64, f64) {
    let surfaces = Surfaces::new(&read.scene.level).unwrap();
    (surfaces.walk.area(), surfaces.sight.area())
}

fn area(file: &str) -> f64 {
    areas(&read(file)).0
}

fn obstacle(read: &Imported) -> [f64; 4] {
    let shape = read.scene.level.shapes.iter().find(|shape| shape.barrier.is_some()).unwrap();
    let Bounds { min, max } = Bounds::of(shape.rings.concat());
    [min.x, min.y, max.x, max.y]
}

#[track_caller]
fn assert_refused(file: &str, words: &[&str]) {
    let message = open("map", file.as_bytes()).unwrap_err().to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

#[test]
fn tile_properties_count_by_value() {
    let read = read(&map(&layer("World", "1,2,3,1,1,4")));
    assert_eq!(areas(&read), (400.0, 500.0));
    assert!(read.scene.settings.y_down && read.scene.settings.scale_is_guess);
    assert_eq!(read.scene.settings.metres_per_unit, 0.1);
}

#[test]
fn layer_names_decide_for_plain_tiles() {
    let walls = layer("Walls", "1,0,0,0,0,3");
    assert_eq!(area(&map(&walls)), 500.0);
    assert_eq!(area(&map(&(layer("Ground", "1,1,0,1,1,0") + &walls))), 400.0);
    assert_eq!(area(&map(&(walls + &layer("Above player", "2,2,2,2,2,2")))), 500.0);
}

#[test]
fn the_users_role_for_a_layer_wins() {
    let file = map(&(layer("Ground", "1,1,1,1,1,1") + &layer("Rocks &amp; trees", "0,0,1,0,0,1")));
    let choices = Choices { layers: [("Rocks & trees".into(), Role::Solid)].into(), ..Choices::default() };
    let chosen = open_with("map", file.as_bytes(), &|_| unreachable!(), &choices).unwrap();
    assert_eq!((area(&file), areas(&chosen).0), (600.0, 400.0));
}

#[test]
fn collision_shapes_follow_their_tiles_flips() {
    for (flips, expected) in [
        (0u32, [1.0, 2.0, 3.0, 6.0]),
        (4, [7.0, 2.0, 9.0, 6.0]),
        (2, [1.0, 4.0, 3.0, 8.0]),
        (5, [4.0, 1.0, 8.0, 3.0]),
    ] {
        let read = read(&map(&layer("World", &format!("{},1,1,1,1,1", flips << 29 | 5))));
        assert_eq!((obstacle(&read), areas(&read).0), (expected, 592.0));
    }
}

#[test]
fn tile_objects_stand_on_their_bottom_left_and_scale() {
    let file = map(
        r#"<objectgroup name="Props"><object gid="5" x="5" y="20" width="20" height="20"/></objectgroup>"#,
    );
    assert_eq!(obstacle(&read(&file)), [7.0, 4.0, 11.0, 12.0]);
}

#[test]
fn objects_rotate_and_inherit_from_groups() {
    let file = map(r#"<group name="Collision" offsetx="10"><objectgroup name="A" offsety="1">
        <object x="5" y="2" width="6" height="2" rotation="90"/></objectgroup></group>"#);
    assert_eq!(obstacle(&read(&file)), [13.0, 3.0, 15.0, 9.0]);
    let round = map(
        r#"<objectgroup name="Walls"><object x="2" y="2" width="16" height="10"><ellipse/></object></objectgroup>"#,
    );
    assert!((600.0 - area(&round) - 40.0 * std::f64::consts::PI).abs() < 4.0);
}

#[test]
fn a_navmesh_is_never_an_obstacle() {
    let navmesh = r#"<objectgroup name="NavMesh"><object width="10" height="10"/></objectgroup>"#;
    assert_eq!(area(&map(&(layer("L", "1,1,1,1,1,1") + navmesh))), 600.0);
    assert_eq!(area(&map(navmesh)), 100.0);
}

#[test]
fn spawns_patrols_and_areas_become_markers() {
    let read = read(&map(r#"<objectgroup name="Object group">
        <object name="PlayerStart" x="1" y="2"><point/></object>
        <object name="Red spawn" x="4" y="4" width="2" height="2"/>
        <object name="Guard" x="1" y="1"><polyline points="0,0 9,0"/></object>
        <object name="Throne room" x="10" width="5" height="5"/></objectgroup>"#));
    let markers = &read.scene.markers;
    assert_eq!(markers.start.unwrap().at, Point::new(1.0, 2.0));
    assert_eq!((&*markers.teams[0].name, markers.teams[0].spawns[0].at), ("red", Point::new(5.0, 5.0)));
    let marks: Vec<_> = markers.marks.iter().map(|mark| (&*mark.name, mark.kind)).collect();
    assert_eq!(marks, [("Guard", MarkKind::Patrol), ("Throne room", MarkKind::Area)]);
    assert_eq!(areas(&read).0, 600.0);
}

#[test]
fn negative_chunks_merge_into_one_outline() {
    let chunks = r#"<layer name="L"><data encoding="csv"><chunk x="-2" y="-1" width="2" height="1">1,1</chunk>
        <chunk x="0" y="-1" width="2" height="1">1,0</chunk></data></layer>"#;
    let level = read(&map_of(&format!(r#"{SQUARE} infinite="1""#), chunks)).scene.level;
    assert_eq!(level.bounds(), Bounds { min: Point::new(-20.0, -10.0), max: Point::new(10.0, 0.0) });
    assert_eq!(level.shapes[0].rings.concat().len(), 4);
}

#[test]
fn packed_data_opens_but_not_past_the_layers_size() {
    let bytes = [1u32, 1, 2, 1, 1, 1].map(u32::to_le_bytes).concat();
    let zstd = ruzstd::encoding::compress_to_vec(&bytes[..], ruzstd::encoding::CompressionLevel::Fastest);
    for file in [packed("", &bytes), packed("zlib", &zlib(&bytes)), packed("zstd", &zstd)] {
        assert_eq!(area(&file), 500.0);
    }
    assert_refused(&packed("zlib", &zlib(&vec![0; 1 << 20])), &["layer \"L\"", "6 tiles", "more"]);
}

#[test]
fn json_agrees_with_xml() {
    let file = r#"{"orientation":"orthogonal","width":3,"height":2,"tilewidth":10,"tileheight":10,"infinite":false,
        "tilesets":[{"firstgid":1,"source":"set.tsj"}],"layers":[
        {"type":"tilelayer","name":"L","width":3,"height":2,"data":[1,2,5,1,1,1]},
        {"type":"objectgroup","name":"O","objects":[{"template":"start.tj","x":3,"y":4}]}]}"#;
    let set = r#"{"tilewidth":10,"tileheight":10,"tiles":[
        {"id":1,"properties":[{"name":"walkable","type":"bool","value":false}]},
        {"id":4,"objectgroup":{"objects":[{"x":1,"y":2,"width":2,"height":4}]}}]}"#;
    let start = r#"{"type":"template","object":{"name":"Start","point":true}}"#;
    let json = read_with(file, &[("set.tsj", set), ("start.tj", start)]).unwrap();
    assert_eq!(json.scene.level, read(&map(&layer("L", "1,2,5,1,1,1"))).scene.level);
    assert_eq!(json.scene.markers.start.unwrap().at, Point::new(3.0, 4.0));
}

#[test]
fn companions_are_asked_for_by_their_path_from_the_map() {
    let file = map(r#"<objectgroup><object template="parts/rock.tx" x="0" y="10"/></objectgroup>"#);
    let rock = (
        "parts/rock.tx",
        r#"<template><tileset firstgid="1" source="R&amp;D.tsx"/><object gid="2"/></template>"#,
    );
    let error = read_with(&file, &[rock]).unwrap_err();
    assert!(error.remedy().is_some() && error.to_string().contains("parts/R&D.tsx"), "{error}");
    let read = read_with(&file, &[rock, ("parts/R&D.tsx", &format!("<tileset {TILES}"))]).unwrap();
    assert_eq!(areas(&read).0, 500.0);
}

#[test]
fn a_template_that_uses_itself_is_refused() {
    let file = map(r#"<objectgroup><object template="a.tx"/></objectgroup>"#);
    let error =
        read_with(&file, &[("a.tx", r#"<template><object template="a.tx"/></template>"#)]).unwrap_err();
    assert!(error.remedy().is_none() && error.to_string().contains("a.tx"), "{error}");
}

#[test]
fn other_orientations_have_their_true_cells() {
    let tiles = layer("Ground", "1,1,2,1,1,1");
    assert_eq!(area(&map_of(r#"orientation="isometric" tilewidth="20" tileheight="10""#, &tiles)), 500.0);
    for (axis, index) in [("x", "odd"), ("x", "even"), ("y", "odd"), ("y", "even")] {
        for (orientation, cell) in [("hexagonal", 70.0), ("staggered", 50.0)] {
            let grid = format!(
                r#"orientation="{orientation}" tilewidth="10" tileheight="10" hexsidelength="4" staggeraxis="{axis}" staggerindex="{index}""#
            );
            assert_eq!(area(&map_of(&grid, &tiles)), 5.0 * cell, "{grid}");
        }
    }
}

#[test]
fn damaged_layers_are_refused_by_name() {
    assert_refused(&map(&layer("Short", "1,1")), &["Short", "6 tiles", "has 2"]);
    assert_refused(&map(&layer("Words", "1,x,1,1,1,1")), &["Words", "\"x\""]);
    assert_refused(
        &map(r#"<layer name="Huge" width="99999" height="99999"><data/></layer>"#),
        &["Huge", "limit"],
    );
}
