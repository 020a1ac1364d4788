use std::process::Command;

use serde_json::{Value, json};

const FILES: [(&str, &str); 3] = [
    ("room.wkt", "POLYGON((-5 -5,5 -5,5 5,-5 5,-5 -5),(-2 -2,2 -2,2 2,-2 2,-2 -2))"),
    ("points.csv", "x,y\n-2,-2\n0,0\n-5,5\n"),
    ("pairs.csv", "x1,y1,x2,y2\n-2,0,2,0\n0,0,4,4\n"),
];

/// Runs in a folder of the test's own, and returns the exit status, the output and the errors.
fn run(line: &str) -> (i32, String, String) {
    let folder = folder();
    std::fs::create_dir_all(&folder).unwrap();
    FILES.iter().for_each(|(name, text)| std::fs::write(folder.join(name), text).unwrap());
    let done = Command::new(env!("CARGO_BIN_EXE_levelscope"))
        .args(line.split(' '))
        .current_dir(folder)
        .output()
        .unwrap();
    (
        done.status.code().unwrap(),
        String::from_utf8(done.stdout).unwrap(),
        String::from_utf8(done.stderr).unwrap(),
    )
}

#[test]
fn trails_are_aligned_saved_and_built_into_a_roadmap() {
    std::fs::create_dir_all(folder()).unwrap();
    std::fs::write(folder().join("log.tsv"), "who\tframe\tx\ty\na\t0\t0\t0\na\t50\t800\t0\na\t60\t?\t0\n")
        .unwrap();
    let options = "--column id=who --frame-rate 25 --flip y --match 0,0=-4,-4;800,0=-4,4";
    let found = answer(&format!("trails room.wkt --trails log.tsv {options} --out room.levelscope.json"));
    assert_eq!(
        [&found["off_floor"], &found["unread"], &found["duration"]],
        [&json!(0), &json!(1), &json!(2.0)]
    );
    assert!((found["walkers"][0]["length"].as_f64().unwrap() - 8.0).abs() < 1e-9);
    let found = answer("roadmap room.levelscope.json --nodes 300 --pairs pairs.csv --graph roadmap.graphml");
    assert_eq!(
        [&found["nodes"], &found["trail_edges"], &found["lengths"][1]],
        [&json!(300), &json!(1), &Value::Null]
    );
    assert!((8.0..10.0).contains(&found["lengths"][0].as_f64().unwrap()));
    assert!(std::fs::read_to_string(folder().join("roadmap.graphml")).unwrap().contains("<node id=\"299\">"));
    assert_eq!(answer("info samperi:zigzag,256")["repairs"], json!([]));
}

#[test]
fn commands_about_trails_honour_or_refuse_what_they_are_given() {
    std::fs::create_dir_all(folder()).unwrap();
    std::fs::write(folder().join("log.csv"), "id,frame,x,y,east\na,0,3,3,0\na,1,?,3,?\na,60,4,3,9\n")
        .unwrap();
    let found = answer("trails log.csv --column x=east");
    assert_eq!([&found["walkers"][0]["length"], &found["off_floor"]], [&json!(9.0), &json!(0)]);
    for command in ["roadmap", "roadmap-study --suite trails --runs 1"] {
        let output = run(&format!("{command} room.wkt --trails log.csv --nodes 50")).1;
        assert!(output.contains("1 row(s) could not be read") && output.contains("frame rate"), "{output}");
    }
    let study = "roadmap-study samperi:empty,256,none --suite points --runs 1 --nodes 50";
    assert!(answer(study)["trials"].as_array().unwrap().iter().all(|own| own["uses_trails"] == false));
    assert!(run(&format!("{study} --radius 1")).2.contains("as they are"));
    assert!(run("roadmap samperi:all").2.contains("names 24 environments"));
}

fn folder() -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join(std::thread::current().name().unwrap().replace(':', "_"))
}

fn answer(line: &str) -> Value {
    let (status, output, errors) = run(&format!("{line} --json"));
    assert_eq!((status, errors.as_str()), (0, ""));
    let answer: Value = serde_json::from_str(&output).unwrap();
    assert!(answer["timings"]["prepare_ms"].is_f64() && answer["timings"]["solve_ms"].is_f64());
    answer
}

