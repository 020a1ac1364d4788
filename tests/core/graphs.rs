//! Requests about navigation graphs, on whole levels.

use levelscope::api::{
    AbstractResponse, Engine, ExportRequest, GraphMethod, Hindrance, Request, Response, Status,
};
use levelscope::import::{self, scenario};
use levelscope::scene::{Barrier, Body, Level, Link, LinkKind, Place, Settings, Shape};
use serde_json::{Value, json};

use crate::asking::{assert_refused, barrow, engine, request};
use crate::levels::{assert_near, link, p, room, wall};
use crate::storeys::deck_with_ramp;

/// Two rooms with a door one cell wide, and a cell that touches one of them only at a corner.
const MAP: &str =
    "type octile\nheight 6\nwidth 9\nmap\n@@@@@@@@@\n@...@...@\n@...@...@\n@.......@\n@...@...@\n@@@@@@@@.\n";
const SCEN: &str = "version 1\n0\tmaps/two rooms.map\t9\t6\t1\t1\t7\t1\t7.65685425\n1\tmaps/two rooms.map\t9\t6\t1\t3\t3\t3\t2\n";

fn two_rooms() -> Engine {
    opened("two.map", MAP)
}

fn ask(engine: &Engine, method: GraphMethod, fields: Value) -> AbstractResponse {
    let Response::Abstract(found) =
        engine.run(&request("abstract", &[json!({"method": method}), fields])).unwrap()
    else {
        unreachable!()
    };
    *found
}

fn between(from: [f64; 2], to: [f64; 2]) -> Value {
    json!([{"at": from}, {"at": to}])
}

fn answer(engine: &Engine, kind: &str, fields: Value) -> Value {
    json!(engine.run(&request(kind, &[fields])).unwrap())
}

fn opened(name: &str, text: &str) -> Engine {
    engine(&import::open(name, text.as_bytes()).unwrap().scene.level)
}

fn exported(engine: &Engine, format: &str, fields: Value) -> String {
    let export = ExportRequest {
        format: serde_json::from_value(format.into()).unwrap(),
        requests: vec![request("abstract", &[fields])],
        table: None,
        settings: Settings::default(),
    };
    let Response::Export { text } = engine.run(&Request::Export(export)).unwrap() else { unreachable!() };
    text
}

/// The greatest clearance of an exported edge that leads across a line of constant x.
fn widest_across(engine: &Engine, x: f64, fields: Value) -> f64 {
    let file: Value = serde_json::from_str(&exported(engine, "json", fields)).unwrap();
    let is_left = |id: &Value| file["nodes"][id.as_u64().unwrap() as usize]["x"].as_f64().unwrap() < x;
    let edges = file["edges"].as_array().unwrap().iter();
    let across = edges.filter(|edge| is_left(&edge["source"]) != is_left(&edge["target"]));
    across.map(|edge| edge["clearance"].as_f64().unwrap()).reduce(f64::max).unwrap()
}

#[test]
fn a_wide_agent_fits_whole_and_widths_are_the_levels_own() {
    let crossing = |agent| json!({"cell": 1, "agent": agent, "pairs": [between([2.5, 5.5], [7.5, 5.5])]});
    let door = |low, high| Level {
        walls: vec![wall(Barrier::Solid, [5.0, 0.0, 5.0, low]), wall(Barrier::Solid, [5.0, high, 5.0, 10.0])],
        ..room(&[])
    };
    let gap = |low, high| room(&[[4.0, 0.0, 6.0, low], [4.0, high, 6.0, 10.0]]);
    for (low, high, whole) in [(4.45, 6.55, 1), (4.0, 7.0, 3), (3.9, 7.1, 3), (5.3, 5.7, 0)] {
        for engine in [gap(low, high), door(low, high)].map(|level| engine(&level)) {
            for agent in 1..=4 {
                let found = ask(&engine, GraphMethod::Frame, crossing(agent));
                assert_eq!(found.lengths[0].is_some(), agent <= whole.max(1), "{agent} from {low} to {high}");
            }
            assert_eq!(widest_across(&engine, 5.0, json!({"cell": 1, "method": "none"})), f64::from(whole));
        }
        let found = answer(&engine(&gap(low, high)), "clearance", json!({"cell": 1}));
        assert_near(found["minimal_width"].as_f64().unwrap(), high - low, 1e-6);
    }
}

