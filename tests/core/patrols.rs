//! Guards' rounds, and when they see a spot.

use levelscope::api::{Engine, read_patrol};
use levelscope::geometry::Point;
use levelscope::scene::{Barrier, Level, Scene};
use rand::RngExt;
use serde_json::{Value, json};

use crate::asking::{assert_refused, engine, request};
use crate::levels::*;

pub fn ask(engine: &Engine, kind: &str, fields: Value) -> Value {
    serde_json::to_value(engine.run(&request(kind, &[fields])).unwrap()).unwrap()
}

pub fn with(mut base: Value, fields: Value) -> Value {
    base.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    base
}

pub fn guard(waypoints: Value, fields: Value) -> Value {
    with(
        json!({"name": "Ann", "circuit": "loop", "speed": 1, "turn_rate": 90, "fov": 60, "waypoints": waypoints}),
        fields,
    )
}

pub fn at(x: f64, y: f64) -> Value {
    json!({"place": {"at": [x, y]}})
}

/// From rows of time, x, y and heading.
pub fn timed(rows: &[[f64; 4]], fields: Value) -> Value {
    let waypoints =
        rows.iter().map(|&[time, x, y, facing]| with(at(x, y), json!({"time": time, "facing": facing})));
    with(guard(waypoints.collect(), json!({"circuit": "timed"})), fields)
}

