use base64::Engine;
use levelscope::InputError;
use levelscope::geometry::Point;
use levelscope::import::{Imported, open, open_together, open_with};
use levelscope::mesh::Surfaces;
use levelscope::scene::{Barrier, Choices, MarkKind, Role};

const FLOOR: &str = "<rect x='10' y='10' width='80' height='50' fill='#eee'/>";
const PILLAR: &str = "<rect x='20' y='20' width='10' height='10'/>";
/// The walls of a room of 80 by 50, as separate lines, with a doorway from x = 40 to 50.
const PLAN: &str = "<path fill='none' stroke='black' d='M40 10H10V60 M10 60H90V10H50'/>\
    <path fill='none' stroke='black' d='M40 10V20 M40 20A10 10 0 0 0 50 10'/>";

fn svg(body: &str) -> String {
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' xmlns:xlink='http://www.w3.org/1999/xlink' \
         xmlns:inkscape='http://www.inkscape.org/namespaces/inkscape' \
         width='210mm' height='297mm' viewBox='0 0 100 100'>{body}</svg>"
    )
}

fn read(body: &str) -> Imported {
    read_with(body, &Choices::default())
}

fn read_with(body: &str, choices: &Choices) -> Imported {
    open_with("level.svg", svg(body).as_bytes(), &|path| Err(InputError::missing(path)), choices).unwrap()
}

fn area(imported: &Imported) -> f64 {
    Surfaces::new(&imported.scene.level).unwrap().sight.area()
}

#[track_caller]
fn assert_area(body: &str, expected: f64) {
    let area = area(&read(body));
    assert!((area - expected).abs() < 0.01, "{area}, not {expected}");
}

fn layers(imported: &Imported) -> Vec<(&str, Role)> {
    imported.layers.iter().map(|layer| (layer.name.as_str(), layer.role)).collect()
}

fn notes(imported: &Imported) -> String {
    imported.repairs.iter().map(|repair| format!("{}\n", repair.message)).collect()
}

#[test]
fn coordinates_are_those_of_the_view_box() {
    let file = svg(FLOOR).replace("0 0 100 100", "-50 5 400 100");
    let scene = open("level.svg", file.as_bytes()).unwrap().scene;
    let bounds = scene.level.bounds();
    assert_eq!((bounds.min, bounds.max), (Point::new(10.0, 10.0), Point::new(90.0, 60.0)));
    assert!(scene.settings.y_down);
}

#[test]
fn transforms_and_copies_are_applied() {
    let copies = "<use href='#p'/><use xlink:href='#p' x='30'/>";
    let body =
        format!("<defs><g id='p'>{PILLAR}</g></defs><g transform='rotate(30) scale(2)'>{FLOOR}{copies}</g>");
    assert_area(&body, 4.0 * 3800.0);
}

#[test]
fn a_lone_black_path_is_floor_by_its_fill_rule() {
    let path = |rule| format!("<path fill-rule='{rule}' d='M0 0H50V50H0Z M2 2H48V48H2Z'/>");
    assert_area(&path("evenodd"), 2500.0 - 46.0 * 46.0);
    assert_area(&path("nonzero"), 2500.0);
}

#[test]
fn curves_stay_within_the_tolerance() {
    let error = |tolerance| {
        let disc =
            read_with("<circle r='4' transform='scale(10)'/>", &Choices { tolerance, ..Choices::default() });
        (area(&disc) / (1600.0 * std::f64::consts::PI) - 1.0).abs()
    };
    assert!(error(None) < 3e-3 && error(Some(0.001)) < 4e-4 && error(Some(1.0)) > 1e-2);
}

#[test]
fn titled_paths_are_obstacles_filled_or_not() {
    for paint in ["fill='none' stroke='black'", "fill='white'", ""] {
        let paths = "<path d='M10 10H90V60H10Z'/><path d='M20 20h10v10h-10z'><title>o1</title></path>";
        assert_area(&format!("<g {paint}><title>Layer 1</title>{paths}</g>"), 3900.0);
    }
}

#[test]
fn light_rooms_on_a_dark_page_are_floor() {
    assert_area(&format!("<rect width='100' height='100' fill='#222'/>{FLOOR}{PILLAR}"), 3900.0);
}

