//! Reading glTF, OBJ and awpy files.

use base64::Engine as _;
use levelscope::import::{self, Imported};
use levelscope::mesh::Surfaces;
use levelscope::scene::{Body, Choices, Role, Up, file, link};
use serde_json::{Value, json};

use crate::levels::assert_near;
use crate::storeys::{Obj, deck, deck_with_ramp};

fn area_and_parts(imported: &Imported) -> (f64, usize) {
    let mesh = Surfaces::new(&imported.scene.level).unwrap().walk;
    (mesh.area(), mesh.component_areas().len())
}

fn refusal(name: &str, bytes: impl AsRef<[u8]>) -> String {
    import::open(name, bytes.as_ref()).unwrap_err().to_string()
}

/// The same level with each vertex moved.
fn moved(obj: &Obj, change: impl Fn([f64; 3]) -> [f64; 3]) -> Obj {
    let line = |line: &str| match line.strip_prefix("v ") {
        Some(numbers) => {
            let numbers: Vec<f64> = numbers.split(' ').map(|number| number.parse().unwrap()).collect();
            let [x, y, z] = change(numbers.try_into().unwrap());
            format!("v {x} {y} {z}\n")
        }
        None => format!("{line}\n"),
    };
    Obj(obj.0.lines().map(line).collect())
}

#[test]
fn the_up_axis_and_the_units_are_guessed_and_can_be_set() {
    let plain = deck_with_ramp().open(&Choices::default()).unwrap();
    let turned = moved(&deck_with_ramp(), |[x, y, z]| [100.0 * x, 100.0 * z, -100.0 * y]);
    let guessed = turned.open(&Choices::default()).unwrap();
    let reading = |imported: &Imported| imported.space.map(|space| (space.up, space.metres_per_unit));
    assert_eq!([reading(&plain), reading(&guessed)], [Some((Up::Z, 1.0)), Some((Up::Y, 0.01))]);
    assert!(guessed.scene.settings.scale_is_guess);
    assert_near(area_and_parts(&guessed).0 / 1e4 / area_and_parts(&plain).0, 1.0, 0.02);
    let set = turned.open(&Choices { metres_per_unit: Some(0.0254), ..Choices::default() }).unwrap();
    assert_eq!((reading(&set), set.scene.settings.scale_is_guess), (Some((Up::Y, 0.0254)), false));
}

#[test]
fn a_level_with_nothing_walkable_names_the_settings_to_try() {
    let giant = Choices { body: Some(Body { radius: 8.0, ..Body::default() }), ..Choices::default() };
    let message = deck().open(&giant).unwrap_err().to_string();
    assert!(message.contains("nothing in it is walkable") && message.contains("up axis"), "{message}");
    let message = deck().open(&Choices { cell: Some(0.005), ..Choices::default() }).unwrap_err().to_string();
    assert!(message.contains("Try a larger cell"), "{message}");
}

#[test]
fn islands_that_nothing_leads_to_can_be_left_out() {
    let all = deck().open(&Choices::default()).unwrap();
    let reached = deck().open(&Choices { reachable_only: Some(true), ..Choices::default() }).unwrap();
    assert_eq!([area_and_parts(&all).1, area_and_parts(&reached).1], [2, 1]);
    assert!(reached.repairs.iter().any(|repair| repair.message.contains("1 island(s)")));
}

#[test]
fn a_navmesh_is_welded_across_loose_vertices_and_t_junctions_but_not_across_storeys() {
    let notched =
        [[4.0, 1.0], [8.0, 1.0], [8.0, 3.0], [7.0, 3.0], [7.0, 2.0], [4.0, 2.0]].map(|[x, y]| [x, y, 0.0]);
    let navmesh = Obj::default().ramp([0.0, 0.0, 4.0, 4.0], [0.0; 2]).face(&notched);
    let navmesh = navmesh.ramp([-2.0, 0.0, 0.0005, 4.0], [0.0; 2]).ramp([0.0, 0.0, 4.0, 4.0], [3.0; 2]);
    let imported = navmesh.open(&Choices { up: Some(Up::Z), ..Choices::default() }).unwrap();
    assert_eq!((area_and_parts(&imported), imported.space.unwrap().cell), ((45.0, 2), None));
}

