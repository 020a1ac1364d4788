//! Requests written as a program that uses the package would write them.

use levelscope::api::{Engine, Request, Response, Status};
use levelscope::scene::{Level, Settings};
use serde_json::Value;

pub fn engine(level: &Level) -> Engine {
    Engine::new(level, &Settings::default()).unwrap()
}

/// A request of a type, with the fields of each of the objects.
pub fn request(kind: &str, parts: &[Value]) -> Request {
    let fields = parts.iter().flat_map(|part| part.as_object().unwrap().clone());
    serde_json::from_value(fields.chain([("type".into(), kind.into())]).collect()).unwrap()
}

#[track_caller]
pub fn assert_refused(engine: &Engine, request: &Request, words: &str) {
    let message = engine.run(request).unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

/// Runs a request a unit at a time. Returns every answer so far, and last the final one, which it checks
/// against that of a single run.
pub fn answers(engine: &Engine, request: &Request) -> Vec<Response> {
    let (mut job, mut answers, mut progress) = (engine.start(request).unwrap(), Vec::new(), 0.0);
    loop {
        match job.step(1).unwrap() {
            Status::Working(share) => {
                assert!((progress..=1.0).contains(&share), "{share} after {progress}");
                progress = share;
                answers.extend(job.best());
                assert!(job.best().is_none());
            }
            Status::Done(last) => {
                assert_eq!(format!("{last:?}"), format!("{:?}", engine.run(request).unwrap()));
                answers.push(*last);
                return answers;
            }
        }
    }
}

pub fn barrow() -> Level {
    levelscope::scene::file::read(include_str!("../../www/samples/barrow.levelscope.json")).unwrap().level
}
