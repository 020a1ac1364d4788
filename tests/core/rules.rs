use levelscope::api::{CompareRequest, FieldRequest, Request};
use levelscope::scene::{Level, Mark, MarkKind, Place, Revision, Scene};
use serde_json::json;

use crate::arena::{answer, area, scene, team};
use crate::levels::{assert_near, p, rectangle, room};

/// Two teams face each other along the middle, with a block between them.
fn duel(level: Level, rules: serde_json::Value) -> Scene {
    let marks =
        [("Site", [0.0, 0.0, 2.0, 1.0]), ("Far", [8.0, 0.0, 10.0, 1.0]), ("Mid", [4.0, 3.0, 6.0, 7.0])];
    let marks = marks.into_iter().map(|(name, corners)| area(name, rectangle(corners)));
    let mut scene =
        scene(level, vec![team("Red", &[p(1.0, 5.0)]), team("Blue", &[p(9.0, 5.0)])], marks.collect());
    scene.markers.cameras = vec![Place::from(p(0.0, 0.0)).into()];
    scene.questions.rules = serde_json::from_value(rules).unwrap();
    scene
}

#[test]
fn each_rule_passes_fails_or_is_an_error() {
    for (rule, outcome, words) in [
        (json!({"kind": "no-sightline", "from": "Red", "to": "Blue"}), "pass", "none"),
        (json!({"kind": "no-sightline", "from": "Site", "to": "Blue"}), "fail", "there is one"),
        (json!({"kind": "time", "from": "Site", "to": "Far", "least": 6, "most": 6}), "pass", "6 s"),
        (json!({"kind": "time", "from": "Site", "to": "Far", "least": 6.001}), "fail", "6.000000 s"),
        (json!({"kind": "time", "from": "Site", "to": "Far", "least": 7, "most": 5}), "error", "least"),
        (
            json!({"kind": "lead", "from": "Red", "other": "Blue", "to": "Site", "seconds": 4}),
            "pass",
            "4.06 s early",
        ),
        (
            json!({"kind": "lead", "from": "Red", "other": "Blue", "to": "Far", "seconds": 0}),
            "fail",
            "4.06 s late",
        ),
        (json!({"kind": "meeting", "within": "Mid"}), "pass", "4.16 s"),
        (json!({"kind": "meeting", "within": "Site"}), "fail", "outside"),
        (json!({"kind": "coverage", "share": 0.7}), "pass", "they see"),
        (json!({"kind": "coverage", "share": 0.95}), "fail", "they see"),
        (json!({"kind": "reachable"}), "pass", "nothing"),
        (json!({"kind": "no-sightline", "from": "Red", "to": "Deleted"}), "error", "\"Deleted\""),
        (json!({"kind": "meeting", "within": "Red"}), "error", "only points"),
    ] {
        let scene = duel(room(&[[4.0, 4.0, 6.0, 6.0]]), json!([rule]));
        let verdict = answer!(Check, &scene, |brief| Request::Check { brief }).rules.remove(0);
        assert!(verdict.outcome() == outcome && verdict.message.contains(words), "{rule}: {verdict:?}");
        assert_eq!(verdict.passed, outcome == "pass");
        let evidence = &verdict.evidence;
        assert!(
            outcome != "fail" || evidence.lines.len() + evidence.points.len() + evidence.triangles.len() > 0
        );
    }
    let split = duel(room(&[[4.0, 0.0, 6.0, 10.0]]), json!([{"kind": "reachable"}]));
    assert_eq!(
        answer!(Check, &split, |brief| Request::Check { brief }).rules[0].message,
        "40 m² cannot be reached from Red"
    );
}