#[test]
fn each_command_answers_in_json() {
    let info = answer("info room.wkt");
    assert_eq!(
        json!([info["area"], info["vertices"], info["components"], info["repairs"]]),
        json!([84.0, 8, 1, []])
    );
    assert_eq!(
        answer("view room.wkt --points points.csv")["areas"].as_array().unwrap()[..2],
        [json!(51.0), json!(null)]
    );
    assert_eq!(answer("coverage room.wkt --points points.csv")["off_floor"], 1);
    let paths = answer("path room.wkt --pairs pairs.csv --routes");
    assert_eq!((&paths["lengths"], &paths["routes"][0][3]), (&json!([8.0, null]), &json!([2.0, 0.0])));
    assert_eq!(answer("cameras room.wkt --method fisk")["coverage"], 1.0);
    let tour = answer("tour room.wkt --start -4,-4 --strategy nearest");
    assert_eq!(
        (&tour["path"][0], tour["curve"].as_array().unwrap().last()),
        (&json!([-4.0, -4.0]), Some(&json!([tour["length"], 1.0])))
    );
    let flood =
        answer("flood room.wkt --team red=-2,0 --team blue=2,0;5,0 --points points.csv --speed 4 --scale 2");
    assert_eq!((&flood["distances"]["red"][0], &flood["distances"]["blue"][1]), (&json!(2.0), &json!(null)));
    assert_eq!(
        json!([flood["meeting_points"][1]["distance"], flood["meeting_points"][1]["seconds"]]),
        json!([4.0, 2.0])
    );
}

#[test]
fn threads_and_repeats_change_no_answer() {
    for (line, key) in [
        ("view room.wkt --points points.csv", "areas"),
        ("path room.wkt --pairs pairs.csv", "lengths"),
        ("flood room.wkt --team a=3,3 --team b=-4,-3", "meeting_points"),
    ] {
        assert_eq!(answer(line)[key], answer(&format!("{line} --threads 2 --repeat 3"))[key]);
    }
}

#[test]
fn the_default_output_is_for_people() {
    assert!(run("tour room.wkt --start 4,4").1.contains("sees 100% of the floor"));
    assert!(run("view room.wkt --points points.csv").1.contains("0,0    off the floor"));
    assert!(run("flood room.wkt --team red=-2,0 --team blue=2,0").1.contains("red and blue"));
}

#[test]
fn a_grid_file_holds_the_floor_cells_and_keeps_names_as_text() {
    answer("flood room.wkt --team =1+1=-4.5,-4.5 --grid 10 --grid-out grid.csv");
    let table = std::fs::read_to_string(folder().join("grid.csv")).unwrap();
    assert_eq!((table.lines().next(), table.lines().count()), (Some("x,y,'=1+1"), 85));
    assert!(table.lines().any(|line| line == "4.5,-4.5,9"));
}

#[test]
fn bad_input_exits_with_2_and_names_the_cause() {
    for (line, words) in [
        ("info missing.wkt", "missing.wkt"),
        ("info points.csv", "points.csv: this is not a level"),
        ("tour room.wkt", "--start X,Y"),
        ("tour room.wkt --start 0,0", "the start, (0, 0), is off the floor"),
        ("tour room.wkt --start 4.9,0 --radius 0.5", "too near a wall"),
        ("flood room.wkt --team red=3,3;0,0", "spawn 2 of red"),
        ("flood room.wkt --team red=3,3 --team red=4,4", "two teams"),
        ("flood room.wkt --team red=3,3 --grid 100000", "4096"),
        ("view room.wkt --points pairs.csv", "columns named x, y"),
        ("view room.wkt --points points.csv --range -1", "range"),
        ("cameras room.wkt --coverage 95", "0.95"),
        ("info room.wkt --speed 0", "speed"),
    ] {
        let (status, output, errors) = run(line);
        assert!(status == 2 && output.is_empty() && errors.contains(words), "{line}: {status} {errors}");
    }
}

#[test]
fn convert_writes_a_scene_that_a_revision_builds_on() {
    answer("convert room.wkt --out old.levelscope.json --measure -5,0;5,0=20 --speed 4 --gap 0.01");
    assert_eq!(answer("info old.levelscope.json")["area"], 84.0);
    std::fs::write(folder().join("wider.wkt"), "POLYGON((0 0,20 0,20 5,0 5,0 0))").unwrap();
    assert_eq!(
        answer("convert wider.wkt --revises old.levelscope.json --out old.levelscope.json")["area"],
        100.0
    );
    let scene: Value =
        serde_json::from_slice(&std::fs::read(folder().join("old.levelscope.json")).unwrap()).unwrap();
    assert_eq!(
        json!([scene["name"], scene["settings"]["metres_per_unit"], scene["level"]["gap"]]),
        json!(["room", 2, 0.01])
    );

    for (line, words) in [
        ("convert room.wkt --out room.wkt", "is not a scene"),
        ("info room.wkt --layer Walls=solid", "no layer named"),
        ("info old.levelscope.json --gap 0.1", "--revises"),
    ] {
        let (status, _, errors) = run(line);
        assert!(status == 2 && errors.contains(words), "{line}: {errors}");
    }
}

