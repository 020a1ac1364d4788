//! Walking and sight where floors are stacked and sloped.

use levelscope::api::{Engine, FloodRequest, PathRequest, Request, Response};
use levelscope::geometry::{Caster, Point3, Soup};
use levelscope::import;
use levelscope::mesh::{Solid, Surfaces};
use levelscope::scene::{
    Barrier, Body, Choices, Level, Link, LinkKind, Place, Scene, Settings, Shape, Team, Wall,
};
use levelscope::sight::Optics;
use rand::RngExt;
use serde_json::json;

use crate::levels::{assert_near, cases, link, p, rectangle, room, shape, wall};

pub fn at(x: f64, y: f64, z: f64) -> Place {
    Point3::new(x, y, z).into()
}

/// An OBJ file with z up.
#[derive(Default)]
pub struct Obj(pub String);

impl Obj {
    pub fn face(mut self, corners: &[[f64; 3]]) -> Self {
        self.0.extend(corners.iter().map(|[x, y, z]| format!("v {x} {y} {z}\n")));
        let indices: Vec<_> = (1..=corners.len()).rev().map(|back| format!("-{back}")).collect();
        Self(format!("{}f {}\n", self.0, indices.join(" ")))
    }

    /// It rises along x from the first height to the second.
    pub fn ramp(self, [x0, y0, x1, y1]: [f64; 4], [z0, z1]: [f64; 2]) -> Self {
        self.face(&[[x0, y0, z0], [x1, y0, z1], [x1, y1, z1], [x0, y1, z0]])
    }

    pub fn block(mut self, plan: [f64; 4], [low, high]: [f64; 2]) -> Self {
        let ring = rectangle(plan);
        for (a, b) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            self = self.face(&[[a.x, a.y, low], [b.x, b.y, low], [b.x, b.y, high], [a.x, a.y, high]]);
        }
        let underside: Vec<_> = ring.iter().rev().map(|corner| [corner.x, corner.y, low]).collect();
        self.face(&underside).ramp(plan, [high; 2])
    }

    pub fn open(&self, choices: &Choices) -> Result<import::Imported, levelscope::InputError> {
        import::open_with("level.obj", self.0.as_bytes(), &|_| unreachable!(), choices)
    }

    pub fn baked_for(&self, body: Body) -> Scene {
        self.open(&Choices { body: Some(body), ..Choices::default() }).unwrap().scene
    }
}

/// A yard of 30 by 12, and a deck 2.6 over its east end.
pub fn deck() -> Obj {
    Obj::default().block([0.0, 0.0, 30.0, 12.0], [-1.0, 0.0]).block([18.0, 0.0, 30.0, 12.0], [2.4, 2.6])
}

pub fn deck_with_ramp() -> Obj {
    deck().ramp([10.0, 0.0, 18.0, 3.0], [0.0, 2.6])
}

pub fn length(scene: &Scene, from: Place, to: Place) -> Option<f64> {
    let engine = Engine::new(&scene.level, &scene.settings).unwrap();
    let request = Request::Path(PathRequest { pairs: vec![[from, to]], routes: false });
    let Response::Path(found) = engine.run(&request).unwrap() else { unreachable!() };
    found.lengths[0]
}

fn sees(level: &Level, settings: &Settings, eye: Place, target: Place) -> bool {
    let surfaces = Surfaces::new(level).unwrap();
    let optics = Optics::new(&surfaces.sight, &Solid::new(level, &surfaces, settings).unwrap(), settings);
    let [eye, target] = [eye, target].map(|place| surfaces.sight.locate(place).unwrap());
    optics.sees(optics.eye(eye), optics.target(target))
}

pub const NO_LEAPS: Body = Body { radius: 0.3, height: 1.8, step: 0.45, slope: 45.0, drop: 0.0, jump: 0.0 };