#[test]
fn a_navmesh_opens_together_with_its_geometry() {
    let navmesh = Obj::default().ramp([1.0, 1.0, 29.0, 11.0], [0.0; 2]);
    let files =
        [("walls.obj", deck()), ("nav.obj", navmesh)].map(|(name, obj)| (name.into(), obj.0.into_bytes()));
    let imported = import::open_together(&files, &Choices::default()).unwrap();
    assert_eq!((area_and_parts(&imported), imported.space.unwrap().triangles), ((280.0, 1), 24));
    let roles: Vec<_> = imported.layers.iter().map(|layer| layer.role).collect();
    assert_eq!(roles, [Role::Solid, Role::Floor]);
}

#[test]
fn a_scene_file_keeps_the_geometry_and_a_link_says_that_it_does_not() {
    let mut scene = deck().baked_for(Body::default());
    assert_eq!(file::read(&file::write(scene.clone())).unwrap(), scene);
    let written = link::write(&scene).unwrap();
    assert!(written.left_out[0].contains("level geometry"));
    scene.level.terrain.as_mut().unwrap().geometry = None;
    assert_eq!(link::read(&written.fragment).unwrap().level, scene.level);
}

/// A unit square that faces up, as a strip of 16-bit positions.
fn square() -> (Value, Vec<u8>) {
    let data =
        [0i16, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0, 1].iter().flat_map(|number| number.to_le_bytes()).collect();
    let json = json!({
        "asset": {"version": "2.0"}, "extensionsRequired": ["KHR_mesh_quantization"],
        "scenes": [{"nodes": [0]}],
        "nodes": [
            {"children": [1, 2], "translation": [100, 5, 0], "rotation": [0, 0.5f64.sqrt(), 0, 0.5f64.sqrt()]},
            {"mesh": 0, "scale": [4, 1, 10]},
            {"name": "Red spawn", "translation": [1, 0, 2]}
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5}]}],
        "accessors": [{"bufferView": 0, "componentType": 5122, "count": 4, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 24}], "buffers": [{"byteLength": 24}]
    });
    (json, data)
}

fn glb(json: &Value, data: &[u8]) -> Vec<u8> {
    let text = json.to_string().into_bytes();
    let word = |number: usize| (number as u32).to_le_bytes();
    let (whole, json_length, data_length) =
        (word(28 + text.len() + data.len()), word(text.len()), word(data.len()));
    [b"glTF", &word(2), &whole, &json_length, b"JSON", &text[..], &data_length, b"BIN\0", data].concat()
}

#[test]
fn gltf_reads_the_same_however_its_buffer_comes() {
    let (json, data) = square();
    let with_uri = |uri: String| {
        let mut json = json.clone();
        json["buffers"][0]["uri"] = uri.into();
        ("level.gltf".to_owned(), json.to_string().into_bytes())
    };
    let embedded =
        format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(&data));
    let beside = vec![with_uri("my%20level.bin".into()), ("my level.bin".into(), data.clone())];
    for files in [vec![("level.glb".into(), glb(&json, &data))], vec![with_uri(embedded)], beside] {
        let imported = import::open_together(&files, &Choices::default()).unwrap();
        assert_near(area_and_parts(&imported).0, 40.0, 1e-9);
        let (team, mesh) =
            (&imported.scene.markers.teams[0], Surfaces::new(&imported.scene.level).unwrap().walk);
        let spawn = mesh.position(mesh.locate(team.spawns[0]).unwrap());
        assert_eq!(team.name, "Red");
        assert_near(spawn.distance([102.0, -1.0, 5.0].into()), 0.0, 1e-9);
    }
}

