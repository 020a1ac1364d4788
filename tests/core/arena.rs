//! Scenes for the tests about competitive maps.

use levelscope::api::{Brief, Engine, Request, Response};
use levelscope::geometry::Point;
use levelscope::scene::{Level, Mark, MarkKind, Scene, Team};

pub fn team(name: &str, spawns: &[Point]) -> Team {
    Team { name: name.into(), spawns: spawns.iter().map(|&at| at.into()).collect() }
}

pub fn area(name: &str, points: Vec<Point>) -> Mark {
    Mark { name: name.into(), kind: MarkKind::Area, floor: 0, z: None, points }
}

/// A walker takes a second for each unit.
pub fn scene(level: Level, teams: Vec<Team>, marks: Vec<Mark>) -> Scene {
    let mut scene = Scene { level, ..Scene::default() };
    (scene.markers.teams, scene.markers.marks, scene.settings.speed) = (teams, marks, 1.0);
    scene
}

pub fn ask(scene: &Scene, request: impl FnOnce(Brief) -> Request) -> Result<Response, String> {
    let engine = Engine::new(&scene.level, &scene.settings).unwrap();
    engine.run(&request(scene.into())).map_err(|error| error.to_string())
}

/// The answer of this variant, or a panic.
macro_rules! answer {
    ($variant:ident, $scene:expr, $request:expr) => {
        match crate::arena::ask($scene, $request).unwrap() {
            levelscope::api::Response::$variant(answer) => answer,
            other => panic!("{other:?}"),
        }
    };
}
pub(crate) use answer;