#[test]
fn nobody_walks_or_sees_through_a_ceiling() {
    let (under, over) = (at(26.0, 6.0, 0.0), at(26.0, 6.0, 2.6));
    let sealed = deck().baked_for(NO_LEAPS);
    assert_eq!([length(&sealed, under, over), length(&sealed, over, under)], [None, None]);
    let scene = deck_with_ramp().baked_for(NO_LEAPS);
    // Out to the ramp's low end, which can be stepped onto from the side, and back.
    assert!((29.0..34.0).contains(&length(&scene, under, over).unwrap()));
    assert!(!sees(&scene.level, &scene.settings, under, over));
    assert!(sees(&scene.level, &scene.settings, under, at(2.0, 6.0, 0.0)));
    assert!(sees(&scene.level, &scene.settings, at(19.0, 6.0, 2.6), at(2.0, 6.0, 0.0)));
    let towering = Settings { eye_height: Some(4.0), ..scene.settings };
    assert!(!sees(&scene.level, &towering, under, over));
}

#[test]
fn a_drop_is_one_way_and_no_deeper_than_the_body_dares() {
    let (yard, top) = (at(14.0, 6.0, 0.0), at(22.0, 6.0, 2.6));
    let scene = deck().baked_for(Body::default());
    assert_near(length(&scene, top, yard).unwrap(), 7.1 + 0.9f64.hypot(2.6), 0.3);
    assert_eq!(length(&scene, yard, top), None);
    assert_eq!(length(&deck().baked_for(Body { drop: 2.5, ..Body::default() }), top, yard), None);
    let railed = deck().block([18.0, 0.0, 18.1, 12.0], [2.6, 3.6]).baked_for(Body::default());
    assert_eq!(length(&railed, top, yard), None);
}

#[test]
fn a_jump_clears_a_gap_only_as_wide_as_the_body_can_jump() {
    let across = |gap: f64| {
        let blocks = Obj::default()
            .block([0.0, 0.0, 9.0, 9.0], [-1.0, 0.0])
            .block([9.0 + gap, 0.0, 20.0, 9.0], [-1.0, 0.0]);
        length(&blocks.baked_for(Body::default()), at(2.0, 4.0, 0.0), at(18.0, 4.0, 0.0))
    };
    assert_near(across(1.3).unwrap(), 16.0, 0.1);
    assert_eq!(across(2.0), None);
}

#[test]
fn low_cover_hides_a_crouching_player_but_not_a_standing_one() {
    let plan = [6.0, 2.0, 6.5, 8.0];
    let baked = Obj::default()
        .block([0.0, 0.0, 10.0, 10.0], [-1.0, 0.0])
        .block(plan, [0.0, 1.25])
        .baked_for(NO_LEAPS);
    let mut drawn = room(&[]);
    drawn.shapes.push(Shape { height: Some(1.25), ..shape(Some(Barrier::StopsWalking), rectangle(plan)) });
    let crouching = Settings { target_height: Some(Settings::CROUCHING), ..Settings::default() };
    for level in [&baked.level, &drawn] {
        assert!(sees(level, &Settings::default(), at(1.0, 5.0, 0.0), at(7.3, 5.0, 0.0)));
        assert!(!sees(level, &crouching, at(1.0, 5.0, 0.0), at(7.3, 5.0, 0.0)));
        assert!(sees(level, &crouching, at(1.0, 5.0, 0.0), at(5.0, 5.0, 0.0)));
    }
    assert!(
        sees(&drawn, &crouching, at(1.0, 5.0, 0.0), at(6.2, 5.0, 0.0)),
        "a spot under cover is on top of it"
    );
}

#[test]
fn areas_of_one_name_each_keep_their_own_storey() {
    let scene = deck().baked_for(NO_LEAPS);
    let area = |z| json!({"name": "A", "kind": "area", "points": rectangle([22.0, 2.0, 28.0, 10.0]), "z": z});
    for heights in [[0.0, 2.6], [2.6, 0.0]] {
        let teams = json!([{"name": "Low", "spawns": [at(2.0, 6.0, 0.0)]}]);
        let markers = json!({"cameras": [], "teams": teams, "marks": heights.map(area)});
        let rules = json!([{"kind": "time", "from": "Low", "to": "A", "most": 4.1}]);
        let brief = json!({"markers": markers, "settings": scene.settings, "questions": {"rules": rules}});
        let request = serde_json::from_value(json!({"type": "check", "brief": brief})).unwrap();
        let answer = Engine::new(&scene.level, &scene.settings).unwrap().run(&request).unwrap();
        let Response::Check(checked) = answer else { unreachable!() };
        assert!(checked.rules[0].passed, "{heights:?}");
    }
}