#[test]
fn damaged_files_and_unsupported_extensions_are_named() {
    let (json, data) = square();
    for (pointer, value, expected) in [
        (
            "/extensionsRequired/0",
            json!("KHR_draco_mesh_compression"),
            "\"KHR_draco_mesh_compression\", which is not supported. Export it with mesh compression off",
        ),
        ("/accessors/0/count", json!(5), "past the end of its buffer"),
        ("/accessors/0/count", json!(1u64 << 40), "the limit"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(7), "accessor 7"),
        ("/nodes/0/children/0", json!(0), "is its own"),
    ] {
        let mut json = json.clone();
        *json.pointer_mut(pointer).unwrap() = value;
        let message = refusal("level.glb", glb(&json, &data));
        assert!(message.contains(expected), "{message}");
    }
    assert!(refusal("level.glb", &glb(&json, &data)[..90]).contains("cut short"));
    assert!(
        refusal("level.obj", "v 0 0 0\nv 1 0 0\nf 1 2 3\n").contains("line 3: a face names the vertex \"3\"")
    );
    assert!(refusal("level.obj", "v 0 0 0\nv 1,5 0 0\n").contains("line 2: a vertex needs three numbers"));
}

#[test]
fn awpy_areas_are_joined_only_as_their_links_say() {
    let area = |id: u32, [x0, x1, z]: [f64; 3], connections: &[u32]| {
        let corners =
            [[x0, 0.0], [x1, 0.0], [x1, 100.0], [x0, 100.0]].map(|[x, y]| json!({"x": x, "y": y, "z": z}));
        json!({"area_id": id, "corners": corners, "connections": connections})
    };
    let navmesh = json!({"areas": {
        "1": area(1, [0.0, 100.0, 40.0], &[2]),
        "2": area(2, [130.0, 200.0, 0.0], &[3]),
        "3": area(3, [200.0, 300.0, 0.0], &[2]),
        "4": area(4, [300.0, 400.0, 0.0], &[]),
    }});
    let spawns = json!({"CT": [{"x": 50, "y": 50, "z": 60}], "T": [{"x": 250, "y": 50, "z": 20}]});
    let files = [("spawns.json", spawns), ("nav.json", navmesh)]
        .map(|(name, json)| (name.into(), json.to_string().into()));
    let scene = import::open_together(&files, &Choices::default()).unwrap().scene;
    let [high, low] = [0, 1].map(|team| scene.markers.teams[team].spawns[0]);
    let length = |from, to| crate::storeys::length(&scene, from, to);
    assert_eq!(scene.name, "nav");
    assert_near(length(high, low).unwrap(), 50.0 + 50.0 + 120.0, 1e-9);
    assert_eq!([length(low, high), length(low, crate::storeys::at(350.0, 50.0, 0.0))], [None, None]);
}

#[test]
fn the_layers_of_a_flat_file_can_be_stacked_as_floors() {
    let feature = |layer: &str, role: &str, kind: &str, coordinates: Value| json!({"type": "Feature", "properties": {"layer": layer, "kind": role}, "geometry": {"type": kind, "coordinates": coordinates}});
    let room = json!([[[0, 0], [400, 0], [400, 400], [0, 400], [0, 0]]]);
    let features = [
        feature("Hall", "floor", "Polygon", room.clone()),
        feature("Attic", "floor", "Polygon", room),
        feature("Stairs", "link", "LineString", json!([[10, 10], [14, 10]])),
    ];
    let text = json!({"type": "FeatureCollection", "features": features}).to_string();
    let choices = Choices { floors: [("attic".into(), 1)].into(), ..Choices::default() };
    let imported =
        import::open_with("house.geojson", text.as_bytes(), &|_| unreachable!(), &choices).unwrap();
    assert_eq!(area_and_parts(&imported), (320_000.0, 2));
    let [below, above] = [0.0, 3.0].map(|z| crate::storeys::at(10.0, 10.0, z));
    assert_eq!(crate::storeys::length(&imported.scene, below, above), Some(5.0 + 4.0));
}

