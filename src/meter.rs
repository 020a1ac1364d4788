//! Counts work, so that a long search can be paused and has a budget that no clock affects.
//!
//! The searches are `async` only to be resumable: [`Meter::spend`] is their one waiting point, and
//! whoever polls them needs no runtime.

use std::cell::Cell;
use std::future::poll_fn;
use std::task::{Context, Poll, Waker};

/// Work is counted in steps of about a nanosecond of a desktop processor.
const MILLISECOND: u64 = 1_000_000;
const SLICE: u64 = 2 * MILLISECOND;

#[derive(Debug, Default)]
pub struct Meter {
    spent: Cell<u64>,
    paused_at: Cell<u64>,
    progress: Cell<f64>,
    /// The stretch of the whole job that the current stage stands for.
    stage: Cell<[f64; 2]>,
}

impl Meter {
    /// Does work that would pause, in one go.
    pub fn finish<T>(work: impl AsyncFnOnce(&Self) -> T) -> T {
        let meter = Self::default();
        let mut work = std::pin::pin!(work(&meter));
        loop {
            if let Some(result) = resume(work.as_mut()) {
                return result;
            }
        }
    }

    /// Pauses once a slice of work has been done.
    pub async fn spend(&self, work: u64) {
        self.spent.set(self.spent.get() + work);
        if self.spent.get() - self.paused_at.get() >= SLICE {
            self.pause().await;
        }
    }

    /// Goes through `0..count` in stretches of about a slice, given the work of one item.
    pub async fn each(&self, count: usize, work: u64, mut stretch: impl FnMut(std::ops::Range<usize>)) {
        let length = (SLICE / work).max(1) as usize;
        for from in (0..count).step_by(length) {
            let to = count.min(from + length);
            stretch(from..to);
            self.spend((to - from) as u64 * work).await;
        }
    }

    pub async fn pause(&self) {
        self.paused_at.set(self.spent.get());
        let mut paused = false;
        poll_fn(|_| if std::mem::replace(&mut paused, true) { Poll::Ready(()) } else { Poll::Pending }).await;
    }

    pub fn spent(&self) -> u64 {
        self.spent.get()
    }

    /// Begins a stage, which ends when the whole job is this far along.
    pub fn stage(&self, end: f64) {
        self.stage.set([self.stage.get()[1], end]);
        self.report(0.0);
    }

    /// Says how far along the current stage is, from 0 to 1.
    pub fn report(&self, share: f64) {
        let [from, to] = self.stage.get();
        self.progress.set(self.progress.get().max(from + (to - from) * share.min(1.0)));
    }

    /// From 0 to 1. It never falls.
    pub fn progress(&self) -> f64 {
        self.progress.get()
    }
}

/// An amount of work, counted from when it is granted.
#[derive(Clone, Copy, Debug)]
pub struct Budget<'a> {
    meter: &'a Meter,
    from: u64,
    amount: f64,
}

impl<'a> Budget<'a> {
    pub fn new(meter: &'a Meter, milliseconds: f64) -> Self {
        Self { meter, from: meter.spent(), amount: (milliseconds * MILLISECOND as f64).max(1.0) }
    }

    /// A further budget, for a share of this one's amount.
    pub fn part(&self, share: f64) -> Self {
        Self { from: self.meter.spent(), amount: self.amount * share, ..*self }
    }

    pub fn milliseconds(&self) -> f64 {
        self.amount / MILLISECOND as f64
    }

    pub fn at_least(self, milliseconds: f64) -> Self {
        Self { amount: self.amount.max(milliseconds * MILLISECOND as f64), ..self }
    }

    /// 1 or more once it is all spent.
    pub fn used(&self) -> f64 {
        (self.meter.spent() - self.from) as f64 / self.amount
    }

    pub fn is_spent(&self) -> bool {
        self.used() >= 1.0
    }
}

/// Runs a search to its end.
pub fn finish<T>(search: impl Future<Output = T>) -> T {
    let mut search = std::pin::pin!(search);
    std::iter::repeat_with(|| resume(search.as_mut())).flatten().next().expect("it repeats without end")
}

/// Runs a search on to its next pause.
pub fn resume<T>(search: std::pin::Pin<&mut (impl Future<Output = T> + ?Sized)>) -> Option<T> {
    match search.poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => Some(result),
        Poll::Pending => None,
    }
}
