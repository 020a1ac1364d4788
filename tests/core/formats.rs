//! Pictures, ROS maps, Moving AI grids, Polyanya meshes and Universal VTT.

use std::io::Cursor;

use image::{ImageFormat, Rgba, RgbaImage};
use levelscope::import::{open, open_together};
use levelscope::mesh::Surfaces;
use levelscope::scene::{Barrier, Choices, Role};
use rand::RngExt;

use crate::levels::*;

const WHITE: [u8; 4] = [255; 4];
const BLACK: [u8; 4] = [0, 0, 0, 255];

fn picture(format: ImageFormat, paint: impl Fn(f64, f64) -> [u8; 4]) -> Vec<u8> {
    let pixels = image::DynamicImage::from(RgbaImage::from_fn(200, 100, |x, y| {
        Rgba(paint(f64::from(x) + 0.5, f64::from(y) + 0.5))
    }));
    let mut bytes = Cursor::new(Vec::new());
    if format == ImageFormat::Jpeg {
        pixels.into_rgb8().write_to(&mut bytes, format)
    } else {
        pixels.write_to(&mut bytes, format)
    }
    .unwrap();
    bytes.into_inner()
}

fn surfaces(bytes: impl Into<Vec<u8>>, choices: Choices) -> Surfaces {
    Surfaces::new(&open_together(&[("level".into(), bytes.into())], &choices).unwrap().scene.level).unwrap()
}

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, words: &str) {
    let message = open("level", bytes.as_ref()).unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn a_slanted_outline_keeps_its_area_and_loses_its_staircase() {
    let diamond = |x: f64, y: f64| (x - 100.0).abs() / 90.0 + (y - 50.0).abs() / 40.0 < 1.0;
    for format in [ImageFormat::Png, ImageFormat::Jpeg] {
        let bytes = picture(format, |x, y| if diamond(x, y) { WHITE } else { BLACK });
        let mesh = surfaces(bytes.clone(), Choices::default()).sight;
        assert_near(mesh.area(), 7200.0, 80.0);
        assert!(mesh.vertex_count() <= 16, "{} corners", mesh.vertex_count());
        assert!(
            surfaces(bytes, Choices { tolerance: Some(0.0), ..Choices::default() }).sight.vertex_count()
                > 250
        );
    }
}

#[test]
fn a_wall_one_pixel_thick_stays_shut_at_any_angle() {
    for slope in [0.0, 0.13, 0.3, 0.5, 0.8, 1.0] {
        let bytes =
            picture(
                ImageFormat::Png,
                |x, y| if x.floor() == (60.0 + slope * y).floor() { BLACK } else { WHITE },
            );
        assert_eq!(surfaces(bytes, Choices::default()).walk.component_areas().len(), 2, "slope {slope}");
    }
}

#[test]
fn threshold_invert_alpha_and_a_picked_colour_choose_the_floor() {
    let bands = picture(ImageFormat::Png, |x, _| {
        [[200, 0, 0, 255], [0, 200, 0, 255], [120, 120, 120, 255], WHITE][(x as usize / 20).min(3)]
    });
    let area = |choices| surfaces(bands.clone(), choices).sight.area();
    assert_eq!(area(Choices::default()), 14_000.0);
    assert_eq!(area(Choices { threshold: Some(0.3), ..Choices::default() }), 18_000.0);
    assert_eq!(area(Choices { invert: Some(true), ..Choices::default() }), 6_000.0);
    assert_eq!(area(Choices { colour_at: Some(p(25.0, 5.0)), ..Choices::default() }), 2_000.0);

    let cut_out =
        |shade| picture(ImageFormat::Png, move |x, _| [shade, shade, shade, if x < 50.0 { 255 } else { 0 }]);
    assert_eq!(surfaces(cut_out(110), Choices::default()).sight.area(), 5_000.0);
    assert_eq!(surfaces(cut_out(0), Choices::default()).sight.area(), 15_000.0);
    assert_eq!(
        surfaces(cut_out(0), Choices { alpha: Some(true), ..Choices::default() }).sight.area(),
        5_000.0
    );
}

#[test]
fn the_white_margin_round_a_plan_is_not_floor() {
    let inside = |x: f64, y: f64, inset: f64| {
        (inset..200.0 - inset).contains(&x) && (inset..100.0 - inset).contains(&y)
    };
    let plan =
        picture(
            ImageFormat::Png,
            |x, y| if inside(x, y, 10.0) && !inside(x, y, 15.0) { BLACK } else { WHITE },
        );
    assert_eq!(surfaces(plan, Choices::default()).sight.area(), 170.0 * 70.0);
}

#[test]
fn a_ros_map_is_placed_in_metres_and_asks_for_its_picture_by_name() {
    let pgm = ("Depot.PGM".to_owned(), b"P2\n# by hand\n3 2 255\n254 205 0\n254 254 0\n".to_vec());
    let yaml = |rest: &str| {
        (
            "d.yaml".to_owned(),
            format!("image: maps/depot.pgm\nresolution: 0.5\norigin: [-1, 2.0, 0]\n{rest}").into_bytes(),
        )
    };
    let floor = |rest| {
        let choices = Choices { tolerance: Some(0.0), ..Choices::default() };
        Surfaces::new(&open_together(&[pgm.clone(), yaml(rest)], &choices).unwrap().scene.level)
            .unwrap()
            .sight
    };
    let mesh = floor("negate: 0\nfree_thresh: 0.196");
    assert_eq!((mesh.area(), mesh.bounds().min, mesh.bounds().max), (0.75, p(-1.0, 2.0), p(0.0, 3.0)));
    assert!(mesh.locate(p(-0.25, 2.25).into()).is_some() && mesh.locate(p(-0.25, 2.75).into()).is_none());
    assert_eq!(
        [floor("free_thresh: 0.25").area(), floor("negate: true\nfree_thresh: 0.25").area()],
        [1.0, 0.5]
    );
    let error = open_together(&[yaml("free_thresh: 0.2")], &Choices::default()).unwrap_err();
    assert!(error.remedy().is_some() && error.to_string().contains("depot.pgm"));
}

#[test]
fn a_grid_has_exactly_its_passable_cells() {
    for mut case in cases(60) {
        let rows: Vec<String> = (0..7)
            .map(|_| (0..9).map(|_| ['.', '.', 'S', 'W', '@', 'T'][case.random.random_range(0..6)]).collect())
            .collect();
        let Surfaces { sight, walk, .. } = surfaces(
            format!("type octile\r\nheight 7\r\nwidth 9\r\nmap\r\n{}\r\n", rows.join("\r\n")),
            Choices::default(),
        );
        for (y, x, cell) in
            rows.iter().enumerate().flat_map(|(y, row)| row.char_indices().map(move |(x, cell)| (y, x, cell)))
        {
            let middle = p(x as f64 + 0.5, y as f64 + 0.5).into();
            assert_eq!(
                (walk.locate(middle).is_some(), sight.locate(middle).is_some()),
                (".S".contains(cell), ".SW".contains(cell))
            );
        }
    }
    let layers = [("trees".to_owned(), Role::StopsSight)].into();
    let wood = surfaces("type octile\rheight 1\rwidth 3\rmap\r.T.", Choices { layers, ..Choices::default() });
    assert_eq!((wood.walk.component_areas(), wood.sight.component_areas().len()), (&[3.0][..], 3));
}

#[test]
fn both_versions_of_a_polyanya_mesh_open() {
    let second = "mesh\n2\n4 2\n0 0 3 -1 0 1\n4 0 2 -1 0\n4 3 3 -1 1 0\n0 3 2 -1 1\n3 0 1 2 1 -1 -1\n3 0 2 3 -1 0 -1\n";
    let third = |flag: u8, sign: &str| {
        format!("mesh\n3\n4 2\n0 0\n4 0\n4 3\n0 3\n1 3 1 2 3 {sign}2 0 0\n{flag} 3 1 3 4 0 {sign}1 0\n")
    };
    let areas = |text: &str| surfaces(text, Choices::default()).walk.component_areas().to_vec();
    assert_eq!(
        [second, &third(1, ""), &third(0, "-"), &third(1, "-")].map(areas),
        [vec![12.0], vec![12.0], vec![6.0], vec![6.0, 6.0]]
    );
    assert_refused(&second[..60], "cut short");
    assert_refused(second.replace("3 0 2 3", "3 0 2 9"), "line 9");
}

#[test]
fn a_cropped_vtt_map_keeps_its_origin_walls_and_doors_without_its_picture() {
    let text = r#"{"format":0.3,"resolution":{"map_origin":{"x":2,"y":10},"map_size":{"x":6,"y":4}},
        "line_of_sight":[[{"x":4,"y":0},{"x":4,"y":12.999}],[{"x":50,"y":0},{"x":50,"y":9}]],
        "portals":[{"bounds":[{"x":4,"y":13},{"x":4,"y":14}],"closed":true}],"image":"not a picture"}"#;
    let imported = open("map.json", text.as_bytes()).unwrap();
    let mut areas = Surfaces::new(&imported.scene.level).unwrap().walk.component_areas().to_vec();
    areas.sort_by(f64::total_cmp);
    assert_eq!((areas, imported.scene.level.walls[1].barrier), (vec![8.0, 16.0], Barrier::ClosedDoor));
    assert_eq!(
        (imported.scene.picture, imported.repairs.len(), imported.scene.settings.scale_is_guess),
        (None, 2, false)
    );
}