#[test]
fn a_corridor_with_y_up_is_not_laid_on_its_side() {
    let walls =
        Obj::default().block([0.0, -0.2, 30.0, 0.0], [0.0, 3.5]).block([0.0, 3.0, 30.0, 3.2], [0.0, 3.5]);
    let corridor = moved(&walls.block([0.0, 0.0, 30.0, 3.0], [-0.2, 0.0]), |[x, y, z]| [x, z, -y]);
    let imported = corridor.open(&Choices::default()).unwrap();
    assert_eq!(imported.space.unwrap().up, Up::Y);
    assert!(imported.repairs[0].message.contains("which way is up"));
}

#[test]
fn one_wall_or_a_bake_setting_makes_a_surface_level_geometry() {
    let ground = || Obj::default().ramp([0.0, 0.0, 60.0, 60.0], [0.0; 2]);
    let is_baked = |obj: Obj, choices| obj.open(&choices).unwrap().space.unwrap().cell.is_some();
    let wall = [[5.0, 5.0, 0.0], [8.0, 5.0, 0.0], [8.0, 5.0, 3.0], [5.0, 5.0, 3.0]];
    assert!(!is_baked(ground(), Choices::default()));
    assert!(is_baked(ground().face(&wall), Choices::default()));
    assert!(is_baked(
        ground(),
        Choices { body: Some(Body { slope: 30.0, ..Body::default() }), ..Choices::default() }
    ));
}

#[test]
fn there_is_no_floor_inside_a_closed_box() {
    let yard =
        Obj::default().ramp([0.0, 0.0, 20.0, 20.0], [0.0; 2]).block([5.0, 5.0, 10.0, 10.0], [0.0, 4.0]);
    let scene = yard.baked_for(Body::default());
    let mesh = Surfaces::new(&scene.level).unwrap().walk;
    let is_floor = |z| mesh.locate(crate::storeys::at(7.0, 7.0, z)).is_some();
    assert_eq!([is_floor(0.0), is_floor(4.0)], [false, true]);
}

#[test]
fn a_navmesh_keeps_the_scale_of_its_import_through_a_revision_and_takes_no_other() {
    let mut old = deck().baked_for(Body::default());
    old.level.terrain.as_mut().unwrap().open_edges = true;
    let mut new = old.revised(moved(&deck(), |point| point.map(|v| 100.0 * v)).baked_for(Body::default()));
    assert_eq!((new.settings.metres_per_unit, new.level.terrain.as_ref().unwrap().open_edges), (0.01, true));
    new.settings.metres_per_unit = 1.0;
    assert!(new.validate().unwrap_err().to_string().contains("import the 3D file again"));
}

#[test]
fn a_revision_keeps_edited_storeys_and_stacks_new_ones_at_the_scenes_scale() {
    let mut flat = import::open("hall.wkt", b"POLYGON((0 0,9 0,9 9,0 0))").unwrap().scene;
    let mut stacked = flat.clone();
    stacked.level.heights = vec![0.0, 3.0];
    flat.settings.metres_per_unit = 0.05;
    let mut revised = flat.revised(stacked.clone());
    assert_eq!(revised.level.heights, [0.0, 60.0]);
    revised.level.heights[1] = 100.0;
    assert_eq!(revised.revised(stacked).level.heights, [0.0, 100.0]);
}

#[test]
fn a_ramp_that_stands_on_a_navmesh_is_joined_to_it() {
    let navmesh =
        Obj::default().ramp([0.0, 0.0, 30.0, 10.0], [0.0; 2]).ramp([16.0, 2.0, 20.0, 4.0], [3.0, 0.0]);
    let scene = navmesh.open(&Choices::default()).unwrap().scene;
    let [top, far] = [crate::storeys::at(16.0, 3.0, 3.0), crate::storeys::at(28.0, 3.0, 0.0)];
    for [from, to] in [[top, far], [far, top]] {
        assert_near(crate::storeys::length(&scene, from, to).unwrap(), 13.0, 1e-6);
    }
}
