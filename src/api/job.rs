//! Work that is done a little at a time, so that a caller can show progress or give up.

use super::Response;
use crate::InputError;

#[derive(Debug)]
pub enum Status {
    /// How far along, from 0 to 1.
    Working(f64),
    Done(Box<Response>),
}

impl From<Response> for Status {
    fn from(response: Response) -> Self {
        Self::Done(Box::new(response))
    }
}

/// A request under way. Drop it to cancel. How it is sliced never changes its answer.
pub struct Job(Box<dyn FnMut() -> Result<Status, InputError>>);

impl Job {
    /// The closure does one unit of work, and is not called again once it is done.
    pub(super) fn new(unit: impl FnMut() -> Result<Status, InputError> + 'static) -> Self {
        Self(Box::new(unit))
    }

    pub(super) fn done(response: Response) -> Self {
        let mut response = Some(response);
        Self::new(move || Ok(response.take().expect("a finished job is not stepped").into()))
    }

    /// Works through the items in chunks, on several threads if asked, and merges the results in order.
    pub(super) fn batch<T: Sync + 'static, R: Send + 'static>(
        items: Vec<T>,
        chunk: usize,
        threads: usize,
        work: impl Fn(&[T]) -> R + Sync + 'static,
        finish: impl FnOnce(Vec<R>) -> Result<Response, InputError> + 'static,
    ) -> Self {
        let (mut results, mut done, mut finish) = (Vec::new(), 0, Some(finish));
        Self::new(move || {
            let rest = &items[done..];
            if threads > 1 && !rest.is_empty() {
                std::thread::scope(|scope| {
                    let shares = rest.chunks(rest.len().div_ceil(threads));
                    let running: Vec<_> = shares.map(|share| scope.spawn(|| work(share))).collect();
                    results.extend(running.into_iter().map(|thread| thread.join().expect("no share panics")));
                });
                done = items.len();
            } else if let Some(next) = rest.chunks(chunk).next() {
                results.push(work(next));
                done += next.len();
            }
            if done < items.len() {
                return Ok(Status::Working(done as f64 / items.len() as f64));
            }
            finish.take().expect("a finished job is not stepped")(std::mem::take(&mut results))
                .map(Status::from)
        })
    }

    /// Does up to `budget` units of work, and at least one. A unit is one camera of a tour, one
    /// team's flood, or a few hundred views or routes. Do not call it again after [`Status::Done`]
    /// or an error.
    pub fn step(&mut self, budget: u32) -> Result<Status, InputError> {
        let mut status = self.0();
        for _ in 1..budget {
            let Ok(Status::Working(_)) = status else { break };
            status = self.0();
        }
        status
    }

    pub fn finish(mut self) -> Result<Response, InputError> {
        loop {
            if let Status::Done(response) = self.step(u32::MAX)? {
                return Ok(*response);
            }
        }
    }
}

pub(super) type Started = Result<Job, InputError>;