#[test]
fn vast_and_damaged_files_are_refused_by_cause() {
    assert_refused(b"P5\n1000000 1000000\n255\n\0\0", "limit");
    assert_refused("type octile\nheight 1000000000\nwidth 1000000000\nmap\n..\n", "limit");
    assert_refused("type octile\nheight 2\nwidth 2\nmap\n..\n.x\n", "line 6, column 2");
    assert_refused("type octile\nheight 3\nwidth 2\nmap\n..\n", "cut short");
    assert_refused(&picture(ImageFormat::Png, |_, _| WHITE)[..90], "damaged");
    assert_refused(r#"{"name":"package"}"#, "not GeoJSON, Tiled");
    let level = |name: &str| (name.to_owned(), b"POLYGON((0 0,1 0,1 1,0 0))".to_vec());
    assert!(
        open_together(&[level("a"), level("b")], &Choices::default())
            .unwrap_err()
            .to_string()
            .contains("both levels")
    );
}

#[test]
fn tags_in_comments_neither_nest_nor_name_the_format() {
    let comment = format!("<!-- <map> {} -->", "<g>".repeat(300));
    let svg = format!(
        r#"{comment}<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 20 20"><path d="M1 1h8v5H1z"/></svg>"#
    );
    assert_eq!(surfaces(svg, Choices::default()).sight.area(), 40.0);
}
