use levelscope::api::{Brief, Engine, Request, Response, Status, TrailPart, TrailsRequest, TrailsResponse};
use levelscope::geometry::{Point, Random};
use levelscope::scene::{Alignment, Barrier, Level, Scene, Simulation, TrailFilter, Trails, file};
use levelscope::trails::Origin;

use crate::arena::{area, scene, team};
use crate::asking::answers;
use crate::levels::{assert_near, cases, p, rectangle, room, wall};
use crate::trail_files::read;

pub fn recorded(text: &str) -> Trails {
    Trails { recordings: vec![read(text)], ..Trails::default() }
}

pub fn customs_house() -> Scene {
    file::read(include_str!("../../www/samples/customs.levelscope.json")).unwrap()
}

fn ask_with(scene: &Scene, trails: &Trails, request: TrailsRequest) -> TrailsResponse {
    let request = TrailsRequest { brief: Brief::from(scene), trails: trails.clone(), ..request };
    let engine = Engine::new(&scene.level, &scene.settings).unwrap();
    let Some(Response::Trails(found)) = answers(&engine, &Request::Trails(Box::new(request))).pop() else {
        panic!()
    };
    *found
}

fn ask(scene: &Scene, trails: &Trails, parts: &[TrailPart]) -> TrailsResponse {
    ask_with(scene, trails, TrailsRequest { parts: parts.into(), ..TrailsRequest::default() })
}

fn bare(level: Level) -> Scene {
    Scene { level, ..Scene::default() }
}

/// From 1, 1 to 9, 1 at 1 m/s, with a wait of 4 s at the end.
const WALK: &str = "id,t,x,y,team,event\na,0,1,1,Red,\na,8,9,1,Red,\na,12,9,1,Red,death\n";

#[test]
fn points_off_the_floor_and_steps_through_walls_are_those_of_brute_force() {
    for mut case in cases(40) {
        let mut random = Random::new(case.seed);
        let mut points: Vec<Point> = (0..40).map(|_| case.free_point()).collect();
        let solid = (0..).map(|_| p(12.0 * random.share() - 1.0, 12.0 * random.share() - 1.0));
        points.extend(solid.filter(|&point| !case.is_free(point, -1e-3)).take(5));
        let rows = points
            .iter()
            .map(|&point| case.moved(point))
            .zip(0..)
            .map(|(at, t)| format!("1,{t},{:?},{:?}\n", at.x, at.y));
        let mut trails = recorded(&format!("id,t,x,y\n{}", rows.collect::<String>()));
        trails.filter.teleport_speed = Some(1e12);
        let found = ask(&bare(case.level()), &trails, &[]);
        let blocked = points[..40].windows(2).filter(|pair| !case.is_clear(pair[0], pair[1], 1e-9)).count();
        assert_eq!((found.point_count, found.off_floor, found.crossings), (45, 5, blocked));
    }
}

#[test]
fn a_teleport_splits_a_trail_and_counts_for_no_length_or_time() {
    let rows = [1.0, 1.1, 1.2, 1.3, 1.4, 9.0, 9.1].iter().zip(0..).map(|(x, t)| format!("1,0.{t},{x},1\n"));
    let mut trails = recorded(&format!("id,t,x,y\n{}", rows.collect::<String>()));
    let level = bare(room(&[[4.0, 0.0, 5.0, 5.0]]));
    let found = ask(&level, &trails, &[TrailPart::Walkers, TrailPart::Replay]);
    assert_eq!((found.teleports, found.crossings, found.replay.unwrap().pieces[0].0.len()), (1, 0, 2));
    assert_near(found.walkers.unwrap()[0].length, 0.5, 1e-9);
    assert_near(found.seconds, 0.5, 1e-9);
    trails.filter.teleport_speed = Some(100.0);
    let found = ask(&level, &trails, &[]);
    assert_eq!((found.teleports, found.crossings), (0, 1));
}