#[test]
fn nobody_on_tall_cover_looks_over_a_wall() {
    let mut level = room(&[]);
    level.shapes.push(shape(Some(Barrier::Solid), rectangle([4.0, 2.0, 5.0, 8.0])));
    level.shapes.push(Shape {
        height: Some(2.0),
        ..shape(Some(Barrier::StopsWalking), rectangle([3.0, 4.0, 3.9, 6.0]))
    });
    assert!(!sees(&level, &Settings::default(), at(3.8, 5.0, 0.0), at(9.0, 5.0, 0.0)));
    assert!(sees(&level, &Settings::default(), at(3.8, 5.0, 0.0), at(1.0, 5.0, 0.0)));
}

#[test]
fn lengths_follow_the_slope_over_a_hill_whose_ends_are_level() {
    let strip = |x: f64| [x, 0.0, x + 4.0, 2.0];
    let hill =
        Obj::default().ramp(strip(0.0), [0.0, 0.0]).ramp(strip(4.0), [0.0, 3.0]).ramp(strip(8.0), [3.0, 0.0]);
    let scene = hill.ramp(strip(12.0), [0.0, 0.0]).open(&Choices::default()).unwrap().scene;
    let ends = [at(1.0, 1.0, 0.0), at(15.0, 1.0, 0.0)];
    assert_near(length(&scene, ends[0], ends[1]).unwrap(), 16.0, 1e-9);
    let teams = [("a", ends[0]), ("b", at(13.0, 1.0, 0.0))]
        .map(|(name, spawn)| Team { name: name.into(), spawns: vec![spawn] });
    let request = FloodRequest { teams: teams.into(), points: vec![ends[1]], ..FloodRequest::default() };
    let engine = Engine::new(&scene.level, &scene.settings).unwrap();
    let Response::Flood(flood) = engine.run(&Request::Flood(request)).unwrap() else { unreachable!() };
    assert_near(flood.distances["a"][0].unwrap(), 16.0, 1e-9);
    assert_eq!(flood.meeting_points.len(), 1);
    assert_near(flood.meeting_points[0].distance, 7.0, 1e-9);
}

/// A room of 10 by 10, and a gallery 3 over its east half.
fn gallery() -> Level {
    let mut level = Level { heights: vec![0.0, 3.0], ..room(&[]) };
    level.shapes.push(Shape { floor: 1, ..shape(None, rectangle([5.0, 0.0, 10.0, 10.0])) });
    level
}

#[test]
fn stairs_ladders_and_lifts_join_drawn_floors_at_their_own_pace() {
    let (foot, head) = (at(2.0, 5.0, 0.0), at(6.0, 5.0, 3.0));
    for (kind, seconds, expected) in
        [(LinkKind::Stairs, 0.0, 5.0), (LinkKind::Ladder, 0.0, 12.5), (LinkKind::Lift, 4.0, 20.0)]
    {
        let mut level = gallery();
        level.links.push(Link {
            from: foot,
            to: head,
            by: Some(kind),
            ..link(p(0.0, 0.0), p(0.0, 0.0), seconds, false)
        });
        assert_near(length(&Scene { level, ..Scene::default() }, head, foot).unwrap(), expected, 1e-9);
    }
}

#[test]
fn a_railing_makes_a_balcony_of_a_drawn_floor() {
    let (mut level, settings) = (gallery(), Settings::default());
    let (above, hall) = (at(5.5, 3.0, 3.0), at(1.0, 3.0, 0.0));
    assert!(!sees(&level, &settings, above, hall));
    level.walls.push(Wall {
        floor: 1,
        height: Some(1.0),
        ..wall(Barrier::StopsWalking, [5.0, 1.0, 5.0, 5.0])
    });
    assert!(sees(&level, &settings, above, hall));
    assert!(!sees(&level, &settings, at(5.5, 8.0, 3.0), at(1.0, 8.0, 0.0)));
    assert!(!sees(&level, &settings, above, at(8.0, 3.0, 0.0)));
}