#[test]
fn every_command_takes_a_link_as_its_level() {
    let (status, link, _) = run("link room.wkt --page https://example.org/maps/ --workspace balance");
    let link = link.trim();
    assert!(status == 0 && link.starts_with("https://example.org/maps/#v1."));
    assert_eq!(answer(&format!("info {link}"))["area"], 84.0);
    assert_eq!(answer(&format!("path {link} --pairs pairs.csv"))["lengths"][0], 8.0);
    assert!(run(&format!("info {}", &link[..link.len() - 9])).2.contains("cut short"));
    assert!(run("link room.wkt --fit 20").2.contains("Share the scene file"));
}

#[test]
fn answers_are_written_as_csv_and_geojson() {
    let read = |name: &str| std::fs::read_to_string(folder().join(name)).unwrap();
    answer(
        "flood room.wkt --team =1+1=-2,0 --team é;@x=2,0 --scale 2 --speed 4 --csv m.csv --geojson m.json",
    );
    assert_eq!(
        read("m.csv").lines().take(2).collect::<Vec<_>>(),
        ["\u{feff}x,y,distance_m,seconds,team,other_team", "0,-2,8,2,'=1+1,é;'@x"]
    );
    let meetings: geojson::FeatureCollection = read("m.json").parse().unwrap();
    assert_eq!(meetings.features[0].property("teams"), Some(&json!(["=1+1", "é;@x"])));

    answer("view room.wkt --points points.csv --geojson v.json --csv v.csv");
    let views: geojson::FeatureCollection = read("v.json").parse().unwrap();
    let view = geo::Polygon::<f64>::try_from(views.features[0].geometry.clone().unwrap()).unwrap();
    assert_eq!(geo::Area::signed_area(&view), 51.0);
    assert_eq!(read("v.csv").lines().skip(1).take(2).collect::<Vec<_>>(), ["1,-2,-2,,,,51", "2,0,0,,,,"]);

    let tour =
        answer("tour room.wkt --start 4,4 --strategy nearest --geojson t.json --csv t.csv --table tours");
    assert_eq!(
        serde_json::from_str::<Value>(&read("t.json")).unwrap()["features"][0]["geometry"]["coordinates"],
        tour["path"]
    );
    assert!(read("t.csv").contains(&format!("nearest,{},", tour["length"].as_f64().unwrap())));

    assert!(run("info room.wkt --csv i.csv --table x").2.contains("It has: level, repairs"));
    assert!(run("view room.wkt --points points.csv --csv ./points.csv").2.contains("will not write over"));
}

#[test]
fn cameras_and_tours_are_optimised_unless_told_otherwise() {
    let found = answer("cameras room.wkt --effort 0.1");
    assert_eq!(json!([found["cameras"].as_array().unwrap().len(), found["lower_bound"]]), json!([2, 2]));
    let pinned = answer("cameras room.wkt --effort 0.1 --pin -4,0 --count 2 --fov 30 --walls-only");
    assert_eq!((&pinned["cameras"][0], &pinned["lenses"][1]["fov"]), (&json!([-4.0, 0.0]), &json!(30.0)));
    assert!(run("cameras room.wkt --effort 0.1 --count 1").1.contains("takes at least 2 cameras"));

    let tour =
        answer("tour room.wkt --start centre --effort 0.1 --walkers 2 --returning --points points.csv");
    assert_eq!(
        json!([tour["strategy"], tour["coverage"], tour["first_seen"][1]]),
        json!(["optimised", 1.0, null])
    );
    assert_eq!(tour["walkers"].as_array().unwrap().len(), 2);
    assert_eq!(answer("tour room.wkt --start -4,-4 --area -5,-5;5,-5;5,-3")["length"], 0.0);
    let (status, _, errors) = run("tour room.wkt --start -4,-4 --area vault");
    assert!(status == 2 && errors.contains("\"vault\" is neither a polygon"), "{errors}");
}

