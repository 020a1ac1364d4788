//! `npm run bench -- [LEVEL...]`: times the library on one thread. With no level, on the samples.
//!
//! Each figure of the first table is the best of five runs. The searches of the second run once.
//! Query points are seeded, and uniform over the floor.

use std::hint::black_box;
use std::time::Instant;

use levelscope::api::{
    CameraMethod, CamerasRequest, Engine, FloodRequest, PathRequest, Request, Response, Start, Status,
    StudyRequest, TourRequest, ViewRequest,
};
use levelscope::explore::Strategy;
use levelscope::geometry::Point;
use levelscope::scene::{Place, Team};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// In vertices. A study's time grows with about the cube of the level's size.
const LARGEST_STUDY: usize = 600;

fn best_ms<T>(mut work: impl FnMut() -> T) -> f64 {
    let time = |_| {
        let began = Instant::now();
        black_box(work());
        began.elapsed().as_secs_f64() * 1e3
    };
    (0..5).map(time).fold(f64::INFINITY, f64::min)
}

/// A search's first answer and its last, each with the milliseconds until it, and its longest unit of work.
fn search(engine: &Engine, request: &Request) -> Result<String, levelscope::InputError> {
    let figure = |response: &Response| match response {
        Response::Cameras(found) => format!("{} (≥ {})", found.places.len(), found.lower_bound.unwrap_or(0)),
        Response::Tour(tour) => format!("{:.0}", tour.length),
        Response::Study(study) => format!("{} tours", study.runs.len()),
        _ => unreachable!("no search"),
    };
    let began = Instant::now();
    let now = || began.elapsed().as_secs_f64() * 1e3;
    let (mut job, mut first, mut longest) = (engine.start(request)?, None, 0f64);
    loop {
        let (before, status) = (now(), job.step(1)?);
        longest = longest.max(now() - before);
        if let Some(best) = job.best().filter(|_| first.is_none()) {
            first = Some(format!("{} at {:.0}", figure(&best), now()));
        }
        if let Status::Done(last) = status {
            return Ok(format!(
                "{} | {} at {:.0} | {longest:.0}",
                first.unwrap_or_default(),
                figure(&last),
                now()
            ));
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut files: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    if files.is_empty() {
        files =
            ["barrow", "foundry", "manor"].map(|name| format!("www/samples/{name}.levelscope.json")).into();
    }
    println!(
        "| Native, ms | Vertices | Open | First view | First path | 1,000 views | 1,000 paths | Two floods | Fisk | Tour |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|");
    let mut searches = Vec::new();
    for file in files {
        let bytes = std::fs::read(&file)?;
        let open = || levelscope::import::open(&file, &bytes).map(|imported| imported.scene);
        let (scene, opening) =
            (open()?, best_ms(|| open().and_then(|scene| Engine::new(&scene.level, &scene.settings))));
        let fresh = || Engine::new(&scene.level, &scene.settings);
        let engine = fresh()?;
        let mesh = &engine.surfaces().walk;
        let (bounds, mut random) = (mesh.bounds(), Xoshiro256PlusPlus::seed_from_u64(1));
        let anywhere = || {
            Place::from(
                bounds.min
                    + Point::new(
                        random.random::<f64>() * bounds.size().x,
                        random.random::<f64>() * bounds.size().y,
                    ),
            )
        };
        let places: Vec<Place> = std::iter::repeat_with(anywhere)
            .filter(|&place| mesh.locate(place).is_some())
            .take(2000)
            .collect();

        let views = |count| {
            Request::View(ViewRequest {
                cameras: places[..count].iter().map(|&place| place.into()).collect(),
                shapes: false,
            })
        };
        let paths = |count| {
            Request::Path(PathRequest { pairs: places.as_chunks().0[..count].to_vec(), routes: false })
        };
        let teams = (0..2).map(|team| Team { name: team.to_string(), spawns: vec![places[team]] }).collect();
        let cold =
            [views(1), paths(1)].map(|request| best_ms(|| fresh().and_then(|engine| engine.run(&request))));
        let warm = [
            views(1000),
            paths(1000),
            Request::Flood(FloodRequest { teams, ..FloodRequest::default() }),
            Request::Cameras(CamerasRequest { method: CameraMethod::Fisk, ..CamerasRequest::default() }),
            Request::Tour(TourRequest::new(Start::At(places[0]), Strategy::MaxUnionDistance)),
        ]
        .map(|request| best_ms(|| engine.run(&request)));
        let figures: Vec<String> =
            [opening].iter().chain(&cold).chain(&warm).map(|ms| format!("{ms:.2}")).collect();
        println!("| {} | {} | {} |", scene.name, mesh.vertex_count(), figures.join(" | "));

        let start = Start::At(scene.markers.start.unwrap_or(places[0]));
        let study = (mesh.vertex_count() <= LARGEST_STUDY)
            .then(|| ("study", Request::Study(StudyRequest::default())));
        let requests = [
            ("cameras", Request::Cameras(CamerasRequest::default())),
            ("tour", Request::Tour(TourRequest::new(start, Strategy::Optimised))),
        ];
        for (name, request) in requests.into_iter().chain(study) {
            searches.push(format!("| {} | {name} | {} |", scene.name, search(&fresh()?, &request)?));
        }
    }
    println!("\n| Native, ms | Search | First answer | Last answer | Longest step |\n|---|---|--:|--:|--:|");
    searches.iter().for_each(|row| println!("{row}"));
    Ok(())
}
