//! All that a guard sees, as a closed mesh in x, y and time.
//!
//! It follows the paper: views at steps along the patrol, like views joined directly, and changes found by
//! bisection. It departs from it in three ways. The step also shrinks where a node moves fast. Twisted quads
//! are split so that their errors cancel. And a node that a change does not touch need not be doubled by it.

mod ring;
mod shell;

use super::{Patrol, Stride};
use crate::InputError;
use crate::error::refuse;
use crate::geometry::Point3;
use crate::mesh::Expansion;
use crate::meter::Meter;
use crate::sight::View;
use ring::Ring;
use shell::Shell;

/// An adapted step turns at most this many degrees, and moves no node more than this share of the view's reach.
const MOST_TURN: f64 = 9.0;
const MOST_DRIFT: f64 = 0.2;
/// The true volume is a sum over about this many exact views.
const VIEWS: f64 = 1500.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fineness {
    /// The most seconds between two views, while the guard moves or turns.
    pub step: f64,
    /// The seconds to within which a change is found.
    pub threshold: f64,
    /// Whether the step shrinks where the view changes fast.
    pub adaptive: bool,
    /// Whether the slivers on both sides of a change are collapsed.
    pub simplify: bool,
}

impl Default for Fineness {
    fn default() -> Self {
        Self { step: 0.25, threshold: 0.02, adaptive: true, simplify: true }
    }
}

#[derive(Clone, Debug)]
pub struct Manifold {
    /// z is time.
    pub vertices: Vec<Point3>,
    /// Anticlockwise from outside. The last `caps` are the flat ends.
    pub triangles: Vec<[u32; 3]>,
    pub caps: usize,
    /// How many views it is made of.
    pub slices: usize,
}

/// The strides from time 0, cut to end at `until`.
fn strides(patrol: &Patrol, until: f64) -> impl Iterator<Item = Stride> {
    let cut = move |stride: Stride| {
        let times = [stride.times[0].max(0.0), stride.times[1].min(until)];
        let [from, to] = times.map(|time| stride.at(time));
        Stride { times, ends: [from.0, to.0], headings: [from.1, to.1], ..stride }
    };
    let still = patrol.is_still().then(|| Stride { times: [0.0, until], ..patrol.strides[0] });
    let moving =
        patrol.strides_from(0.0).take_while(move |stride| still.is_none() && stride.times[0] < until - 1e-9);
    moving.map(cut).chain(still)
}

impl Manifold {
    /// For all the manifolds of one answer.
    pub const MOST_TRIANGLES: usize = 2_000_000;

    /// From time 0, in at most about `room` triangles. Sight is taken in plan.
    pub async fn new(
        patrol: &Patrol,
        until: f64,
        fineness: Fineness,
        room: usize,
        meter: &Meter,
    ) -> Result<Self, InputError> {
        let Fineness { step, threshold, adaptive, simplify } = fineness;
        if !(1e-3..=1e4).contains(&step) || !(1e-4..=1e4).contains(&threshold) {
            refuse!("the step must be from 0.001 to 10000 s, and the threshold from 0.0001 to 10000 s");
        }
        let reach = patrol.guard.range.unwrap_or(f64::INFINITY).min(patrol.sight.bounds().diagonal());
        let shell = Shell::new(if simplify { [threshold.min(step / 4.0), reach / 50.0] } else { [-1.0; 2] });
        let mut sweep =
            Sweep { patrol, fineness, shell, expansion: Expansion::default(), spare: Vec::new(), work: 0 };
        let mut last: Option<(Ring, Stride)> = None;
        for stride in strides(patrol, until) {
            let follows = |before: &Stride| {
                let turns = (before.headings[1] - stride.headings[0]) / 360.0;
                !stride.jumps && before.ends[1] == stride.ends[0] && (turns - turns.round()).abs() < 1e-9
            };
            let mut below = match last.take() {
                Some((ring, before)) if follows(&before) => ring,
                other => {
                    other.inspect(|last| sweep.finish(&last.0));
                    let ring = sweep.ring(&stride, stride.times[0]);
                    sweep.shell.add(&ring);
                    ring
                }
            };
            let moves = stride.length() > 0.0 || stride.turn() > 0.0;
            let even = if moves { (stride.seconds() / step - 1e-9).ceil().max(1.0) as usize } else { 1 };
            let turn = if adaptive { MOST_TURN.min(patrol.guard.fov / 4.0) } else { f64::INFINITY };
            let steps = even.max(patrol.steps_in(&stride, f64::INFINITY, turn));
            for count in 1..=steps {
                let above = sweep.ring(&stride, stride.time_at(count as f64 / steps as f64));
                sweep.join(&stride, &below, &above);
                sweep.place(&above);
                sweep.spare.push(std::mem::replace(&mut below, above));
                if sweep.shell.triangles.len() > room {
                    refuse!(
                        "that makes over {} triangles. Take a longer step or threshold, or less time",
                        Self::MOST_TRIANGLES
                    );
                }
                meter.report(below.time / until);
                meter.spend(std::mem::take(&mut sweep.work)).await;
            }
            last = Some((below, stride));
        }
        last.inspect(|last| sweep.finish(&last.0));
        let Shell { vertices, mut triangles, caps, slices, .. } = sweep.shell;
        triangles.extend_from_slice(&caps);
        Ok(Self { vertices, triangles, caps: caps.len(), slices })
    }

