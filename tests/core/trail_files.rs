use levelscope::geometry::Random;
use levelscope::import::{self, Format, trails};
use levelscope::scene::{Log, LoggedWalker, Recording, TrailColumn, TrailColumns, file, link};

const CLEAN: &str =
    "id,t,x,y,team\nann,0,1.5,2,red\nbob,0,4,4.25,blue\nann,0.5,2.5,2,red\nbob,0.5,4,5,blue\n";

pub fn read(text: &str) -> Recording {
    trails::read("log.csv", text.as_bytes(), &TrailColumns::new()).unwrap()
}

#[track_caller]
fn refusal(text: &str) -> String {
    trails::read("log.csv", text.as_bytes(), &TrailColumns::new()).unwrap_err().to_string()
}

/// Each walker's name and team, and its x, y and seconds from the file's first row.
fn walks(recording: &Recording) -> Vec<(String, String, Vec<[f64; 3]>)> {
    let log = Log::unpack(&recording.data).unwrap();
    let seconds =
        |time: f64| (1e6 * (time - log.extremes()[0][3]) * recording.tick.unwrap_or(0.0)).round() / 1e6;
    let points =
        |walker: &LoggedWalker| walker.points.iter().map(|&[x, y, _, t]| [x, y, seconds(t)]).collect();
    log.walkers.iter().map(|own| (own.name.clone(), log.teams[own.team].clone(), points(own))).collect()
}