#[test]
fn an_exported_edge_is_no_wider_than_a_door_inside_its_nodes() {
    for (width, height, fields) in
        [(30, 16, json!({"levels": 3})), (40, 20, json!({"method": "star", "star_radius": 3}))]
    {
        let (wall, door) = (width / 2 - 1, height / 2);
        let row = |y| {
            format!(
                "{}{}{}\n",
                ".".repeat(wall),
                if y == door { '.' } else { '@' },
                ".".repeat(width - wall - 1)
            )
        };
        let rows: String = (0..height).map(row).collect();
        let engine = opened("door.map", &format!("type octile\nheight {height}\nwidth {width}\nmap\n{rows}"));
        assert_eq!(widest_across(&engine, wall as f64 + 0.5, fields), 1.0);
    }
}

#[test]
fn runs_go_on_across_seams_and_room_is_left_out_there() {
    // A ramp 20 wide that winds one and a half times round a square.
    let mut text = String::new();
    for (i, [x, z]) in [[1, 1], [-1, 1], [-1, -1], [1, -1]].into_iter().cycle().take(7).enumerate() {
        text += &format!("v {} {} {}\nv {} {} {}\n", 20 * x, 2 * i, 20 * z, 40 * x, 2 * i, 40 * z);
    }
    for i in (1..13).step_by(2) {
        text += &format!("f {i} {} {}\nf {i} {} {}\n", i + 3, i + 1, i + 2, i + 3);
    }
    let scene = import::open("ramp.nav.obj", text.as_bytes()).unwrap().scene;
    let engine = Engine::new(&scene.level, &scene.settings).unwrap();
    let found = answer(&engine, "clearance", json!({"cell": 1}));
    assert_eq!(json!([found["grid"]["floors"], found["widest_agent"]]), json!([2, null]));
    // Only the two slanted ends have short runs.
    for at in found["tightest"].as_array().unwrap() {
        assert!(
            at.as_array().unwrap().iter().any(|along| [0.0, 12.0].iter().any(|end| (along
                .as_f64()
                .unwrap()
                - end)
                .abs()
                < 0.2)),
            "{at}"
        );
    }
    assert_refused(&engine, &request("clearance", &[json!({"map": "room"})]), "wider body");
    assert!(!exported(&engine, "json", json!({"cell": 1})).contains("clearance"));
}

#[test]
fn an_answer_says_that_its_cell_size_loses_a_passage() {
    let notes = |engine: &Engine, cell: f64, to| {
        let found =
            ask(engine, GraphMethod::Frame, json!({"cell": cell, "pairs": [between([1.0, 5.0], to)]}));
        found.grid.notes.join(" ")
    };
    let shortcut = engine(&room(&[[4.0, 1.0, 6.0, 4.9], [4.0, 5.1, 6.0, 9.0]]));
    assert!(notes(&shortcut, 1.0, [9.0, 5.0]).contains("loses a passage near"));
    assert_eq!(notes(&shortcut, 0.07, [9.0, 5.0]), "");
    // The slit's far end has no cell at all.
    let slit = engine(&room(&[[4.0, 0.0, 10.0, 4.9], [4.0, 5.1, 10.0, 10.0]]));
    assert!(notes(&slit, 1.0, [9.0, 5.0]).contains("a route for query 1"));
    let closet = engine(&room(&[[8.0, 0.0, 9.0, 4.9], [8.0, 5.1, 9.0, 10.0], [9.0, 0.0, 10.0, 4.0]]));
    assert!(notes(&closet, 1.0, [9.5, 5.5]).contains("a route for query 1"));
}

#[test]
fn a_picture_keeps_its_pixels_if_they_fit_the_limit() {
    let pixel = |i: usize| if (2..10).contains(&(i % 12)) && (1..7).contains(&(i / 12)) { 255 } else { 0 };
    let pgm: Vec<u8> = b"P5 12 8 255\n".iter().copied().chain((0..96).map(pixel)).collect();
    let summary = |level: &Level| {
        let grid = ask(&engine(level), GraphMethod::None, json!({"agent": 2})).grid;
        (grid.cell, grid.own, grid.free, grid.notes.len())
    };
    assert_eq!(summary(&import::open("p.pgm", &pgm).unwrap().scene.level), (1.0, true, 48, 0));
    for origin in ["0, 0", "-10, -10", "-51.225, 3.017"] {
        let yaml = format!("image: p.pgm\nresolution: 0.05\norigin: [{origin}, 0]\nfree_thresh: 0.2\n");
        let files = [("p.yaml".into(), yaml.into_bytes()), ("p.pgm".into(), pgm.clone())];
        let level = import::open_together(&files, &Default::default()).unwrap().scene.level;
        assert_eq!(summary(&level), (0.05, true, 48, 0), "{origin}");
    }
    let fine = ask(&engine(&Level { cell: Some(0.001), ..room(&[]) }), GraphMethod::None, json!({})).grid;
    assert!(!fine.own && fine.notes[0].contains("pass the limit"));
}