#[test]
fn a_study_prints_its_medians_and_exports_its_runs() {
    let options = "room.wkt --roadmap triangulation --targets all --granularity double";
    let study = answer(&format!("study {options} --csv runs.csv --geojson starts.geojson"));
    let (runs, read) = (study["runs"].as_array().unwrap().len(), |name| {
        std::fs::read_to_string(folder().join(name)).unwrap()
    });
    assert_eq!(json!(runs / 5), study["cameras"]);
    assert_eq!(
        (read("runs.csv").lines().count(), read("starts.geojson").matches("\"run\"").count()),
        (runs + 1, runs)
    );
    assert_eq!(answer(&format!("study {options} --threads 1"))["strategies"], study["strategies"]);
    let text = run(&format!("study {options}")).1;
    assert!(text.contains("to 99%") && text.contains("max-union-distance"), "{text}");
    assert_eq!(answer("explorability room.wkt --effort 0.1")["cameras"], 2);
}

const FOUNDRY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/www/samples/foundry.levelscope.json");

#[test]
fn rules_set_the_exit_status_and_revisions_compare_as_markdown() {
    let mut scene: Value = serde_json::from_str(&std::fs::read_to_string(FOUNDRY).unwrap()).unwrap();
    assert_eq!(run("check room.wkt").0, 2);
    let save = |name: &str, scene: &Value| std::fs::write(folder().join(name), scene.to_string()).unwrap();
    save("old.json", &scene);
    assert_eq!(run("check old.json").0, 0);

    scene["level"]["shapes"].as_array_mut().unwrap().retain(|shape| shape["name"] != "Mid crate");
    scene["markers"]["teams"][0]["name"] = "<A|B>".into();
    scene["questions"]["rules"] = json!([{"kind": "no-sightline", "from": "Mid", "to": "Doors"}, {"kind": "time", "from": "<A|B>", "to": "Site A"}]);
    save("new.json", &scene);
    let (status, output, _) = run("check new.json --junit rules.xml");
    assert!(status == 1 && output.starts_with("FAIL"), "{output}");
    let xml = std::fs::read_to_string(folder().join("rules.xml")).unwrap();
    assert!(xml.contains(r#"tests="2" failures="1" errors="0""#) && xml.contains("&#60;A|B&#62;"));
    let markdown = run("compare old.json new.json").1;
    assert!(
        markdown.contains("| No sightline from Mid to Doors | pass | **fail** |")
            && markdown.contains(r"\<A\|B\>"),
        "{markdown}"
    );

    scene["markers"]["marks"] = json!([]);
    save("new.json", &scene);
    let (status, output, errors) = run("check new.json --json");
    assert!(status == 2 && errors.contains("nothing is named") && !output.contains(r#""passed":true"#));
}

#[test]
fn each_balance_command_answers() {
    assert_eq!(answer("ruler room.wkt --through -2,0;2,0;2,3")["length"], 11.0);
    std::fs::copy(FOUNDRY, folder().join("f.json")).unwrap();
    std::fs::write(folder().join("area.wkt"), "POLYGON((-5 -5,-3 -5,-3 5,-5 5,-5 -5))").unwrap();
    assert_eq!(
        answer("sightlines room.wkt --from-area area.wkt --points points.csv")["shares"],
        json!([1.0, null, 1.0])
    );
    for (line, words) in [
        ("timings f.json", "first sight"),
        ("sightlines f.json", "stand at"),
        ("chokes f.json", "Attackers"),
        ("ruler f.json --through 53,4;100,70 --avoid Defenders", "least exposed"),
        ("field f.json --seen-from Defenders", "seen from Defenders"),
        ("field f.json --name openness --spacing 2", "m²"),
    ] {
        let (status, output, errors) = run(&format!("{line} --csv table.csv"));
        assert!(status == 0 && output.contains(words), "{line}: {output}{errors}");
        assert!(std::fs::read_to_string(folder().join("table.csv")).unwrap().lines().count() > 1);
    }
}

#[test]
fn points_in_a_3d_level_are_in_its_files_axes_and_must_say_which_floor() {
    // y is up. A ramp leads from the ground to a deck over it.
    let obj = "v 0 0 0\nv 0 0 2\nv 8 0 2\nv 8 0 0\nv 0 0 4\nv 8 0 4\nv 12 0 0\nv 12 0 2\nv 12 3 2\nv 12 3 0\nv 8 0 6\nv 0 0 6\n\
               v 12 3 6\nv 12 3 4\nv 16 3 6\nv 16 3 0\nf 1 2 3 4\nf 2 5 6 3\nf 4 3 8 7\nf 5 12 11 6\nf 6 11 13 14\nf 10 9 14 13 15 16\n\
               v 8 3 0\nv 8 3 2\nf 17 18 9 10\n";
    std::fs::create_dir_all(folder()).unwrap();
    std::fs::write(folder().join("deck.obj"), obj).unwrap();
    std::fs::write(folder().join("climb.csv"), "x1,y1,z1,x2,y2,z2\n1,0,5,14,3,5\n").unwrap();
    let found = answer("path deck.obj --pairs climb.csv --routes --csv out.csv");
    assert_eq!(found["lengths"][0], 14.0);
    assert_eq!(
        found["routes"][0],
        json!([[1.0, 0.0, 5.0], [8.0, 0.0, 5.0], [12.0, 3.0, 5.0], [14.0, 3.0, 5.0]])
    );
    let table = std::fs::read_to_string(folder().join("out.csv")).unwrap();
    assert!(table.starts_with("x1,y1,z1,x2,y2,z2,length_m,seconds\n1,0,5,14,3,5,14,"), "{table}");

    let (status, _, errors) = run("tour deck.obj --start 10,1");
    assert!(status == 2 && errors.contains("heights 0.00 and 3.00"), "{errors}");
    assert!(run("tour deck.obj --start 10,3,1 --eye crouching").1.contains("eyes 1 m over the floor"));
}

#[test]
fn guards_from_a_table_have_a_manifold_gaps_and_a_route_past_them() {
    run("info room.wkt");
    std::fs::write(folder().join("spin.csv"), "t,x,y,heading\n0,3.5,0,-200\n8,3.5,0,160\n").unwrap();
    std::fs::write(folder().join("back.csv"), "t,x,y,heading\n0,3,0,0\n8,3,1,0\n7,3,2,0\n").unwrap();
    let guarded = "room.wkt --patrol spin.csv --fov 90 --range 1";
    let volume = answer(&format!("manifold {guarded} --out spin.obj"))["volume"].as_f64().unwrap();
    assert!((volume / (2.0 * std::f64::consts::PI) - 1.0).abs() < 0.01);
    assert!(std::fs::read_to_string(folder().join("spin.obj")).unwrap().contains("\no spin\nv 3.5 0 0\n"));
    assert_eq!(answer(&format!("gaps {guarded}"))["span"], json!({"seconds": 8.0, "repeats": true}));
    let route = answer(&format!("sneak {guarded} --from 3.5,-4 --to 3.5,4 --speed 2"))["route"].take();
    assert!(route[0] == json!([0.0, 3.5, -4.0]) && route.as_array().unwrap().len() > 2, "{route}");
    assert!(run(&format!("prowl {guarded} --from 3.5,-4 --time 1")).1.contains("At 1 s the player can be"));
    for (line, words) in [
        (
            "patrols room.wkt --patrol back.csv",
            "back: waypoint 3 is at 7 s, so time runs backwards from 8 s, at (3, 2)",
        ),
        ("sneak room.wkt --patrol spin.csv --from 3,3", "--to X,Y"),
        ("manifold room.wkt --patrol spin.csv --out spin.stl", ".obj or as .gltf"),
        ("gaps room.wkt", "--patrol FILE"),
    ] {
        let (status, _, errors) = run(line);
        assert!(status == 2 && errors.contains(words), "{errors}");
    }
}

#[test]
fn a_generated_map_is_abstracted_routed_on_and_exported() {
    std::fs::remove_file(folder().join("a.map")).ok();
    assert_eq!(run("generate-map --kind Circles --side 64 --out a.map").0, 0);
    assert!(run("generate-map --out a.map").2.contains("exists"));
    std::fs::write(folder().join("a.scen"), "version 1\n0 a.map 64 64 0 0 63 0 63\n").unwrap();
    let found = answer("abstract a.map --scen a.scen --from 0.5,0.5 --to -3,2 --out a.graphml");
    assert_eq!(
        json!([found["method"], found["components"], found["lengths"]]),
        json!(["frame", 1, [63.0, null]])
    );
    assert_eq!(
        json!(std::fs::read_to_string(folder().join("a.graphml")).unwrap().matches("<node ").count()),
        found["nodes"]
    );
    assert_eq!(answer("graphs a.map --random 5")["graphs"][0]["routes"], 5);
    assert!(run("clearance a.map").1.contains("frame size         3"));
    let (status, _, errors) = run("abstract a.map --cell-size 0.001");
    assert!(status == 2 && errors.contains("smallest size that fits is 0.0157"), "{errors}");
}
