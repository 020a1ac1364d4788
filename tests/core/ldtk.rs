use levelscope::InputError;
use levelscope::geometry::Point;
use levelscope::import::{Imported, open, open_with};
use levelscope::mesh::Surfaces;
use levelscope::scene::{Barrier, Choices, MarkKind, Role};
use serde_json::{Value, json};

/// Cells are 10 pixels wide. Value 1 is unnamed, 2 is water and 3 is floor.
fn project(layout: &str, levels: &[Value]) -> Value {
    let values = json!([{"value": 1, "identifier": null}, {"value": 2, "identifier": "water"}, {"value": 3, "identifier": "floor"}]);
    let defs = json!({
        "layers": [{"identifier": "Grid", "intGridValues": values}],
        "entities": [{"identifier": "Shop", "resizableX": true, "renderMode": "Rectangle"}],
    });
    json!({"defs": defs, "defaultGridSize": 10, "worldLayout": layout, "levels": levels})
}

/// Rows of digits, between spaces.
fn level(x: i32, rows: &str, entities: &[Value]) -> Value {
    let cells: Vec<_> = rows.chars().filter_map(|cell| cell.to_digit(10)).collect();
    let height = rows.split(' ').count();
    let width = cells.len() / height;
    json!({"identifier": "Cave", "worldX": x, "worldY": 0, "pxWid": 10 * width, "pxHei": 10 * height, "layerInstances": [
        {"__identifier": "Things", "__cWid": width, "__cHei": height, "__gridSize": 10, "entityInstances": entities},
        {"__identifier": "Grid", "__cWid": width, "__cHei": height, "__gridSize": 10, "intGridCsv": cells},
    ]})
}

/// One cell large, with its pivot at its feet.
fn entity(name: &str, [x, y]: [i32; 2], fields: &[(&str, Value)]) -> Value {
    let fields: Vec<_> =
        fields.iter().map(|(name, value)| json!({"__identifier": name, "__value": value})).collect();
    json!({"__identifier": name, "iid": format!("{x},{y}"), "px": [10 * x + 5, 10 * y + 10], "__pivot": [0.5, 1],
        "width": 10, "height": 10, "fieldInstances": fields})
}

fn read_as(project: &Value, roles: &[(&str, Role)]) -> Imported {
    let layers = roles.iter().map(|&(name, role)| (name.into(), role)).collect();
    let choices = Choices { layers, ..Choices::default() };
    open_with("world", project.to_string().as_bytes(), &|_| unreachable!(), &choices).unwrap()
}

fn read(rows: &str, entities: &[Value]) -> Imported {
    read_as(&project("Free", &[level(0, rows, entities)]), &[])
}

fn surfaces(read: &Imported) -> Surfaces {
    Surfaces::new(&read.scene.level).unwrap()
}

fn area(read: &Imported) -> f64 {
    surfaces(read).walk.area()
}

#[test]
fn unnamed_values_are_solid_and_water_stops_only_walking() {
    let read = read("010 002", &[]);
    assert_eq!((area(&read), surfaces(&read).sight.area()), (400.0, 500.0));
    assert_eq!(read.scene.settings.metres_per_unit, 0.1);
}

#[test]
fn empty_cells_are_not_floor_where_floor_is_painted() {
    assert_eq!(area(&read("330 100", &[])), 200.0);
}

#[test]
fn the_users_role_for_a_value_wins() {
    let project = project("Free", &[level(0, "010 002", &[])]);
    assert_eq!(area(&read_as(&project, &[("Grid/1", Role::Ignore)])), 500.0);
}

#[test]
fn neighbouring_levels_merge_without_repairs() {
    let read = read_as(&project("GridVania", &[level(-20, "00 01", &[]), level(0, "00 10", &[])]), &[]);
    assert_eq!((area(&read), surfaces(&read).repairs), (600.0, vec![]));
}

#[test]
fn linear_levels_do_not_overlap() {
    for layout in ["LinearHorizontal", "LinearVertical"] {
        assert_eq!(
            area(&read_as(&project(layout, &[level(-1, "00", &[]), level(-1, "00", &[])]), &[])),
            400.0
        );
    }
}