#[test]
fn a_white_frame_is_floor_between_dark_walls() {
    let page = "<rect width='100' height='100' fill='white'/>";
    assert_area(&format!("{page}{PILLAR}"), 9900.0);
    let walls = "<path fill-rule='evenodd' d='M5 5H95V95H5Z M10 10H90V90H10Z'/>";
    assert_area(&format!("{page}{walls}{PILLAR}"), 6300.0);
}

#[test]
fn rooms_in_many_colours_are_all_floor() {
    let room =
        |(i, colour)| format!("<rect x='{}' y='10' width='20' height='50' fill='{colour}'/>", 10 + 20 * i);
    let rooms: String = ["red", "blue", "gold", "green"].into_iter().enumerate().map(room).collect();
    for under in ["", FLOOR, "<rect width='100' height='100' fill='white'/>"] {
        assert_area(&format!("{under}{rooms}{PILLAR}"), 3900.0);
    }
}

#[test]
fn floor_painted_over_an_obstacle_opens_it() {
    let wall =
        "<rect x='50' y='10' width='4' height='50'/><rect x='48' y='30' width='8' height='10' fill='#eee'/>";
    assert_area(&format!("{FLOOR}{wall}"), 4000.0 - 160.0);
}

#[test]
fn a_line_plan_loses_its_grid_door_swings_and_scale_bar() {
    let plan = read(&format!(
        "{PLAN}<path stroke='yellow' d='M0 30H100'/><rect x='20' y='80' width='30' height='2'/>"
    ));
    assert!((area(&plan) - 4000.0).abs() < 0.1, "{}", area(&plan));
    for ignored in ["pale lines", "door swings", "marks off the plan"] {
        assert!(layers(&plan).contains(&(ignored, Role::Ignore)), "{:?}", layers(&plan));
    }
    assert_eq!(plan.scene.level.walls.iter().filter(|wall| wall.barrier == Barrier::OpenDoor).count(), 1);
}

#[test]
fn a_rounded_corner_is_a_wall() {
    let plan = read("<path fill='none' stroke='black' d='M20 10H90V60H10V20 M10 20A10 10 0 0 1 20 10'/>");
    assert_eq!(layers(&plan), [("black lines", Role::Solid)]);
}

#[test]
fn only_the_ground_storey_of_a_stack_is_read() {
    assert_area(&format!("<g id='Floor_2'>{FLOOR}{PILLAR}</g><g id='ground_floor'>{FLOOR}</g>"), 4000.0);
}

#[test]
fn layers_are_named_by_group_and_paint_and_take_the_users_role() {
    let body = format!("<g inkscape:label='Ground' id='g1'><g id='g123'>{FLOOR}{PILLAR}</g></g>");
    let expected = [("Ground / white shapes", Role::Floor), ("Ground / black shapes", Role::Solid)];
    assert_eq!(layers(&read(&body)), expected);
    let layers = [("Ground / black shapes".into(), Role::Ignore)].into();
    assert_eq!(area(&read_with(&body, &Choices { layers, ..Choices::default() })), 4000.0);
}

#[test]
fn many_named_groups_give_few_layers() {
    let groups: String = (0..500).map(|i| format!("<g id='crate{i}'>{PILLAR}</g>")).collect();
    assert!(read(&format!("{FLOOR}{groups}")).layers.len() < 40);
}

#[test]
fn names_make_markers() {
    let imported = read(&format!(
        "{FLOOR}<circle id='Red_x20_spawn' cx='15' cy='15' r='2'/>\
         <g data-name='Patrols'><path stroke='red' fill='none' d='M20 20H80V50'/></g>\
         <rect inkscape:label='Bomb area' x='40' y='30' width='9' height='9'/>"
    ));
    assert_eq!(area(&imported), 4000.0);
    let markers = imported.scene.markers;
    assert_eq!(markers.teams[0].name, "Red");
    assert!(markers.teams[0].spawns[0].at.distance(Point::new(15.0, 15.0)) < 0.5);
    let marks: Vec<_> = markers.marks.iter().map(|mark| (mark.name.as_str(), mark.kind)).collect();
    assert_eq!(marks, [("Patrols", MarkKind::Patrol), ("Bomb area", MarkKind::Area)]);
}