#[test]
fn a_log_reads_the_same_however_it_was_saved() {
    let expected = vec![
        ("ann".to_string(), "red".to_string(), vec![[1.5, 2.0, 0.0], [2.5, 2.0, 0.5]]),
        ("bob".to_string(), "blue".to_string(), vec![[4.0, 4.25, 0.0], [4.0, 5.0, 0.5]]),
    ];
    let body = CLEAN.split_once('\n').unwrap().1;
    let lines = r#"{"player":"ann","time":0,"pos":{"x":1.5,"y":2},"vel":{"x":9,"y":9},"team":"red"}
{"time":0,"player":"bob","pos":[4,4.25],"team":"blue"}

{"player":"ann","time":0.5,"pos":{"x":"2.5","y":2},"team":"Red"}
{"player":"bob","time":0.5,"pos":[4,5],"team":"blue"}"#;
    let feature = |id, team, line| {
        format!(
            r#"{{"type":"Feature","properties":{{"id":"{id}","team":"{team}","times":[0,0.5]}},"geometry":{{"type":"LineString","coordinates":{line}}}}}"#
        )
    };
    let features = [feature("ann", "red", "[[1.5,2],[2.5,2]]"), feature("bob", "blue", "[[4,4.25],[4,5]]")];
    let forms = [
        CLEAN.to_string(),
        CLEAN.replace(',', "\t").replace('\n', "\r\n"),
        CLEAN.replace(',', ";").replace('.', ","),
        CLEAN.replace(',', "  "),
        format!("\u{feff}Playtest of 3 May\n\n\"Player ID\",Time (s),Pos X,Pos Y,Side\n\n{body},,,\nTotal,1,12,13.25,\n"),
        format!("id,t,x,y,team\n,ms,m,m,\n# a comment\n{}", body.replace("0.5,", "500,")),
        format!("# framerate: 10 fps\n# id frame x/m y/m team\n{}", body.replace("0.5,", "5,").replace(',', "\t")),
        CLEAN.replace(",0,", ",2024-02-29T23:59:59.75Z,").replace(",0.5,", ",2024-03-01 01:00:00.25+01:00,"),
        CLEAN.replace(",0,", ",1700000000000,").replace(",0.5,", ",1700000000500,"),
        "id,t,x,y,team\nann,0.5,2.5,2,red\nann,0,1.5,2,red\nid,t,x,y,team\nbob,0.5,4,5,blue\nbob,0,4,4.25,blue".into(),
        lines.into(),
        format!("[{}]", lines.replace("\n\n", "\n").replace('\n', ",\n")),
        format!(r#"{{"type":"FeatureCollection","features":[{}]}}"#, features.join(",")),
        features.join("\n"),
    ];
    for form in forms {
        let recording = read(&form);
        assert_eq!(
            (walks(&recording), &recording.report.bad_rows),
            (expected.clone(), &Vec::new()),
            "{form}"
        );
        assert_eq!(import::open("log", form.as_bytes()).unwrap().format, Format::Trails, "{form}");
    }
}

#[test]
fn a_row_that_cannot_be_read_is_counted_with_its_line() {
    let report =
        read("id,t,x,y\n\n1,0,0.5,0\n1,1,abc,0\n1,2,3\n#DIV/0!,,,\n1,3,1,5,2\n,4,1,1\n1,5,2,2\n").report;
    assert_eq!((report.rows, report.unread), (2, 5));
    let starts = [
        "line 4, column x: \"abc\" is not a number",
        "line 5, column y: a number is missing",
        "line 6, column x",
        "line 7, it has more cells than the header",
        "line 8, column id: the id is missing",
    ];
    report.bad_rows.iter().zip(starts).for_each(|(row, start)| assert!(row.starts_with(start), "{row}"));
    let report =
        read("{\"id\":1,\"t\":0,\"x\":1,\"y\":1}\n{\"id\":1,\"t\":1,\"x\":\n{\"id\":1,\"t\":2,\"y\":1}")
            .report;
    assert_eq!(
        (report.rows, &report.bad_rows[0][..28], &report.bad_rows[1][..16]),
        (1, "line 2, it is not valid JSON", "line 3, column x")
    );
}

#[test]
fn an_ambiguous_file_is_refused_with_the_cause() {
    let cases = [
        ("id;t;x;y\n1;0;1,234;2,345\n", "the comma may mark decimals or thousands"),
        ("id,t,x,x,y\n1,0,1,2,3\n", "more than one column is named \"x\""),
        ("who,when,east,north\n1,0,1,2\n", "no column was recognised as x. Choose it from \"who\", \"when\""),
        ("t,x,y\n0,1,1\n0,2,2\n1,1,2\n1,2,3\n", "no column was recognised as the walker's id"),
        ("id,t,x,y\n1,01/02/2024 10:00,1,1\n", "is no time that is read"),
        ("id,t,x,y\n1,0,1,1\n\"1,1,1,1\n1,2,1,1\n", "line 3: a quote is opened and never closed"),
        ("id,t,x,y\n", "no rows"),
    ];
    cases.iter().for_each(|(text, words)| assert!(refusal(text).contains(words), "{}", refusal(text)));
    assert!(read("id,frame,x,y\n1,0,1,1\n").tick_is_guess);
}

#[test]
fn columns_can_be_chosen_by_name_or_by_number() {
    use TrailColumn::{Id, Team, Time, X, Y};
    let chosen = |text: &str, columns: &[(TrailColumn, &str)]| {
        let columns = columns.iter().map(|&(role, name)| (role, name.into())).collect();
        walks(&trails::read("log", text.as_bytes(), &columns).unwrap())
    };
    let body = CLEAN.split_once('\n').unwrap().1;
    let named = [(Id, "who"), (Time, "When"), (X, "east"), (Y, "north")];
    assert_eq!(chosen(&format!("who,when,east,north,team\n{body}"), &named), walks(&read(CLEAN)));
    assert_eq!(chosen(body, &[(Id, "1"), (Time, "2"), (X, "3"), (Y, "4"), (Team, "5")]), walks(&read(CLEAN)));
    let swapped = chosen(CLEAN, &[(X, "y"), (Y, "x"), (Team, "")]);
    assert_eq!((&*swapped[0].1, swapped[0].2[0]), ("", [2.0, 1.5, 0.0]));
}

#[test]
fn a_new_round_or_a_restarted_clock_begins_another_walker() {
    let rows = |round: &str, y| (0..9).map(|t| format!("7,{t},{t},{y}{round}\n")).collect::<String>();
    let by_round = walks(&read(&format!("id,t,x,y,round\n{}{}", rows(",1", 1), rows(",2", 2))));
    let restarted = read(&format!("id,t,x,y\n{}{}", rows("", 1), rows("", 2)));
    assert_eq!([&*by_round[0].0, &by_round[1].0], ["7, round 1", "7, round 2"]);
    assert!(walks(&restarted).iter().map(|walk| &walk.2).eq(by_round.iter().map(|walk| &walk.2)));
    assert!(restarted.report.notes[0].contains("starts again"));
}

#[test]
fn packing_keeps_decimal_numbers_to_the_bit_and_survives_damage() {
    let mut random = Random::new(1);
    for scale in [1.0, 100.0, 1e4, 1e6] {
        let mut point = |time: u32| {
            [0, 1, 2, 3].map(|i| {
                if i < 3 {
                    (random.below(2_000_000) as f64 - 1e6) / scale
                } else {
                    1.7e9 + f64::from(time) / 8.0
                }
            })
        };
        let walkers =
            vec![LoggedWalker { name: "é".into(), team: 0, points: (0..40).map(&mut point).collect() }];
        let log = Log { has_z: true, teams: vec!["a".into()], walkers, ..Log::default() };
        let text = log.pack();
        assert_eq!(Log::unpack(&text).unwrap(), log);
        assert!((0..text.len()).step_by(4).all(|end| Log::unpack(&text[..end]).is_err()));
    }
}

#[test]
fn trails_travel_in_the_scene_file_and_a_link_says_when_it_cannot_hold_them() {
    let together = |log: String| {
        let files = [
            ("log.csv".to_string(), log.into_bytes()),
            ("hall.wkt".into(), b"POLYGON((0 0,9 0,9 9,0 0))".into()),
        ];
        import::open_together(&files, &Default::default()).unwrap().scene
    };
    let small = together(CLEAN.into());
    assert_eq!((&*small.name, &small.trails.as_ref().unwrap().recordings[..]), ("hall", &[read(CLEAN)][..]));
    assert_eq!(link::read(&link::write(&small).unwrap().fragment).unwrap(), small);

    let large =
        together((0..20_000).fold("id,t,x,y\n".into(), |text, t| text + &format!("1,{t},{},1\n", t % 97)));
    assert_eq!(file::read(&file::write(large.clone())).unwrap(), large);
    assert_eq!(link::write(&large).unwrap().left_out, ["the recorded trails"]);
    let revision = import::open("hall.wkt", b"POLYGON((0 0,8 0,8 8,0 0))").unwrap().scene;
    assert_eq!(large.revised(revision).trails, large.trails);
}

fn table(header: &str, count: u32, row: impl Fn(u32) -> String) -> String {
    (0..count).fold(format!("{header}\n"), |text, i| text + &row(i) + "\n")
}

/// Each walker's name and number of points.
fn sizes(text: &str) -> String {
    let walks = walks(&read(text));
    walks.iter().map(|walk| format!("{}: {}", walk.0, walk.2.len())).collect::<Vec<_>>().join("; ")
}

#[test]
fn matches_rounds_and_teams_tell_walkers_apart_and_gaits_do_not() {
    let matches = table("match,round,id,t,x,y", 8, |i| format!("{},1,a,{i},{i},1", i / 4));
    assert_eq!(sizes(&matches), "a, match 0, round 1: 4; a, match 1, round 1: 4");
    assert_eq!(sizes(&table("id,t,x,y,run", 20, |i| format!("a,{i},{i},1,{}", i / 5 % 2))), "a: 20");
    let runs = table("id,t,x,y,run", 20, |i| format!("a,{},{i},1,{}", i % 10, i / 10));
    assert_eq!(sizes(&runs), "a, round 0: 10; a, round 1: 10");
    let teams = table("team,id,t,x,y", 20, |i| format!("t{},1,{},{i},1", i % 2, i / 2));
    assert_eq!(sizes(&teams), "1, team t0: 10; 1, team t1: 10");
    assert_eq!(
        sizes(&table("team,id,t,x,y", 15, |i| format!("t{},1,{i},{i},1", i / 5 % 2))),
        "1: 5; 1: 5; 1: 5"
    );
    for states in [["walk", "run"], ["patrol", "chase"]] {
        assert_eq!(
            sizes(&table("id,t,x,y,action", 20, |i| format!("a,{i},{i},1,{}", states[i as usize % 2]))),
            "a: 20"
        );
    }
    assert_eq!(sizes(&table("id,t,x,y,event", 12, |i| format!("a,{},{i},1,death", 1 << i))), "");
}

#[test]
fn times_pass_midnight_and_keep_their_units() {
    let night = walks(&read("id,t,x,y\na,23:59:59,1,1\na,00:00:01,2,1\nb,23:59:58,1,2\nb,00:00:00,2,2\n"));
    assert_eq!(
        [&night[0].2[..], &night[1].2],
        [[[1.0, 1.0, 1.0], [2.0, 1.0, 3.0]], [[1.0, 2.0, 0.0], [2.0, 2.0, 2.0]]]
    );
    let units = [
        ("time (msec)", 1e-3, false),
        ("timeMs", 1e-3, false),
        ("time (ticks)", 1.0 / 30.0, true),
        ("time_frames", 1.0 / 30.0, true),
        ("time (turns)", 1.0, true),
    ];
    for (header, tick, guessed) in units {
        let recording = read(&format!("id,{header},x,y\na,0,1,1\na,16,2,1\n"));
        assert_eq!((recording.tick, recording.tick_is_guess), (Some(tick), guessed), "{header}");
    }
    assert_eq!(read("# tickrate: 64\nid,time (ticks),x,y\na,0,1,1\n").tick, Some(1.0 / 64.0));
}

#[test]
fn geojson_lines_are_trails_only_with_a_time_for_each_point() {
    let feature = |properties: &str, kind: &str, line: &str| {
        format!(
            r#"{{"type":"Feature","properties":{{"name":"a"{properties}}},"geometry":{{"type":"{kind}","coordinates":{line}}}}}"#
        )
    };
    let all =
        |features: &[&str]| format!(r#"{{"type":"FeatureCollection","features":[{}]}}"#, features.join(","));
    let ring = "[[0,0],[50,0],[50,50],[0,50],[0,0]]";
    for time in [r#","timestamp":"2024-01-01T10:00:00Z""#, r#","time":[1,2]"#] {
        let walls = all(&[&feature(time, "LineString", ring)]);
        assert_ne!(import::open("walls.geojson", walls.as_bytes()).unwrap().format, Format::Trails);
    }
    let line = feature("", "LineString", ring);
    assert_eq!(sizes(&all(&[&line, &line])), "a: 5; a, part 2: 5");
    let parts = feature(r#","times":[0,5,10,15]"#, "MultiLineString", "[[[5,5],[15,5]],[[25,5],[35,5]]]");
    assert_eq!(walks(&read(&all(&[&parts])))[0].2, [0.0, 5.0, 10.0, 15.0].map(|t| [5.0 + 2.0 * t, 5.0, t]));
    assert!(
        import::open("pts.csv", b"id,x,y\n1,0,0\n2,9,9\n").unwrap().repairs[0].message.contains("invented")
    );
}

#[test]
fn a_file_added_again_keeps_its_settings_and_another_of_its_name_is_kept_beside_it() {
    let text = "id,t,x,y,east\na,0,1,1,5\na,1000,2,1,6\n";
    let mut old =
        trails::read("log.csv", text.as_bytes(), &[(TrailColumn::X, "east".into())].into()).unwrap();
    (old.tick, old.alignment.turn) = (Some(1e-3), 90.0);
    let add = |text: &str, mut choices: serde_json::Value| {
        choices["among"] = serde_json::json!([old]);
        let choices = serde_json::from_value(choices).unwrap();
        trails::TrailReading::new("log.csv", text.as_bytes(), &choices).recording.unwrap()
    };
    assert_eq!(add(text, serde_json::json!({})), old);
    let grown = add(&format!("{text}a,2000,3,1,7\n"), serde_json::json!({}));
    assert_eq!((&*grown.name, walks(&grown)[0].2[2]), ("log.csv", [7.0, 1.0, 2.0]));
    let changed = add(text, serde_json::json!({"x": "x"}));
    assert_eq!((changed.alignment, walks(&changed)[0].2[1]), (old.alignment, [2.0, 1.0, 1.0]));
    let other = add(CLEAN, serde_json::json!({}));
    assert_eq!((&*other.name, other.tick, other.alignment.turn), ("log.csv (2)", Some(1.0), 0.0));
}
