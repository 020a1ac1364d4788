//! Work that is done a little at a time, so that a caller can show progress or give up.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::Response;
use crate::InputError;
use crate::meter::{Meter, resume};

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
pub struct Job {
    unit: Box<dyn FnMut() -> Result<Status, InputError>>,
    live: Rc<Live>,
}

/// What a search shares with its job.
#[derive(Debug, Default)]
pub(super) struct Live {
    pub meter: Meter,
    best: RefCell<Option<Response>>,
    withheld: Cell<bool>,
}

impl Live {
    pub fn offer(&self, response: Response) {
        self.best.replace(Some(response).filter(|_| !self.withheld.get()));
    }

    /// For a job whose searches answer other requests than its own.
    pub fn withhold(&self) {
        self.withheld.set(true);
    }
}

impl Job {
    /// The closure does one unit of work, and is not called again once it is done.
    pub(super) fn new(unit: impl FnMut() -> Result<Status, InputError> + 'static) -> Self {
        Self { unit: Box::new(unit), live: Rc::default() }
    }

    /// A unit runs from one pause of the meter to the next.
    pub(super) fn live(
        live: Rc<Live>,
        search: impl Future<Output = Result<Response, InputError>> + 'static,
    ) -> Self {
        let (mut search, shared) = (Box::pin(search), live.clone());
        let unit = move || {
            resume(search.as_mut())
                .map_or(Ok(Status::Working(shared.meter.progress())), |done| done.map(Status::from))
        };
        Self { unit: Box::new(unit), live }
    }

    /// The best answer so far, if it has improved since the last call. Only optimised cameras and tours
    /// give any. Each is valid, and its coverage is measured.
    pub fn best(&mut self) -> Option<Response> {
        self.live.best.take()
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
                results.extend(share_out(rest, threads, &work));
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

    /// Does up to `budget` units of work, and at least one. A unit is about 2 ms of a search, one
    /// team's flood, or a few hundred views or routes. Do not call it again after [`Status::Done`]
    /// or an error.
    pub fn step(&mut self, budget: u32) -> Result<Status, InputError> {
        let mut status = (self.unit)();
        for _ in 1..budget {
            let Ok(Status::Working(_)) = status else { break };
            status = (self.unit)();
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

/// Gives each thread one stretch of the items, and returns the results in order.
pub(super) fn share_out<T: Sync, R: Send>(
    items: &[T],
    threads: usize,
    work: &(impl Fn(&[T]) -> R + Sync),
) -> Vec<R> {
    std::thread::scope(|scope| {
        let shares = items.chunks(items.len().div_ceil(threads));
        let running: Vec<_> = shares.map(|share| scope.spawn(|| work(share))).collect();
        running.into_iter().map(|thread| thread.join().expect("no share panics")).collect()
    })
}

pub(super) type Started = Result<Job, InputError>;