#[test]
fn a_scenario_for_another_map_of_the_same_size_is_refused_or_doubted() {
    let queries = |text: &str| json!({"scenario": scenario::read("two.scen", text.as_bytes()).unwrap()});
    let walled_in = "0 other.map 9 6 4 1 7 1 3\n";
    for kind in ["abstract", "graphs"] {
        assert_refused(&two_rooms(), &request(kind, &[queries(&walled_in.repeat(6))]), "another map");
        for text in [walled_in, &SCEN.replace("7.65", "17.65")] {
            assert!(
                answer(&two_rooms(), kind, queries(text))["grid"]["notes"]
                    .to_string()
                    .contains("for this map")
            );
        }
        assert_eq!(answer(&two_rooms(), kind, queries(SCEN))["grid"]["notes"], json!([]));
    }
}

#[test]
fn a_grid_file_keeps_its_cells_and_blocked_or_parted_ones_have_no_route() {
    let cells = json!({"scenario": {"cells": [[1, 1, 7, 1], [1, 1, 4, 1], [7, 4, 8, 5], [1, 1, 99, -1], [2, 2, 2, 2]]}});
    for method in GraphMethod::ALL {
        let found = ask(&two_rooms(), method, cells.clone());
        assert_eq!((found.grid.own, found.grid.free, found.size.components), (true, 26, 2));
        assert_eq!(found.lengths[1..], [None, None, None, Some(0.0)], "{method:?}");
        assert!((6.8..9.0).contains(&found.lengths[0].unwrap()));
    }
    // Its outline alone would pass for four cells.
    let coarse = format!(
        "type octile\nheight 16\nwidth 16\nmap\n{}{}",
        "........@@@@@@@@\n".repeat(8),
        "................\n".repeat(8)
    );
    let level = import::open("l.map", coarse.as_bytes()).unwrap().scene.level;
    assert_eq!(ask(&engine(&level), GraphMethod::None, json!({})).size.nodes, 192);
}

#[test]
fn a_search_says_why_it_has_no_route() {
    let why = |engine: &Engine, fields| ask(engine, GraphMethod::Frame, fields).trace.unwrap().hindrance;
    let query = |to, agent| json!({"pairs": [between([2.5, 2.5], to)], "agent": agent, "trace": true});
    let found = [([6.5, 2.5], 1), ([6.5, 2.5], 2), ([4.5, 1.5], 1), ([8.5, 5.5], 1)]
        .map(|(to, agent)| why(&two_rooms(), query(to, agent)));
    assert_eq!(found, [None, Some(Hindrance::Narrow), Some(Hindrance::Blocked), Some(Hindrance::Apart)]);

    let slit = engine(&room(&[[4.0, 0.0, 6.0, 4.9], [4.0, 5.1, 6.0, 10.0]]));
    let query = json!({"pairs": [between([1.0, 1.0], [9.0, 9.0])], "cell": 1, "trace": true});
    assert_eq!(why(&slit, query.clone()), Some(Hindrance::Coarse));
    let wide = json!({"pairs": query["pairs"], "cell": 1, "trace": true, "agent": 2});
    assert_eq!(why(&slit, wide), Some(Hindrance::Coarse));
    assert!(ask(&slit, GraphMethod::Frame, query).grid.notes[0].contains("cuts off 50.0%"));
}

#[test]
fn thin_walls_stop_routes_and_one_way_links_keep_their_way_and_their_time() {
    let level = Level {
        walls: vec![wall(Barrier::Solid, [5.2, 0.0, 5.2, 10.0])],
        links: vec![link(p(0.5, 0.5), p(9.5, 9.5), 0.2, true)],
        ..room(&[])
    };
    // The third starts in a cell whose middle lies across the wall.
    let pairs =
        [between([0.5, 3.5], [9.5, 7.5]), between([9.5, 7.5], [0.5, 3.5]), between([5.1, 5.5], [4.5, 5.5])];
    for (method, levels) in GraphMethod::ALL.into_iter().flat_map(|method| [(method, 1), (method, 3)]) {
        let found = ask(&engine(&level), method, json!({"cell": 1, "pairs": pairs, "levels": levels}));
        assert_near(found.lengths[0].unwrap(), 3.0 + 1.0 + 2.0, 1e-3);
        assert_eq!((&found.lengths[1..], found.size.components), (&[None, Some(0.0)][..], 1));
    }
}