#[test]
fn what_is_left_out_is_counted() {
    let imported = read(&format!(
        "<style>.off{{display:none}}</style><clipPath id='c'>{PILLAR}</clipPath><mask id='m'>{PILLAR}</mask>\
         <g clip-path='url(#c)' mask='url(#m)'>{FLOOR}</g><g class='off'>{PILLAR}{PILLAR}</g><text>Hall</text>"
    ));
    assert_eq!(area(&imported), 4000.0);
    for note in ["1 piece(s) of text", "2 shape(s) are hidden", "1 clip", "1 mask"] {
        assert!(notes(&imported).contains(note), "{}", notes(&imported));
    }
}

#[test]
fn a_picture_is_kept_for_tracing_and_a_missing_one_is_a_note() {
    let mut png = std::io::Cursor::new(Vec::new());
    image::GrayImage::new(4, 2).write_to(&mut png, image::ImageFormat::Png).unwrap();
    let png = png.into_inner();
    let body = |link: &str| format!("<image x='10' y='20' width='80' height='40' href='{link}'/>{FLOOR}");
    let embedded =
        read(&body(&format!("data:image/png;base64,{}", base64::prelude::BASE64_STANDARD.encode(&png))));
    let files = [("level.svg".into(), svg(&body("art/map.png")).into_bytes()), ("map.png".into(), png)];
    for imported in [embedded, open_together(&files, &Choices::default()).unwrap()] {
        let corners = [[10.0, 20.0], [90.0, 20.0], [10.0, 60.0]].map(Point::from);
        assert_eq!(imported.scene.picture.unwrap().corners, corners);
    }
    assert!(notes(&read(&body("art/map.png"))).contains("\"map.png\" did not come"));
}

#[test]
fn runaway_copies_and_empty_drawings_are_refused() {
    let level = |i| format!("<g id='n{}'>{}</g>", i + 1, format!("<use href='#n{i}'/>").repeat(10));
    let bomb = format!("<g id='n0'>{PILLAR}</g>{}", (0..12).map(level).collect::<String>());
    for (body, words) in [
        (bomb.as_str(), "limit"),
        ("<g id='a'><use href='#a'/></g>", "themselves"),
        ("<circle r='1e30'/>", "level.svg"),
        ("", "no visible shapes"),
    ] {
        let message = open("level.svg", svg(body).as_bytes()).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_door_opens_whether_its_swing_is_in_pieces_or_straight() {
    let line = |d: &str| format!("<path fill='none' stroke='black' d='{d}'/>");
    let walls = line("M40 10H10V60H90V10H43");
    let at = |step: i32| Point::new(40.0, 10.0) + Point::from_angle(f64::from(step * 15).to_radians()) * 3.0;
    let pieces = (0..6).map(|i| line(&format!("M{} {}L{} {}", at(i).x, at(i).y, at(i + 1).x, at(i + 1).y)));
    for door in
        [line("M40 10V13") + &pieces.collect::<String>(), line("M40 10V13 M40.1 10V13 M40.1 13L43 10")]
    {
        let walls = read(&format!("{walls}{door}")).scene.level.walls;
        let barriers: Vec<_> = walls.iter().map(|wall| wall.barrier).collect();
        assert_eq!(barriers, [Barrier::Solid, Barrier::OpenDoor]);
    }
}

#[test]
fn tiling_dashes_and_lettering_are_not_walls() {
    let tiles: String = (0..7).map(|i| format!("M{} 39.5v7 M19.5 {}h7", 20 + i, 40 + i)).collect();
    let dashes: String = (0..5).map(|i| format!("M{} 30h1", 50 + 2 * i)).collect();
    let letters = "<path d='M60 50h.4v2.6h1.6v.4h-2z'/><path d='M62.5 50h2v.4h-.8v2.6h-.4v-2.6h-.8z'/>\
        <path d='M65 50h.4v2.6h1.6v.4h-2z'/>";
    let plan = read(&format!("{PLAN}<path stroke='black' d='{tiles}{dashes}'/>{letters}"));
    assert!((area(&plan) - 4000.0).abs() < 0.1, "{}", area(&plan));
    for ignored in ["tiling", "dashed lines", "lettering"] {
        assert!(layers(&plan).contains(&(ignored, Role::Ignore)), "{:?}", layers(&plan));
    }
}
