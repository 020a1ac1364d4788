use std::io::Write;

use base64::Engine as _;
use levelscope::api::{Engine, link_within};
use levelscope::scene::{Camera, Picture, Scene, ToolOption, Viewing, file, link};
use rand::RngExt;

use crate::levels::{cases, p, room};

const SAMPLES: [&str; 3] = [
    include_str!("../../www/samples/barrow.levelscope.json"),
    include_str!("../../www/samples/foundry.levelscope.json"),
    include_str!("../../www/samples/manor.levelscope.json"),
];

fn fragment(scene: &Scene) -> String {
    link::write(scene).unwrap().fragment
}

fn refusal(text: &str) -> String {
    link::read(text).unwrap_err().to_string()
}

/// A link with a right checksum round any bytes.
fn sealed(packed: &[u8]) -> String {
    let mut deflater = flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::fast());
    deflater.write_all(packed).unwrap();
    let text =
        format!("v1.{}", base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(deflater.finish().unwrap()));
    let mut crc = flate2::Crc::new();
    crc.update(text.as_bytes());
    format!("{text}{:08x}", crc.sum())
}

#[test]
fn every_number_comes_back_to_the_bit() {
    for mut case in cases(100) {
        let mut scene = Scene { name: "Żółć <b> 🎯".into(), level: case.level(), ..Scene::default() };
        let awkward =
            [-0.0, 0.0, 0.1, 1e12, -1e-300, 5e-324, 0.1f32.into(), 564.09448, 64.094482, 1e7, 3e9, 1.0 / 3.0];
        let mut number = || awkward[case.random.random_range(0..awkward.len())];
        scene.markers.cameras =
            (0..30).map(|_| Camera::from(levelscope::scene::Place::from(p(number(), number())))).collect();
        scene.level.heights = vec![number(), number()];
        let options =
            [("band".into(), ToolOption::Number(number())), ("on".into(), ToolOption::Switch(true))];
        scene.view =
            Some(Viewing { time: Some(number()), options: Some(options.into()), ..Viewing::default() });
        // Debug tells -0 from 0.
        assert_eq!(format!("{:?}", link::read(&fragment(&scene)).unwrap()), format!("{scene:?}"));
    }
}

#[test]
fn a_sample_with_every_marker_moved_stays_short() {
    for text in SAMPLES {
        let mut scene = file::read(text).unwrap();
        assert!(fragment(&scene).len() < 30);
        let markers = &mut scene.markers;
        let spawns = markers.teams.iter_mut().flat_map(|team| &mut team.spawns);
        let places = markers
            .cameras
            .iter_mut()
            .map(|camera| &mut camera.place)
            .chain(spawns)
            .chain(&mut markers.start);
        (1..)
            .zip(places)
            .for_each(|(i, place)| place.at = place.at + p(f64::from(i).sin(), f64::from(i).cos()));
        assert!(fragment(&scene).len() < 300, "{}", fragment(&scene).len());
        assert_eq!(link::read(&fragment(&scene)).unwrap(), scene);
    }
}

/// Links are patches on the samples. If this fails, copy the old sample to `src/scene/link` as its base.
#[test]
fn released_links_open_as_they_did() {
    let sums = SAMPLES.map(|text| {
        let mut crc = flate2::Crc::new();
        crc.update(serde_json::from_str::<serde_json::Value>(text).unwrap().to_string().as_bytes());
        crc.sum()
    });
    assert_eq!(sums, [3_918_851_787, 4_106_864_217, 2_803_263_371]);
    let scenes = [include_str!("../scenes/v1.levelscope.json")].into_iter().chain(SAMPLES);
    let links: Vec<_> = include_str!("../scenes/links.txt").lines().collect();
    assert_eq!(links.len(), 4);
    for (link, text) in links.into_iter().zip(scenes) {
        let opened = levelscope::import::open("link.txt", link.as_bytes()).unwrap().scene;
        assert_eq!(opened, Scene { picture: None, ..file::read(text).unwrap() });
    }
}