#[test]
fn empty_space_round_a_walled_level_is_left_out() {
    let project = project("Free", &[level(0, "01110 01010 01110", &[entity("Player", [2, 1], &[])])]);
    assert_eq!(area(&read_as(&project, &[])), 100.0);
    assert_eq!(area(&read_as(&project, &[("Outside the walls", Role::Floor)])), 700.0);
}

#[test]
fn other_depths_and_worlds_wait_as_ignored_layers() {
    let mut attic = level(0, "000", &[]);
    attic["worldDepth"] = json!(1);
    let mut project = project("Free", &[]);
    project["worlds"] = json!([
        {"identifier": "House", "levels": [attic, level(0, "00", &[])]},
        {"identifier": "Moon", "levels": [level(0, "0000", &[])]},
    ]);
    assert_eq!(area(&read_as(&project, &[])), 200.0);
    assert_eq!(area(&read_as(&project, &[("House depth 1", Role::Floor), ("Moon", Role::Floor)])), 900.0);
}

#[test]
fn layer_offsets_move_walls() {
    let mut level = level(0, "01", &[]);
    level["layerInstances"][1]["__pxTotalOffsetX"] = json!(4);
    assert_eq!(area(&read_as(&project("Free", &[level]), &[])), 140.0);
}

#[test]
fn doors_are_open_unless_locked_or_secret() {
    let doors = [
        entity("Door", [0, 0], &[("lockedWith", Value::Null)]),
        entity("Door", [1, 0], &[("lockedWith", json!("Key"))]),
        entity("SecretWall", [2, 0], &[]),
    ];
    let shapes = read("0000", &doors).scene.level.shapes;
    let barriers: Vec<_> = shapes.iter().filter_map(|shape| shape.barrier).collect();
    assert_eq!(barriers, [Barrier::OpenDoor, Barrier::ClosedDoor, Barrier::ClosedDoor]);
}

#[test]
fn entities_become_markers_and_links_at_their_middles() {
    let entities = [
        entity("PlayerStart", [0, 0], &[]),
        entity("Teleporter", [1, 0], &[("to", json!({"entityIid": "3,0"}))]),
        entity("Guard", [2, 0], &[("route", json!([{"cx": 0, "cy": 0}]))]),
        entity("Guard", [3, 0], &[]),
        entity("Shop", [4, 0], &[]),
    ];
    let (scene, at) = (read("00000", &entities).scene, |x| Point::new(x, 5.0));
    assert_eq!(scene.markers.start.unwrap().at, at(5.0));
    let link = &scene.level.links[0];
    assert_eq!((link.from.at, link.to.at, link.one_way), (at(15.0), at(35.0), true));
    let points = |kind| &scene.markers.marks.iter().find(|mark| mark.kind == kind).unwrap().points;
    assert_eq!(points(MarkKind::Patrol), &[at(25.0), at(5.0)]);
    assert_eq!(points(MarkKind::Group), &[at(25.0), at(35.0)]);
    assert_eq!(points(MarkKind::Area)[0], Point::new(40.0, 0.0));
}

#[test]
fn an_external_level_is_asked_for_by_its_path() {
    let whole = level(0, "001", &[]);
    let mut listed = whole.clone();
    listed["layerInstances"] = Value::Null;
    listed["externalRelPath"] = json!("world/Cave.ldtkl");
    let file = project("Free", &[listed]).to_string();
    assert_eq!(open("w", file.as_bytes()).unwrap_err(), InputError::missing("world/Cave.ldtkl").within("w"));
    let read = open_with("w", file.as_bytes(), &|_| Ok(whole.to_string().into()), &Choices::default());
    assert_eq!(area(&read.unwrap()), 200.0);
}

#[test]
fn a_grid_of_the_wrong_size_is_refused_by_name() {
    for (columns, cause) in [(3, "has 2 cells"), (4_000_000_000u32, "limit")] {
        let mut level = level(0, "01", &[]);
        level["layerInstances"][1]["__cWid"] = json!(columns);
        let message = open("w", project("Free", &[level]).to_string().as_bytes()).unwrap_err().to_string();
        assert!(["Cave", "Grid", cause].iter().all(|word| message.contains(word)), "{message}");
    }
}