#[test]
fn two_matched_points_land_where_they_were_put() {
    let mut random = Random::new(2);
    for flip_y in [false, true] {
        let old = Alignment { flip_y, turn: 40.0, scale: 3.0, offset: p(5.0, -2.0), ..Alignment::default() };
        let [a, b, to_a, to_b] = [(); 4].map(|()| random.direction() * (50.0 * random.share()));
        let at = |alignment: Alignment, point: Point| alignment.mapping()(point.at_height(0.0)).plan();
        let new = old.matched([[at(old, a), to_a], [at(old, b), to_b]]).unwrap();
        assert!(at(new, a).distance(to_a) + at(new, b).distance(to_b) < 1e-9 && new.flip_y == flip_y);
        assert!(old.matched([[a, to_a], [a, to_b]]).is_err());
    }
    let mut trails = recorded("id,t,x,y\n1,0,100,-100\n1,1,300,-100\n");
    assert_eq!(ask(&bare(room(&[])), &trails, &[]).off_floor, 2);
    trails.recordings[0].alignment =
        Alignment { flip_y: true, scale: 0.01, offset: p(1.0, 0.0), ..Alignment::default() };
    let points = ask(&bare(room(&[])), &trails, &[TrailPart::Points]).points.unwrap();
    assert_eq!(points.positions().map(|at| at.point).collect::<Vec<_>>(), [p(2.0, 1.0), p(4.0, 1.0)]);
}

#[test]
fn heights_choose_the_floor_and_each_filter_keeps_its_own() {
    let text = "id,t,x,y,z,team\nup,0,8,27.5,3.6,A\nup,1,8,27.6,3.6,A\ndown,0,8,27.5,0.1,B\ndown,5,8,27.6,0.1,B\n\
                stairs,0,8,21,0,B\nstairs,2,8,27.5,3.5,B\n";
    let kept = |filter| {
        let found = ask(&customs_house(), &Trails { filter, ..recorded(text) }, &[TrailPart::Points]);
        assert_eq!((found.point_count + found.filtered, found.off_floor, found.crossings), (6, 0, 0));
        found.points.unwrap().positions().map(|at| at.z.unwrap()).collect::<Vec<_>>()
    };
    let all = TrailFilter::default;
    assert_eq!(kept(all()), [3.5, 3.5, 0.0, 0.0, 0.0, 3.5]);
    assert_eq!(kept(TrailFilter { floor: Some(1), ..all() }), [3.5; 3]);
    assert_eq!(kept(TrailFilter { highest: Some(1.0), ..all() }), [0.0; 3]);
    assert_eq!(kept(TrailFilter { teams: Some(vec!["a".into()]), ..all() }), [3.5; 2]);
    assert_eq!(kept(TrailFilter { from: Some(1.5), ..all() }), [0.0, 3.5]);
    assert!(ask(&customs_house(), &recorded(WALK), &[]).notes[0].contains("taken to lie on floor 0"));
}

#[test]
fn heat_maps_hold_all_of_the_time_and_every_event() {
    let parts = vec![TrailPart::Presence, TrailPart::Events];
    let found = ask_with(
        &bare(room(&[])),
        &recorded(WALK),
        TrailsRequest { parts, spacing: Some(2.0), ..TrailsRequest::default() },
    );
    let (presence, events) = (found.presence.unwrap(), found.events.unwrap());
    assert_near(presence.total, 12.0, 1e-9);
    let cell = |at: Point| [at.x, at.y].map(|value| (value / 2.0) as u32);
    assert_eq!((cell(presence.peak.unwrap().point), presence.missed), ([4, 0], 0.0));
    assert_near(presence.spread.share, 0.2, 1e-9);
    assert_near(presence.cells.unwrap().0.iter().find(|cell| cell[0] == 5.0).unwrap()[3], 2.0, 1e-9);
    assert_eq!(
        (events.total, cell(events.peak.unwrap().point), found.event_kinds),
        (1.0, [4, 0], vec![("death".into(), 1)])
    );
}