#[test]
fn a_comparison_lists_what_a_moved_block_changed() {
    let rules = json!([{"kind": "no-sightline", "from": "Red", "to": "Blue"}, {"kind": "reachable"}]);
    let [old, new] =
        [[4.0, 4.0, 6.0, 6.0], [4.0, 0.0, 6.0, 2.0]].map(|block| duel(room(&[block]), rules.clone()));
    let before = Revision {
        name: "old".into(),
        level: old.level.clone(),
        markers: old.markers.clone(),
        settings: old.settings,
        rules: old.questions.rules.clone(),
    };
    let compare = |scene| {
        answer!(Compare, scene, |brief| Request::Compare(Box::new(CompareRequest {
            brief,
            before: before.clone()
        })))
    };
    let found = compare(&new);
    assert_eq!(
        found.rules.iter().map(|rule| (&*rule.after.name, rule.after.passed)).collect::<Vec<_>>(),
        [("No sightline from Red to Blue", false)]
    );
    let rotation = found.timings.iter().find(|change| change.name == "Rotation from Site to Far").unwrap();
    assert_near(rotation.after.unwrap() - rotation.before.unwrap(), 2.0 * 5f64.sqrt() - 4.0, 1e-9);
    assert!(found.timings.iter().all(|change| change.name != "Red to Site"));
    for (name, opened) in [("Red to Blue", true), ("Site to Far", false)] {
        assert!(
            found.sightlines.iter().any(|change| (&*change.name, change.opened) == (name, opened)),
            "{name}"
        );
    }
    let mut renamed = old.clone();
    renamed.markers.teams.reverse();
    renamed.markers.marks[1].name = "Other".into();
    renamed.questions.rules.remove(0);
    let same = compare(&renamed);
    assert_eq!(
        (&same.rules_removed[..], same.rules_added.len()),
        (&["No sightline from Red to Blue".to_owned()][..], 0)
    );
    assert_eq!(same.timings.len() + same.sightlines.len() + same.rules.len(), 0);

    let change = |scene| {
        let request = |brief| {
            Request::Field(Box::new(FieldRequest {
                brief,
                name: "openness".into(),
                before: Some(before.clone()),
                ..FieldRequest::default()
            }))
        };
        answer!(Field, scene, request).change.unwrap()
    };
    assert_eq!(change(&old).area, 0.0);
    assert!(change(&new).least.unwrap() < -10.0 && change(&new).most.unwrap() > 10.0);
}

#[test]
fn no_rule_passes_on_half_of_its_input() {
    let verdict = |rule: serde_json::Value, change: &dyn Fn(&mut Scene)| {
        let mut scene = duel(room(&[]), json!([rule]));
        change(&mut scene);
        let verdict = answer!(Check, &scene, |brief| Request::Check { brief }).rules.remove(0);
        format!("{}: {}", verdict.outcome(), verdict.message)
    };
    let far = || json!({"kind": "time", "from": "Red", "to": "Far", "least": 1});
    assert!(
        verdict(far(), &|scene| scene.markers.teams[1].name = "Red".into()).starts_with("error: two teams")
    );
    let group = Mark { kind: MarkKind::Group, ..area("Far", vec![p(1.0, 5.0)]) };
    assert!(
        verdict(far(), &|scene| scene.markers.marks.push(group.clone()))
            .starts_with("error: an area and a group")
    );
    assert!(
        verdict(far(), &|scene| scene.markers.marks.push(area("Far", rectangle([20.0, 0.0, 21.0, 1.0]))))
            .starts_with("error: one of")
    );

    let cross = [area("X", rectangle([5.9, 0.0, 6.1, 3.0])), area("Y", rectangle([4.5, 1.4, 7.5, 1.6]))];
    let rule = json!({"kind": "time", "from": "X", "to": "Y", "least": 0.1});
    assert_eq!(verdict(rule, &|scene| scene.markers.marks.extend(cross.clone())), "fail: it takes 0 s");

    // Rows of spawns meet in one wave, which is listed once.
    let rows = |scene: &mut Scene| {
        scene.markers.teams = [("Red", 1.0), ("Blue", 9.0)]
            .map(|(name, x)| team(name, &[p(x, 1.5), p(x, 2.5), p(x, 3.5)]))
            .into();
        scene.markers.marks = (1..4)
            .map(f64::from)
            .map(|y| area(&y.to_string(), rectangle([4.0, y + 0.2, 6.0, y + 0.8])))
            .collect();
    };
    for within in ["1", "2", "3"] {
        assert_eq!(
            verdict(json!({"kind": "meeting", "within": within}), &rows),
            "pass: teams meet there at 4 s"
        );
    }
}