    /// In square units times seconds.
    pub fn volume(&self) -> f64 {
        let cone = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|number| self.vertices[number as usize] - self.vertices[0]);
            a.cross(b).dot(c)
        };
        self.triangles.iter().map(cone).sum::<f64>() / 6.0
    }

    /// The exact area of the view, summed over time by the midpoint rule. It owes nothing to the mesh.
    pub async fn true_volume(patrol: &Patrol, until: f64, meter: &Meter) -> f64 {
        let (mut view, mut volume) = (View::default(), 0.0);
        for stride in strides(patrol, until) {
            let moves = stride.length() > 0.0 || stride.turn() > 0.0;
            let even = if moves { (VIEWS * stride.seconds() / until).ceil() as usize } else { 1 };
            let count = even.max(patrol.steps_in(&stride, f64::INFINITY, 4.0));
            for index in 0..count {
                let (eye, lens) = patrol.eye_in(&stride, stride.time_at((index as f64 + 0.5) / count as f64));
                view.look(&patrol.sight, eye, &lens);
                volume += view.area() * stride.seconds() / count as f64;
                meter.spend(40 * view.outline().len() as u64).await;
            }
        }
        volume
    }
}

struct Sweep<'a> {
    patrol: &'a Patrol,
    fineness: Fineness,
    shell: Shell,
    expansion: Expansion,
    spare: Vec<Ring>,
    work: u64,
}

impl Sweep<'_> {
    fn ring(&mut self, stride: &Stride, time: f64) -> Ring {
        let mut ring = self.spare.pop().unwrap_or_default();
        ring.look(&mut self.expansion, &self.patrol.sight, time, self.patrol.eye_in(stride, time));
        self.work += 500 + 60 * ring.nodes.len() as u64;
        ring
    }

    fn place(&mut self, ring: &Ring) {
        if self.shell.time() < ring.time {
            self.shell.add(ring);
        }
    }

    fn finish(&mut self, ring: &Ring) {
        self.place(ring);
        self.shell.close();
    }

    /// Places the views that are needed between two. Those that only narrow a change down are not kept.
    fn join(&mut self, stride: &Stride, below: &Ring, above: &Ring) {
        let alike = below.is_like(above);
        if alike && !(self.fineness.adaptive && below.drift(above) > MOST_DRIFT * below.reach()) {
            return;
        } else if above.time - below.time <= self.fineness.threshold {
            self.place(below);
            return self.place(above);
        }
        let middle = self.ring(stride, (below.time + above.time) / 2.0);
        self.join(stride, below, &middle);
        if alike {
            self.place(&middle);
        }
        self.join(stride, &middle, above);
        self.spare.push(middle);
    }
}