#[test]
fn flow_lines_count_passes_and_clusters_find_the_waits_on_each_side_of_a_wall() {
    let lane = |id: u32| {
        (0..=80)
            .map(move |i| format!("{id},{i},{},{}\n", 1.0 + f64::from(i) / 10.0, 1.0 + f64::from(id) / 20.0))
    };
    let wait = |id, y, rows| (0..rows).map(move |t| format!("{id},{t},5,{y}\n"));
    let rows = (0..4).flat_map(lane).chain(wait("a", 6.9, 301)).chain(wait("b", 7.1, 201));
    let level = Level { walls: vec![wall(Barrier::Solid, [0.0, 7.0, 10.0, 7.0])], ..room(&[]) };
    let request = TrailsRequest {
        parts: vec![TrailPart::Flow, TrailPart::Clusters],
        spacing: Some(1.0),
        ..TrailsRequest::default()
    };
    let found =
        ask_with(&bare(level), &recorded(&format!("id,t,x,y\n{}", rows.collect::<String>())), request);
    assert_eq!(found.flow.unwrap().bands.iter().map(|band| band.range).collect::<Vec<_>>(), [[4, 4]]);
    let clusters: Vec<_> = found.clusters.unwrap().iter().map(|own| (own.at.point, own.seconds)).collect();
    assert_eq!(clusters[..2], [(p(5.0, 6.9), 300.0), (p(5.0, 7.1), 200.0)]);
}

#[test]
fn time_in_an_area_and_arrivals_stand_beside_the_floods() {
    let marks =
        vec![area("End", rectangle([6.0, 0.0, 10.0, 2.0])), area("Aside", rectangle([0.0, 7.0, 2.0, 9.0]))];
    let found =
        ask(&scene(room(&[]), Vec::new(), marks), &recorded(WALK), &[TrailPart::Areas]).areas.unwrap();
    let pace = scene(room(&[]), Vec::new(), Vec::new()).settings.pace();
    assert_near(found[0].walkers.as_ref().unwrap()[0].share.unwrap(), 7.0 / 12.0, 0.002);
    assert_near(found[0].floor_share, 0.08, 1e-9);
    assert_near(found[0].arrivals[0].first.unwrap(), 5.0, 0.02);
    assert_near(found[0].arrivals[0].flood.unwrap(), 5.0 / pace, 1e-9);
    assert_eq!((found[1].share, found[1].arrivals[0].arrived, found[1].arrivals[0].median), (0.0, 0, None));
    assert_near(found[1].arrivals[0].flood.unwrap(), 6.0 / pace, 1e-9);
}

#[test]
fn a_walkers_coverage_stands_beside_the_tours_from_its_start() {
    // Nothing on the first leg sees past the wall's end, which is 1 m from the room's side.
    let level = Level { walls: vec![wall(Barrier::Solid, [0.0, 5.0, 9.0, 5.0])], ..room(&[]) };
    let text = "id,t,x,y\n1,10,1,4.999\n1,12,9.5,4.999\n1,13,9.5,6\n";
    let found = ask(&bare(level), &recorded(text), &[TrailPart::Coverage]).coverage.unwrap();
    let own = &found.curves[0].curve.0;
    assert_near(own[0][1], 0.5, 0.001);
    assert_eq!((own[0][0], own[own.len() - 1], found.curves.len()), (0.0, [3.0, 1.0], 7));
    assert!(
        found.curves[1..]
            .iter()
            .all(|tour| tour.matched.is_some() && (tour.curve.0[0][1] - 0.5).abs() < 0.001)
    );
}

