//! The thesis' experiment (section 5): each of its strategies from each camera.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::lookouts::parts_linked;
use super::{Explorer, Goal, Roadmap, Stop, Strategy, Tour, distance_to, team_curve};
use crate::geometry::{Bounds, ranked};
use crate::mesh::Surfaces;
use crate::scene::Place;

/// The percentages of the floor at which lengths are compared.
pub const MARKS: [usize; 4] = [50, 90, 99, 100];

/// One tour of a study. Its percentages are of the most floor that the cameras within reach of any
/// one start see, so that a sealed room does not keep every tour from 100%.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Run {
    pub strategy: Strategy,
    /// The number of the camera that it starts from, counted from 0.
    pub camera: usize,
    pub start: Place,
    pub centre: bool,
    pub extreme: bool,
    /// To 50%, 90%, 99% and 100%. Absent for one that it never reaches.
    pub lengths: [Option<f64>; 4],
    /// The length to each whole percentage from 0 on, for as many as it reaches.
    pub curve: Vec<f64>,
}

#[derive(Debug)]
pub struct Study {
    roadmap: Arc<Roadmap>,
    goal: Goal,
    cameras: Vec<Stop>,
    centre: usize,
    extremes: [usize; 4],
    /// The share of the wanted floor that counts as 100%.
    pub whole: f64,
}

impl Study {
    /// The roadmap must have a camera.
    pub fn new(surfaces: &Surfaces, roadmap: Arc<Roadmap>, goal: Goal) -> Self {
        let (cameras, lens) = (roadmap.cameras(), goal.facing(None));
        let part = |camera: &Stop| surfaces.walk.component(camera.foot.triangle);
        let (mut floor, mut whole) = (goal.floor.clone(), 0f64);
        let (untouched, mut tried) = (floor.checkpoint(), vec![false; surfaces.walk.component_areas().len()]);
        for start in cameras.iter().filter(|start| !std::mem::replace(&mut tried[part(start)], true)) {
            let reached = parts_linked(surfaces, start.foot, false);
            cameras
                .iter()
                .filter(|camera| reached[part(camera)])
                .for_each(|camera| _ = floor.add(camera.eye, &lens));
            whole = whole.max(floor.share());
            floor.rewind(untouched);
        }
        let (centre, extremes) = centre_and_extremes(&cameras);
        Self { roadmap, whole: whole.min(goal.share), goal, cameras, centre, extremes }
    }

    pub fn camera_count(&self) -> usize {
        self.cameras.len()
    }

    /// The numbers of the runs in one of several parts. They go camera by camera, and a part has all the
    /// strategies of its cameras, so that parts cost about the same.
    pub fn part(&self, part: usize, parts: usize) -> Vec<usize> {
        (0..self.cameras.len() * Strategy::THESIS.len())
            .filter(|&number| Self::parts(number).0 % parts == part)
            .collect()
    }

    pub fn run(&self, number: usize) -> Run {
        let mut explorer = self.explorer(number);
        while explorer.advance() {}
        self.record(number, explorer.tour())
    }

    fn parts(number: usize) -> (usize, Strategy) {
        (number / Strategy::THESIS.len(), Strategy::THESIS[number % Strategy::THESIS.len()])
    }

    pub fn explorer(&self, number: usize) -> Explorer {
        let (camera, strategy) = Self::parts(number);
        Explorer::new(self.roadmap.clone(), strategy, self.cameras[camera].foot, self.goal.clone())
    }

    pub fn record(&self, number: usize, tour: Tour) -> Run {
        let ((camera, strategy), steps) = (Self::parts(number), team_curve(&[tour]));
        let curve: Vec<f64> = (0..=100)
            .map_while(|percent| distance_to(&steps, self.whole * (f64::from(percent) / 100.0)))
            .collect();
        Run {
            strategy,
            camera,
            start: self.roadmap.walk.place(self.cameras[camera].foot),
            centre: camera == self.centre,
            extreme: self.extremes.contains(&camera),
            lengths: MARKS.map(|mark| curve.get(mark).copied()),
            curve,
        }
    }
}

/// The numbers of the thesis' centre camera and of its four extreme ones (section 5.1.1). There must
/// be a camera.
///
/// With the cameras in order of x, the extremes are the lowest and highest in y of the first five, and
/// of the last five. The centre is the nearest to the middle in y, of the five round the middle in x.
pub fn centre_and_extremes(cameras: &[Stop]) -> (usize, [usize; 4]) {
    let point = |camera: usize| cameras[camera].foot.point;
    let by = |among: &[usize], key: &dyn Fn(usize) -> f64| -> Vec<usize> {
        ranked(&among.iter().map(|&camera| key(camera)).collect::<Vec<_>>())
            .into_iter()
            .map(|i| among[i])
            .collect()
    };
    let all: Vec<usize> = (0..cameras.len()).collect();
    let order = by(&by(&all, &|camera| point(camera).y), &|camera| point(camera).x);
    let middle = Bounds::of(all.iter().map(|&camera| point(camera))).centre();
    let at = by(&all, &|rank| (point(order[rank]).x - middle.x).abs())[0];
    let around = &order[at.saturating_sub(2)..order.len().min(at + 3)];
    let five = order.len().min(5);
    let [first, last] =
        [&order[..five], &order[order.len() - five..]].map(|end| by(end, &|camera| point(camera).y));
    (
        by(around, &|camera| (point(camera).y - middle.y).abs())[0],
        [first[0], first[five - 1], last[0], last[five - 1]],
    )
}