#[test]
fn stacked_floors_have_grids_of_their_own_which_stairs_join() {
    let mut level = room(&[]);
    level.shapes.push(Shape { floor: 1, ..level.shapes[0].clone() });
    level.heights = vec![0.0, 3.0];
    let above = |x, y| Place { floor: 1, ..p(x, y).into() };
    let fields = json!({"cell": 1, "pairs": [[Place::from(p(0.5, 0.5)), above(0.5, 0.5)]], "picture": true, "trace": true});
    assert_eq!(ask(&engine(&level), GraphMethod::Frame, fields.clone()).lengths, [None]);
    level.links.push(Link {
        to: above(5.5, 0.5),
        by: Some(LinkKind::Stairs),
        ..link(p(9.5, 0.5), p(0.0, 0.0), 0.0, false)
    });
    for method in GraphMethod::ALL {
        let found = ask(&engine(&level), method, fields.clone());
        assert_near(found.lengths[0].unwrap(), 9.0 + 5.0 + 5.0, 1e-3);
        assert_eq!((found.grid.free, found.trace.unwrap().route.last().unwrap().z), (200, Some(3.0)));
    }
    assert_refused(
        &engine(&level),
        &request("abstract", &[json!({"scenario": {"cells": [[1, 1, 2, 2]]}})]),
        "several floors",
    );
}

#[test]
fn on_a_navmesh_that_overlaps_itself_the_grid_has_the_routes_that_the_mesh_has() {
    let scene = deck_with_ramp().baked_for(Body { drop: 0.0, jump: 0.0, ..Body::default() });
    let engine = Engine::new(&scene.level, &scene.settings).unwrap();
    let fields = json!({"random": 60, "cell": 0.2});
    let [grid, frames, exact] = [GraphMethod::None, GraphMethod::Frame, GraphMethod::Corners]
        .map(|method| ask(&engine, method, fields.clone()));
    assert_refused(&engine, &request("abstract", &[json!({"agent": 2})]), "wider body");
    assert_eq!([grid.size.components, frames.size.components], [exact.size.components; 2]);
    assert!(grid.grid.floors > 1 && grid.lengths.iter().flatten().count() > 40);
    for ((grid, frames), exact) in grid.lengths.iter().zip(&frames.lengths).zip(&exact.lengths) {
        assert_eq!([grid.is_some(), frames.is_some()], [exact.is_some(); 2]);
        exact.inspect(|&exact| assert_near(grid.unwrap(), exact, 0.12 * exact + 0.5));
    }
}

#[test]
fn a_cell_size_past_the_limit_is_refused_with_the_smallest_that_fits() {
    let (engine, refused) = (engine(&room(&[])), |fields, words| {
        assert_refused(&engine(&room(&[])), &request("abstract", &[fields]), words)
    });
    refused(json!({"cell": 0.00244}), "The smallest size that fits is 0.00245");
    refused(json!({"cell": 1e-300}), "The smallest size that fits is 0.00245");
    refused(json!({"cell": -1}), "must be over 0");
    refused(json!({"cell": 1e300}), "no cell has its middle on the floor");
    refused(json!({"line_length": 7}), "between 2 and 6");
    refused(json!({"levels": 0}), "between 1 and 8");
    refused(json!({"agent": 256}), "from 1 to 255");
    refused(json!({"agent": 2, "method": "corners"}), "body radius");
    refused(json!({"agent": 20, "cell": 1, "random": 1}), "fits nowhere");
    refused(json!({"random": 100_001}), "limit is 100000");
    refused(json!({"scenario": {"cells": [], "size": [8, 8]}}), "for a map of 8 by 8");
    assert!(levelscope::abstraction::Layout::new(engine.surfaces(), Some(0.00245), None).is_ok());
}