#[test]
fn drawn_and_simulated_trails_keep_to_the_floor_and_say_what_they_are() {
    let level = scene(room(&[[4.0, 0.0, 6.0, 5.0]]), vec![team("Red", &[p(1.0, 1.0)])], Vec::new());
    let drawn = vec![vec![p(1.0, 1.0).into(), p(5.0, 1.0).into(), p(9.0, 1.0).into()]];
    let found = ask(&level, &Trails { drawn, ..Trails::default() }, &[TrailPart::Walkers]);
    assert_near(found.walkers.as_ref().unwrap()[0].length, 12.0, 1e-9);
    assert_eq!((found.drawn, found.walkers.unwrap()[0].origin), (1, Origin::Drawn));
    assert!(found.notes[0].starts_with("point 2 of drawn trail 1 is where no walker can stand"));

    let trails = Trails { simulation: Some(Simulation { walkers: 3, seed: 1 }), ..Trails::default() };
    for case in cases(20) {
        let found = ask(&bare(case.level()), &trails, &[TrailPart::Points]);
        assert_eq!((found.simulated, found.off_floor), (3, 0));
        for pair in found.points.unwrap().0.windows(2).filter(|pair| pair[1][5] > 0.0) {
            let [a, b] = [pair[0], pair[1]].map(|row| case.as_drawn(p(row[0], row[1])));
            assert!(case.in_sight(a, b) && pair[1][2] >= pair[0][2], "{a} to {b}");
        }
    }
}

#[test]
fn a_death_or_a_gap_in_the_log_is_not_walked() {
    // Two lives of 8 m and 4 s.
    let lives = |death: &str, between: &str, second: f64| {
        let life = |from: f64, last: &str| {
            let row = |i| {
                format!("a,{},{},1,{}\n", from + f64::from(i) / 2.0, 1 + i, if i == 8 { last } else { "" })
            };
            (0..9).map(row).collect::<String>()
        };
        recorded(&format!("id,t,x,y,event\n{}{between}{}", life(0.0, death), life(second, "")))
    };
    let cases = [
        lives("", "", 14.0),
        lives("death", "", 5.0),
        lives("PlayerDied", "a,4.5,9,1,\na,5,9,1,\n", 6.0),
        lives("death", "", 0.0),
    ];
    for (trails, gaps) in cases.iter().zip([1, 1, 1, 0]) {
        let found = ask(&bare(room(&[])), trails, &[TrailPart::Walkers]);
        let length: f64 = found.walkers.unwrap().iter().map(|walker| walker.length).sum();
        assert_eq!((length, found.seconds, found.gaps, found.teleports), (16.0, 8.0, gaps, 0));
    }
    let rows = (0..12).map(|i| format!("a,{},{},1\n", i + 60 * (i / 6), 1.0 + f64::from(i) / 2.0));
    let waited = ask(&bare(room(&[])), &recorded(&format!("id,t,x,y\n{}", rows.collect::<String>())), &[]);
    assert_eq!((waited.gaps, waited.seconds), (0, 71.0));
}

#[test]
fn the_presence_of_one_long_trail_pauses_and_holds_all_of_its_time() {
    let rows = (0..40_001).map(|i| format!("a,{},{1},{1}\n", 4 * i, 1 + 8 * (i % 2)));
    let (level, trails) = (bare(room(&[])), recorded(&format!("id,t,x,y\n{}", rows.collect::<String>())));
    let request = TrailsRequest {
        brief: Brief::from(&level),
        trails,
        parts: vec![TrailPart::Presence],
        ..TrailsRequest::default()
    };
    let engine = Engine::new(&level.level, &level.settings).unwrap();
    let (mut job, mut pauses) = (engine.start(&Request::Trails(Box::new(request))).unwrap(), 0);
    let found = loop {
        match job.step(1).unwrap() {
            Status::Working(_) => pauses += 1,
            Status::Done(found) => break found,
        }
    };
    let Response::Trails(found) = *found else { panic!() };
    assert!(pauses > 50, "{pauses}");
    assert_near(found.presence.unwrap().total, 160_000.0, 1e-3);
}