#[test]
fn any_cut_or_changed_character_is_refused() {
    let whole = fragment(&Scene { level: room(&[[1.0, 1.0, 2.5, 3.0]]), ..Scene::default() });
    for end in 0..whole.len() {
        assert!(refusal(&format!("#{}", &whole[..end])).contains("cut short or damaged"));
        let mut changed = whole.clone();
        changed.replace_range(end..=end, if &whole[end..=end] == "A" { "B" } else { "A" });
        assert!(refusal(&format!("#{changed}")).contains("cut short or damaged"));
    }
    assert!(refusal(&whole.replace("v1.", "v2.")).contains("version 2 link"));
    assert!(refusal("https://example.org/#src=a.json").contains("Download"));
    assert!(refusal("https://example.org/").contains("no part after a #"));
}

#[test]
fn a_link_opens_as_mail_and_chat_leave_it() {
    let scene = Scene { level: room(&[]), ..Scene::default() };
    let whole = fragment(&scene);
    let (head, tail) = whole.split_at(30);
    for text in
        [format!("https://a.org/b/#{whole})."), format!(" https://a.org/#{head}\r\n{tail}\n"), whole.clone()]
    {
        assert_eq!(levelscope::import::open("link.txt", text.as_bytes()).unwrap().scene, scene);
    }
}

#[test]
fn what_a_link_unpacks_to_is_capped_and_checked() {
    assert!(refusal(&sealed(&vec![0; link::MOST_BYTES + 1])).contains("the limit"));
    let nested = [vec![0, 0xd0, 0x0f], [8, 1].repeat(1000), vec![0; 3]].concat();
    assert!(refusal(&sealed(&nested)).contains("holds no scene"));
    assert!(refusal(&sealed(&[200, 1, 0, 0, 0, 0])).contains("newer"));
    for mut case in cases(200) {
        let mut stream = |most| {
            [vec![20], (0..20).map(|_| case.random.random_range(0..most)).collect::<Vec<u8>>()].concat()
        };
        let packed = [vec![2], stream(11), stream(28), stream(255), stream(128)].concat();
        // Only a first tag of "same as the sample" makes a scene of noise.
        assert_eq!(link::read(&sealed(&packed)).is_ok(), packed[2] == 0);
    }
}

#[test]
fn a_rounded_link_says_how_far_points_moved_and_what_is_left_out() {
    let case = cases(4).nth(3).unwrap();
    let picture = Picture { corners: [p(0.0, 0.0); 3], data: "data:image/png;base64,".into() };
    let scene = Scene { level: case.level(), picture: Some(picture), ..Scene::default() };
    let exact = link_within(&scene, usize::MAX).unwrap();
    assert_eq!((exact.moved, &exact.left_out[..]), (0.0, &["the background picture".to_owned()][..]));

    let rounded = link_within(&scene, exact.fragment.len() * 2 / 3).unwrap();
    assert!(rounded.fragment.len() <= exact.fragment.len() * 2 / 3);
    let points =
        |scene: &Scene| scene.level.shapes.iter().flat_map(|shape| shape.rings.concat()).collect::<Vec<_>>();
    let moves = points(&scene)
        .into_iter()
        .zip(points(&link::read(&rounded.fragment).unwrap()))
        .map(|(a, b)| a.distance(b));
    assert_eq!(moves.fold(0.0, f64::max), rounded.moved);
    let coarsest = link_within(&scene, 1).unwrap().moved;
    assert!(
        0.0 < rounded.moved
            && rounded.moved <= coarsest
            && coarsest < scene.level.bounds().diagonal() / 1000.0
    );
}

#[test]
fn rounding_leaves_markers_on_the_floor() {
    for case in cases(40) {
        let (mut scene, mesh) = (Scene { level: case.level(), ..Scene::default() }, case.surfaces().sight);
        let walls = mesh.edges().filter(|&edge| mesh.is_wall(edge));
        let middles = walls
            .map(|wall| mesh.spot_in(wall.triangle(), mesh.ends(wall)[0].towards(mesh.ends(wall)[1], 0.37)));
        scene.markers.cameras = middles.map(|spot| mesh.place(spot).into()).collect();
        let rounded = link::read(&link_within(&scene, 1).unwrap().fragment).unwrap();
        let engine = Engine::new(&rounded.level, &rounded.settings).unwrap();
        assert_eq!(engine.astray(&rounded.markers), []);
    }
}