#[test]
fn a_scen_file_reads_the_same_however_it_was_saved() {
    let read = |text: &str| scenario::read("two.scen", text.as_bytes());
    let clean = read(SCEN).unwrap();
    assert_eq!((&clean.cells[..], clean.size), (&[[1, 1, 7, 1], [1, 3, 3, 3]][..], Some([9, 6])));
    for saved in [
        SCEN.replace('\t', " "),
        SCEN.replace('\t', ",").replace('\n', "\r\n\r\n"),
        SCEN.replace('\t', ";").replace("7.6", "7,6").to_uppercase(),
        format!("\u{feff}Level 3 queries\n\n{SCEN}\n# the end\n"),
        SCEN.replace("version 1\n", ""),
    ] {
        assert_eq!(read(&saved).unwrap(), clean, "{saved}");
    }
    assert_eq!(read("X1;Y1;X2;Y2\n1;1;7;1\n1;3;3;3").unwrap().cells, clean.cells);
    for (text, words) in [
        (SCEN.replace("\t2\n", "\n"), "line 3 has 8 values"),
        (SCEN.replace("1\tmaps/two", "1\tmaps/three"), "line 3 is for another map"),
        (SCEN.replace("\t7\t1", "\tx\t1"), "line 2"),
        ("version 1\n".into(), "no query was found"),
        ("x1,y1,x2,y2\n1,1.5,2,2".into(), "whole numbers"),
    ] {
        let message = read(&text).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    assert!(import::open("two.txt", SCEN.as_bytes()).unwrap_err().to_string().contains("MovingAI scenario"));
}

#[test]
fn a_comparison_has_every_graph_and_tells_of_queries_for_another_map() {
    let queries = |text: &str| json!({"scenario": scenario::read("two.scen", text.as_bytes()).unwrap()});
    let found = answer(&two_rooms(), "graphs", queries(SCEN));
    let column = |found: &Value, key: &str| {
        json!(found["graphs"].as_array().unwrap().iter().map(|graph| &graph[key]).collect::<Vec<_>>())
    };
    assert_eq!(column(&found, "method"), json!(GraphMethod::ALL));
    assert_eq!(
        [column(&found, "routes"), found["grid"]["notes"].clone()],
        [json!([2, 2, 2, 2, 2, 2, 2]), json!([])]
    );
    let exact = 2.0 + 2.0 * 2.5f64.hypot(1.5) - 1.0;
    assert_near(found["graphs"][6]["excess"].as_f64().unwrap(), (exact / 7.65685425 - 1.0) / 2.0, 1e-6);
    let other = answer(&two_rooms(), "graphs", queries(&SCEN.replace("7.65", "6.65")));
    assert!(other["grid"]["notes"][0].as_str().unwrap().contains("1 of the file's 2 lengths"));
    assert_eq!(
        column(&answer(&two_rooms(), "graphs", json!({"agent": 2})), "method"),
        json!(GraphMethod::ALL[..5])
    );
}

#[test]
fn an_exported_graph_has_the_nodes_and_the_edges_that_were_counted() {
    let engine = engine(&barrow());
    for method in GraphMethod::ALL {
        let fields = json!({"method": method, "cell": 1, "levels": 2});
        let size = ask(&engine, method, fields.clone()).size;
        let write = |format| exported(&engine, format, fields.clone());
        let file: Value = serde_json::from_str(&write("json")).unwrap();
        let [nodes, edges] = ["nodes", "edges"].map(|key| file[key].as_array().unwrap());
        assert_eq!(
            [nodes.len(), edges.len(), write("graphml").matches("<edge ").count()],
            [size.nodes, size.edges, size.edges]
        );
        for edge in edges {
            let [a, b] = ["source", "target"].map(|end| &nodes[edge[end].as_u64().unwrap() as usize]);
            let [a, b] = [a, b].map(|node| p(node["x"].as_f64().unwrap(), node["y"].as_f64().unwrap()));
            assert!(
                (0.9999 * a.distance(b)..=1.09 * a.distance(b)).contains(&edge["length"].as_f64().unwrap())
            );
        }
    }
}

#[test]
fn clearance_names_the_tightest_cells() {
    let level = room(&[[4.0, 0.0, 5.0, 6.0]]);
    let found = answer(&engine(&level), "clearance", json!({"cell": 1}));
    assert_eq!(
        json!([found["minimal_clearance"], found["frame_size"], found["widest_agent"]]),
        json!([4, 3, 5])
    );
    assert_eq!(json!([found["tightest_count"], found["tightest"][0]]), json!([28, [0.5, 0.5]]));
}

#[test]
fn a_large_build_is_done_in_steps_and_the_claim_is_worked_out_from_its_counts() {
    let mut job =
        engine(&room(&[])).start(&request("abstract", &[json!({"cell": 0.02, "method": "clique"})])).unwrap();
    assert!((0..5).all(|_| matches!(job.step(1).unwrap(), Status::Working(_))));

    let Response::Claim(found) = two_rooms().run(&request("claim", &[json!({"maps": 1})])).unwrap() else {
        unreachable!()
    };
    let (map, ratio) = (&found.maps[14], &found.ratios[17]);
    assert_eq!(
        (found.maps.len(), map.side, Some(map.kind), map.frame_size),
        (21, ratio.side, ratio.kind, 17)
    );
    assert_eq!(ratio.over_star, [4, 5].map(|frames| map.nodes[3] as f64 / map.nodes[frames] as f64));
}
