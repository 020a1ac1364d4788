use levelscope::import::{Imported, check_size, open, open_together};
use levelscope::mesh::Surfaces;
use levelscope::scene::Barrier;

use crate::levels::*;

const ROOM: &str = "POLYGON((0 0,10.5 0,10.5 10,0 10,0 0),(3 3,6 3,6 6,3 6,3 3))";
const SEGMENTS: &str = "M;0,0;10.5,0\nM;10.5,0;10.5,10\nM;10.5,10;0,10\nM;0,10;0,0\n\
    OBStart\nOB;3,3;6,3\nOB;6,3;6,6\nOB;6,6;3,6\nOB;3,6;3,3\nOBEnd\n";

fn read(file: impl AsRef<[u8]>) -> Imported {
    open("level", file.as_ref()).unwrap()
}

fn area(file: impl AsRef<[u8]>) -> f64 {
    Surfaces::new(&read(file).scene.level).unwrap().sight.area()
}

#[track_caller]
fn assert_refused(file: &str, words: &[&str]) {
    let message = open("level", file.as_bytes())
        .and_then(|read| Surfaces::new(&read.scene.level))
        .unwrap_err()
        .to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

fn collection(features: &[(&str, &str, &str)]) -> String {
    let feature = |(properties, kind, coordinates): &(&str, &str, &str)| {
        format!(
            r#"{{"type":"Feature","properties":{{{properties}}},"geometry":{{"type":"{kind}","coordinates":{coordinates}}}}}"#
        )
    };
    format!(
        r#"{{"type":"FeatureCollection","features":[{}]}}"#,
        features.iter().map(feature).collect::<Vec<_>>().join(",")
    )
}

const SQUARE: &str = "[[[0,0],[10,0],[10,10],[0,10],[0,0]]]";
const CRATE: &str = "[[[0,3],[3,3],[3,6],[0,6],[0,3]]]";

#[test]
fn wkt_opens_however_it_was_saved() {
    let utf16: Vec<u8> = format!("\u{feff}{ROOM}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(area(utf16), 96.0);
    for file in [
        format!("\u{feff}{}\r\n", ROOM.to_lowercase()),
        format!("SRID=3857;{ROOM};"),
        format!("# POLYGON((old\nLevel 3 (draft)\n\n{}", ROOM.replace(',', ",\n  ")),
        format!("id,WKT\n#1,\"{ROOM}\"\n"),
        format!("GEOMETRYCOLLECTION({ROOM},POINT(1 1))"),
        "POLYGON Z ((0 0 1,12 0 1,12 8 1,0 8 1,0 0 1))".into(),
        "MULTILINESTRING((0 0,12 0,12 8,0 8,0 0),(6 0,12 0,12 8,6 8,6 0))".into(),
        "POLYGON((0 0,0 8,12 8,12 0))".into(),
        "POLYGON((0 0,6 0,6 8,0 8,0 0))\nPOLYGON((7 0,13 0,13 8,7 8,7 0))".into(),
        "MULTILINESTRING((0 0,10.5 0,10.5 10,0 10,0 0),(3 3,6 3,6 6,3 6,3 3))".into(),
    ] {
        assert_eq!(area(&file), 96.0, "{file}");
    }
}

#[test]
fn an_island_in_a_hole_is_floor_and_a_bow_tie_has_two_wings() {
    assert_eq!(
        area("MULTIPOLYGON(((0 0,9 0,9 9,0 9,0 0),(2 2,7 2,7 7,2 7,2 2)),((3 3,5 3,5 5,3 5,3 3)))"),
        60.0
    );
    assert_eq!(area("POLYGON((0 0,10 10,10 0,0 10,0 0))"), 50.0);
}

#[test]
fn broken_wkt_is_refused_with_its_cause_and_place() {
    assert_refused(" \n", &["level", "empty"]);
    assert_refused("Dear diary", &["WKT, GeoJSON"]);
    assert_refused(&ROOM[..30], &["line 1, column 30", "cut short"]);
    assert_refused("POLYGON((0 0,\n 9 O,9 9,0 0))", &["line 2, column 2", "\"9 O\""]);
    assert_refused("POLYGON((0 0,NaN 0,5 5,0 0))", &["column 14", "NaN"]);
    assert_refused("POLYGON((0 0,10,5 0,5 5,0 0))", &["column 14", "decimal point"]);
    assert_refused("POLYGON((0 0,9 0,9 9,0 0)),(5 1,6 1,6 2,5 1))", &["column 28", "brackets"]);
    assert_refused("POLYGON((0 0,1e300 0,5 5,0 0))", &["polygon 1, point 2", "1e12"]);
    assert_refused("POLYGON((0 0,1 1,2 2,0 0))", &["encloses no area"]);
    assert_refused(&format!("{ROOM}\nLINESTRNG(5 0,5 10)"), &["line 2", "LINESTRNG"]);
    assert_refused("LINESTRING(0 0,1 1)", &["no floor"]);
    assert_refused(&"GEOMETRYCOLLECTION(".repeat(50_000), &["nest"]);
    assert!(check_size(1 << 30).unwrap_err().to_string().contains("limit is 128 MB"));
}

#[test]
fn geojson_kinds_become_barriers_links_and_markers() {
    let Imported { scene, repairs, .. } = read(collection(&[
        ("", "Polygon", SQUARE),
        (r#""Kind":"Water""#, "Polygon", CRATE),
        (r#""type":"glass""#, "LineString", "[[5,0],[5,4]]"),
        (r#""kind":"drop","seconds":"1.5""#, "LineString", "[[1,1],[9,9]]"),
        (r#""kind":"spawn","team":"Red""#, "MultiPoint", "[[1,1],[2,1]]"),
        (r#""kind":"camera","fov":90"#, "Point", "[8,8]"),
        (r#""kind":"start""#, "Point", "[7,7,0]"),
        (r#""name":"<b>Mid</b>""#, "Point", "[5,5]"),
    ]));
    let (level, markers) = (scene.level, scene.markers);
    assert_eq!(
        (level.shapes[1].barrier, level.walls[0].barrier),
        (Some(Barrier::StopsWalking), Barrier::StopsWalking)
    );
    assert_eq!((level.links[0].seconds, level.links[0].one_way), (1.5, true));
    assert_eq!((markers.teams[0].name.as_str(), markers.teams[0].spawns.len()), ("Red", 2));
    assert_eq!((markers.cameras[0].lens.fov, markers.start.unwrap().at), (Some(90.0), p(7.0, 7.0)));
    assert_eq!((markers.marks[0].name.as_str(), repairs.len()), ("<b>Mid</b>", 0));
}

#[test]
fn a_polygon_drawn_inside_another_is_an_obstacle_unless_it_is_marked() {
    let file = collection(&[("", "Polygon", CRATE), ("", "Polygon", SQUARE)]);
    assert_eq!(area(&file), 91.0);
    assert!(read(&file).repairs[0].message.contains("taken as an obstacle"));
    assert_eq!(area(collection(&[(r#""kind":"floor""#, "Polygon", CRATE), ("", "Polygon", SQUARE)])), 100.0);
}

#[test]
fn a_site_traced_in_degrees_is_measured_in_metres() {
    // At 60° north, a thousandth of a degree is 55.80 m eastwards and 111.41 m northwards.
    let site = "[[[10,60],[10.001,60],[10.001,60.001],[10,60.001],[10,60]]]";
    assert_near(area(collection(&[("", "Polygon", site)])), 55.80 * 111.41, 1.0);

    let choices = read(collection(&[("", "Polygon", site)])).scene.source.unwrap().choices;
    let wider = collection(&[("", "Polygon", &site.replace("[10,", "[9.999,"))]);
    let bounds = open_together(&[("wider".into(), wider.into())], &choices).unwrap().scene.level.bounds();
    assert_near(bounds.min.x, -55.80, 0.01);
}

#[test]
fn broken_geojson_is_refused_with_its_cause_and_place() {
    assert_refused("{\n\"type\": \"Polygon\",\n\"coordinates\": [[[0,0],", &["line 3"]);
    assert_refused(
        &collection(&[("", "Polygon", SQUARE), (r#""kind":"lava""#, "Polygon", CRATE)]),
        &["feature 2", "\"lava\""],
    );
    assert_refused(
        &collection(&[(r#""kind":"camera","range":-1"#, "Point", "[1,1]")]),
        &["feature 1", "range"],
    );
    assert_refused(&collection(&[("", "Polygon", "[[[0,0],[1],[1,1],[0,0]]]")]), &["feature 1"]);
    assert_refused(&"[".repeat(100_000), &["GeoJSON"]);
}

#[test]
fn segments_open_however_they_were_saved() {
    let reversed: Vec<&str> = SEGMENTS.lines().rev().collect();
    let numbered: String = SEGMENTS.lines().enumerate().map(|(i, line)| format!("{i};{line}\n")).collect();
    for file in [
        SEGMENTS.into(),
        SEGMENTS.replace(';', ",").replace('\n', ",,\r\n"),
        SEGMENTS.replace([';', ','], "\t").to_lowercase(),
        SEGMENTS.replace([';', ','], "  "),
        SEGMENTS.replace(',', ";").replace('.', ","),
        format!("My level\n\nLabel;From;To\n{}", SEGMENTS.replace('\n', "\r\r")),
        SEGMENTS.replace("OBStart\n", "").replace("OBEnd\n", "M;0,0;10.5,0\n"),
        reversed.join("\n"),
        numbered,
    ] {
        assert_eq!(area(&file), 96.0, "{file}");
    }
}

#[test]
fn a_hairline_gap_between_segments_is_closed_and_a_missing_one_is_refused() {
    let slipped = SEGMENTS.replace("M;0,10;0,0", "M;0,10;0,0.001");
    assert_eq!(area(&slipped), 96.0);
    assert!(read(&slipped).repairs[0].message.contains("gap"));
    assert_refused(&SEGMENTS.replace("OB;6,3;6,6\n", ""), &["not closed", "Line 6", "(6, 3)"]);
    assert_refused(&SEGMENTS.replace("OB;6,3;6,6", "OB;6,3;6"), &["line 7", "four"]);
    assert_refused(&SEGMENTS.replace("OB;6,3;6,6", "XB;6,3;6,6"), &["line 7", "\"XB\""]);
}

#[test]
fn every_sample_opens_whole_and_needs_no_repair() {
    let samples: Vec<_> =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/www/samples")).unwrap().collect();
    assert!(samples.len() >= 3);
    for sample in samples {
        let Imported { scene, repairs, .. } = read(std::fs::read(sample.unwrap().path()).unwrap());
        let surfaces = Surfaces::new(&scene.level).unwrap();
        assert_eq!((repairs, surfaces.repairs), (vec![], vec![]));
        assert_eq!(surfaces.walk.component_areas().len(), scene.level.heights.len().max(1));
        let spawns = scene.markers.teams.iter().flat_map(|team| &team.spawns);
        assert!(
            spawns.chain([&scene.markers.start.unwrap()]).all(|&place| surfaces.walk.locate(place).is_some())
        );
    }
}