pub fn brief(stealth: Value) -> Value {
    json!({"brief": {"markers": {"stealth": stealth}, "settings": {}}})
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

/// A guard of a seeded level, as its table says, with no mesh.
pub struct Sentry {
    pub guard: Value,
    rows: Vec<[f64; 4]>,
    pub range: f64,
    pub fov: f64,
}

impl Sentry {
    pub fn new(case: &mut Case) -> Self {
        let (start, mut rows) = (case.any_point(), Vec::new());
        let (mut last, mut time) = (start, 0.0);
        for _ in 0..4 {
            let next = Some(case.any_point()).filter(|&next| case.is_clear(last, next, 1e-3)).unwrap_or(last);
            let Point { x, y } = case.moved(next);
            rows.push([time, x, y, case.random.random_range(-200.0..400.0)]);
            (last, time) = (next, time + f64::from(case.random.random_range(2..5)));
        }
        let (range, fov) =
            (case.random.random_range(2.0..12.0), [30.0, 70.0, 200.0, 360.0][case.random.random_range(0..4)]);
        Self { guard: timed(&rows, json!({"fov": fov, "range": range * case.scale})), rows, range, fov }
    }

    pub fn period(&self) -> f64 {
        self.rows[3][0]
    }

    /// As drawn, with the heading in radians.
    pub fn pose(&self, case: &Case, time: f64) -> (Point, f64) {
        let time = time % self.period();
        let pair = self.rows.windows(2).find(|pair| time <= pair[1][0]).unwrap();
        let [_, x, y, heading] = [0, 1, 2, 3].map(|i| {
            pair[0][i] + (pair[1][i] - pair[0][i]) * (time - pair[0][0]) / (pair[1][0] - pair[0][0])
        });
        let eye = case.as_drawn(p(x, y));
        (
            eye,
            (case.as_drawn(p(x, y) + Point::from_angle(heading.to_radians()) * case.scale) - eye)
                .heading()
                .to_radians(),
        )
    }

    pub fn sees(&self, case: &Case, time: f64, point: Point) -> bool {
        let (eye, heading) = self.pose(case, time);
        eye.distance(point) <= self.range
            && Point::from_angle(heading).angle_to(point - eye).abs().to_degrees() <= self.fov / 2.0
            && case.in_sight(eye, point)
    }
}

fn round(level: &Level, guard: Value) -> Value {
    ask(&engine(level), "patrols", brief(json!({"guards": [guard]})))["guards"][0].take()
}

fn pose(level: &Level, guard: &Value, time: f64) -> [f64; 3] {
    let cone =
        ask(&engine(level), "cones", with(brief(json!({"guards": [guard]})), json!({"time": time})))["cones"]
            [0]
        .take();
    [&cone["at"][0], &cone["at"][1], &cone["heading"]]
        .map(|value| ((number(value) * 1e6).round() / 1e6).rem_euclid(360.0))
}

#[test]
fn a_round_takes_its_walks_round_walls_its_turns_and_its_waits() {
    let level = room(&[[4.0, 0.0, 6.0, 5.0]]);
    let waypoints = json!([at(1.0, 1.0), with(at(9.0, 1.0), json!({"wait": 3}))]);
    let found = round(&level, guard(waypoints, json!({"speed": 2, "circuit": "back-and-forth"})));
    assert_near(number(&found["length"]), 24.0, 1e-9);
    let turns = 4.0 * 4f64.atan2(3.0).to_degrees() + 360.0;
    assert_near(number(&found["period"]), 12.0 + 3.0 + turns / 90.0, 1e-9);
}

#[test]
fn a_loop_closes_and_a_back_and_forth_retraces_its_steps() {
    let waypoints = json!([at(1.0, 1.0), at(5.0, 1.0), at(5.0, 4.0)]);
    let length =
        |circuit| number(&round(&room(&[]), guard(waypoints.clone(), json!({"circuit": circuit})))["length"]);
    assert_near(length("loop"), 12.0, 1e-9);
    assert_near(length("back-and-forth"), 14.0, 1e-9);
}

#[test]
fn a_guard_faces_as_told_and_an_offset_is_a_head_start() {
    let waypoints = json!([with(at(1.0, 1.0), json!({"facing": 90, "wait": 2})), at(9.0, 1.0)]);
    let [plain, ahead] = [0, 4].map(|offset| guard(waypoints.clone(), json!({"offset": offset})));
    assert_eq!(pose(&room(&[]), &plain, 1.0), [1.0, 1.0, 90.0]);
    assert_eq!(pose(&room(&[]), &plain, 2.5), [1.0, 1.0, 45.0]);
    assert_eq!(pose(&room(&[]), &plain, 6.0), [4.0, 1.0, 0.0]);
    assert_eq!(pose(&room(&[]), &ahead, 2.0), [4.0, 1.0, 0.0]);
}

#[test]
fn a_camera_sweeps_to_and_fro_or_spins() {
    let camera =
        |sweep| guard(json!([with(at(0.0, 5.0), json!({"facing": 0, "wait": 1}))]), json!({"sweep": sweep}));
    assert_eq!(
        [0.5, 1.5, 2.5, 3.5].map(|time| pose(&room(&[]), &camera(90), time)[2]),
        [315.0, 0.0, 45.0, 0.0]
    );
    assert_eq!([2.0, 4.0].map(|time| pose(&room(&[]), &camera(360), time)[2]), [90.0, 270.0]);
}

#[test]
fn a_guard_takes_a_link_and_is_never_between_its_ends() {
    let mut level = room(&[[4.0, -1.0, 6.0, 11.0]]);
    level.links.push(link(p(3.0, 5.0), p(7.0, 5.0), 2.0, false));
    let waypoints = json!([with(at(1.0, 5.0), json!({"facing": 0})), at(9.0, 5.0)]);
    let walker = guard(waypoints, json!({}));
    assert_eq!([2.9, 3.1, 5.0].map(|time| pose(&level, &walker, time)[0]), [3.0, 7.0, 8.0]);
}

#[test]
fn each_fault_is_flagged_at_its_place_and_stops_every_answer() {
    let level = room(&[[4.0, -1.0, 6.0, 11.0]]);
    for (faulty, words, place) in [
        (
            guard(json!([at(1.0, 1.0), at(5.0, 5.0)]), json!({})),
            "Ann: waypoint 2 is off the floor",
            [5.0, 5.0],
        ),
        (
            guard(json!([at(1.0, 1.0), at(8.0, 5.0)]), json!({})),
            "waypoint 2 cannot be reached from waypoint 1",
            [8.0, 5.0],
        ),
        (
            timed(&[[0.0, 1.0, 1.0, 0.0], [5.0, 1.0, 2.0, 0.0], [4.0, 1.0, 3.0, 0.0]], json!({})),
            "time runs backwards",
            [1.0, 3.0],
        ),
        (timed(&[[0.0, 1.0, 1.0, 0.0], [0.0, 1.0, 2.0, 0.0]], json!({})), "in another place", [1.0, 2.0]),
        (timed(&[[0.0, 1.0, 1.0, 0.0], [5.0, 8.0, 2.0, 0.0]], json!({})), "in a straight line", [8.0, 2.0]),
        (guard(json!([at(1.0, 1.0), at(3.0, 9.0)]), json!({"speed": 0.001})), "3600 s", [1.0, 1.0]),
    ] {
        let fault = round(&level, faulty.clone())["fault"].take();
        assert!(fault["message"].as_str().unwrap().contains(words), "{fault}");
        assert_eq!(fault["at"], json!(place));
        assert_refused(&engine(&level), &request("gaps", &[brief(json!({"guards": [faulty]}))]), words);
    }
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let read = |text: &str| read_patrol("tables/night shift.csv", text.as_bytes(), &Scene::default());
    let clean = read("t,x,y,heading\n0,1,1.5,90\n4,2,1,450\n").unwrap();
    assert_eq!(
        (&*clean[0].name, clean[0].waypoints[1].facing, clean[0].waypoints[1].time),
        ("night shift", Some(450.0), Some(4.0))
    );
    assert_eq!(read("Guard\r\n\r\nFacing (°);Y;X;Time (s)\r\n90;1,5;1;0\r\n;;;\r\n450;1;2;4\r\n"), Ok(clean));
    let two = read("guard,t,x,y,heading\nAnn,0,1,1,0\nBo,0,2,2,0\nAnn,5,1,2,0\n").unwrap();
    assert_eq!(
        two.iter().map(|guard| (&*guard.name, guard.waypoints.len())).collect::<Vec<_>>(),
        [("Ann", 2), ("Bo", 1)]
    );
    assert!(read("t,x,y\n0,1,1\n").unwrap_err().to_string().contains("t, x, y, heading"));
}

#[test]
fn the_span_is_a_common_multiple_of_the_rounds_if_they_have_a_short_one() {
    let span = |periods: [f64; 2]| {
        let guards =
            periods.map(|period| timed(&[[0.0, 5.0, 5.0, 0.0], [period, 5.0, 5.0, 360.0]], json!({})));
        ask(&engine(&room(&[])), "patrols", brief(json!({"guards": guards})))["span"].take()
    };
    assert_eq!(span([6.0, 10.0]), json!({"seconds": 30.0, "repeats": true}));
    assert_eq!(span([6.0, 10.123]), json!({"seconds": 300.0, "repeats": false}));
}

#[test]
fn glass_is_seen_through_and_smoke_and_closed_doors_are_not() {
    let share = |barrier| {
        let level = Level { walls: vec![wall(barrier, [5.0, 0.0, 5.0, 10.0])], ..room(&[]) };
        let asked = with(
            brief(json!({"guards": [guard(json!([at(1.0, 5.0)]), json!({}))]})),
            json!({"points": [{"at": [9, 5]}]}),
        );
        number(&ask(&engine(&level), "seen", asked)["points"][0]["share_seen"])
    };
    let barriers = [Barrier::StopsWalking, Barrier::OpenDoor, Barrier::StopsSight, Barrier::ClosedDoor];
    assert_eq!(barriers.map(share), [1.0, 1.0, 0.0, 0.0]);
}

#[test]
fn a_gap_runs_on_from_the_end_of_a_round_into_its_start() {
    let spinner = timed(&[[0.0, 5.0, 5.0, 180.0], [12.0, 5.0, 5.0, 540.0]], json!({"range": 4}));
    let found = ask(&engine(&room(&[])), "gaps", brief(json!({"guards": [spinner]})));
    assert_near(number(&found["never_seen"]["area"]), 100.0 - 16.0 * std::f64::consts::PI, 0.2);
    assert_near(number(&found["share_seen"]["most"]), 1.0 / 6.0, 0.002);
    for extreme in ["least", "most"] {
        assert_near(number(&found["longest_gap"][extreme]), 10.0, 0.021);
    }
}

#[test]
fn timelines_and_heat_maps_agree_with_brute_force() {
    for mut case in cases(28) {
        let (engine, sentries) = (engine(&case.level()), [(); 2].map(|()| Sentry::new(&mut case)));
        let mut asked = brief(json!({"guards": sentries.each_ref().map(|each| &each.guard), "span": 25}));
        let times = || (0..1000).map(|step| (f64::from(step) + 0.4321) / 40.0);
        let points = [(); 6].map(|()| case.free_point());
        let seen = |time, point| sentries.iter().any(|sentry| sentry.sees(&case, time, point));

        let places = points.map(|point| json!({"at": case.moved(point)}));
        let found = ask(&engine, "seen", with(asked.clone(), json!({"points": places})));
        for (point, found) in points.into_iter().zip(found["points"].as_array().unwrap()) {
            let stretches: Vec<[f64; 2]> = serde_json::from_value(found["seen"].clone()).unwrap();
            let within = |time: f64, slack: f64| {
                stretches.iter().any(|[from, to]| (from - slack..=to + slack).contains(&time))
            };
            assert!(times().all(|time| if seen(time, point) {
                within(time, 0.0)
            } else {
                !within(time, -0.021)
            }));
        }

        asked["brief"]["questions"] = json!({"spacing": 0.25 * case.scale});
        let samples = ask(&engine, "gaps", with(asked, json!({"samples": true})))["samples"].take();
        for sample in samples.as_array().unwrap().iter().step_by(97) {
            let point = case.as_drawn(p(number(&sample[0]), number(&sample[1])));
            let share = times().filter(|&time| seen(time, point)).count() as f64 / 1000.0;
            assert_near(number(&sample[3]), share, 0.02);
        }
    }
}

#[test]
fn a_narrow_blind_side_leaves_its_gaps() {
    let spinner = timed(&[[0.0, 5.0, 5.0, 0.0], [60.0, 5.0, 5.0, 360.0]], json!({"fov": 354}));
    let found = ask(&engine(&room(&[])), "gaps", brief(json!({"guards": [spinner]})));
    assert_near(number(&found["longest_gap"]["mean"]), 1.0, 0.02);
}

#[test]
fn a_guard_who_only_rides_a_lift_is_not_still() {
    let mut level = Level { heights: vec![0.0, 3.0], ..room(&[]) };
    level.shapes.push(levelscope::scene::Shape { floor: 1, ..level.shapes[0].clone() });
    level.links.push(link(p(2.0, 5.0), p(2.0, 5.0), 2.0, false));
    level.links[0].to.floor = 1;
    let found = round(&level, guard(json!([at(2.0, 5.0), {"place": {"at": [2, 5], "floor": 1}}]), json!({})));
    assert_eq!(found["still"], false, "{found}");
}