#[test]
fn a_height_is_never_taken_for_another_storeys() {
    let mesh = Surfaces::new(&deck().baked_for(NO_LEAPS).level).unwrap().walk;
    let height = |x: f64, z: f64| mesh.locate(at(x, 6.0, z)).map(|spot| mesh.height_at(spot));
    assert_eq!([height(26.0, 0.9), height(26.0, 2.4), height(26.0, 3.5)], [Some(0.0), Some(2.6), Some(2.6)]);
    assert_eq!([height(10.0, 2.6), height(26.0, -2.0)], [None, None]);
}

/// A tilted level is a flat one stretched along x, so the flat analysis is its oracle.
#[test]
fn routes_and_floods_on_a_tilted_level_match_the_same_level_laid_flat() {
    for mut case in cases(60) {
        let (rise, mut boxes) = (case.random.random_range(0.1..0.8f64), Vec::new());
        for _ in 0..8 {
            let [x, y] = [0; 2].map(|_| f64::from(case.random.random_range(1..16)) / 2.0);
            boxes.push([x, y, x + 1.0, y + 1.5]);
        }
        let (flat, stretch) = (Scene { level: room(&boxes), ..Scene::default() }, rise.hypot(1.0));
        let mesh = Surfaces::new(&flat.level).unwrap().walk;
        let tilt =
            |point: levelscope::geometry::Point| [point.x / stretch, point.y, rise * point.x / stretch];
        let obj = mesh
            .triangles()
            .fold(Obj::default(), |obj, triangle| obj.face(&mesh.corners(triangle).map(tilt)));
        let tilted =
            obj.open(&Choices { up: Some(levelscope::scene::Up::Z), ..Choices::default() }).unwrap().scene;
        let points: Vec<_> = (0..12)
            .map(|_| p(case.random.random_range(0.0..10.0), case.random.random_range(0.0..10.0)))
            .collect();
        let (start, lifted) = (p(0.1, 0.2), |point| Place::from(Point3::from(tilt(point))));
        let request = FloodRequest {
            teams: vec![Team { name: "a".into(), spawns: vec![lifted(start)] }],
            points: points.iter().map(|&point| lifted(point)).collect(),
            ..FloodRequest::default()
        };
        let engine = Engine::new(&tilted.level, &tilted.settings).unwrap();
        let Response::Flood(flood) = engine.run(&Request::Flood(request)).unwrap() else { unreachable!() };
        for (&point, &flooded) in points.iter().zip(&flood.distances["a"]) {
            let expected = length(&flat, start.into(), point.into());
            for found in [flooded, length(&tilted, lifted(start), lifted(point))] {
                assert_near(found.unwrap_or(-1.0), expected.unwrap_or(-1.0), 1e-6);
            }
        }
    }
}

#[test]
fn rays_hit_what_testing_every_triangle_hits() {
    for mut case in cases(30) {
        let (scale, shift, on_grid) = (case.scale, 1e3 * case.scale, case.seed % 2 == 0);
        let mut point = |span: f64| {
            let values = [0; 3].map(|_| case.random.random_range(-span..span));
            Point3::from(values.map(|value| if on_grid { value.round() } else { value })) * scale
        };
        let mut soup = Soup::default();
        for _ in 0..300 {
            let corner = point(10.0).raised(shift);
            soup.add(&[corner, corner + point(2.0), corner + point(2.0)]);
        }
        let caster = Caster::new(&soup);
        for _ in 0..200 {
            let off_grid = Point3::new(0.013, 0.171, 0.293) * scale;
            let [from, to] = [0; 2].map(|_| point(12.0).raised(shift) + off_grid);
            let volume = |a: Point3, b: Point3, c: Point3, d: Point3| Point3::normal([a, b, c]).dot(d - a);
            let hits = soup.faces().filter_map(|[a, b, c]| {
                let sides = [[a, b], [b, c], [c, a]].map(|[a, b]| volume(from, to, a, b));
                let [before, after] = [from, to].map(|end| volume(a, b, c, end));
                let through = sides.iter().all(|&side| side > 0.0) || sides.iter().all(|&side| side < 0.0);
                (through && before * after < 0.0).then(|| before / (before - after))
            });
            let expected = hits.reduce(f64::min);
            assert_near(caster.first_hit(from, to).unwrap_or(2.0), expected.unwrap_or(2.0), 1e-6);
            assert_eq!(caster.is_clear(from, to), expected.is_none());
        }
    }
}
