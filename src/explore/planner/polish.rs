//! Slides waypoints off the corners, for as long as the paths still see enough.
//!
//! Moving one waypoint needs the floor that only its two legs see. Halving the paths again and again,
//! with the other half's views added each time, gives that for all n of them in n log n views.

use super::path::{Path, Walker, Waypoint, length};
use crate::geometry::{Point, Random};
use crate::meter::Meter;
use crate::scene::Place;
use crate::sight::{Checkpoint, Coverage};

/// How many new positions of one waypoint are tried in a pass.
const TRIES: usize = 24;

/// Two legs, or one at either end of a path. Its first waypoint is the last of the section before.
struct Section {
    walker: usize,
    path: Path,
    /// Whether its last waypoint may move, as the end of an open tour.
    open: bool,
}

enum Task {
    /// Improve these sections. All others are in the coverage.
    Improve(usize, usize),
    /// The first half is done. Rewind, add it, and go on to the second.
    Second(Checkpoint, [usize; 3]),
}

impl Walker<'_> {
    /// One pass over every second waypoint. The paths must see the share, and still do afterwards.
    pub async fn polish(
        &mut self,
        paths: &mut [Path],
        share: f64,
        returning: bool,
        odd: bool,
        random: &mut Random,
        meter: &Meter,
    ) {
        let mut sections = Vec::new();
        for (walker, path) in paths.iter_mut().enumerate() {
            let mut first = 0;
            while first + 1 < path.len() {
                let last = (first + if odd && first == 0 { 1 } else { 2 }).min(path.len() - 1);
                let open = !returning && last == path.len() - 1 && last == first + 1;
                sections.push(Section { walker, path: path[first..=last].to_vec(), open });
                first = last;
            }
            path.truncate(1);
        }
        let mut coverage = self.goal.floor.clone();
        let mut tasks = vec![Task::Improve(0, sections.len())];
        while let Some(task) = tasks.pop() {
            let seen = match task {
                Task::Improve(first, end) if end - first > 1 => {
                    let middle = (first + end) / 2;
                    tasks.extend([
                        Task::Second(coverage.checkpoint(), [first, middle, end]),
                        Task::Improve(first, middle),
                    ]);
                    middle..end
                }
                Task::Improve(first, end) => {
                    sections[first..end]
                        .iter_mut()
                        .for_each(|section| self.improve(section, &mut coverage, share, random));
                    0..0
                }
                Task::Second(checkpoint, [first, middle, end]) => {
                    coverage.rewind(checkpoint);
                    tasks.push(Task::Improve(middle, end));
                    first..middle
                }
            };
            for section in &sections[seen] {
                self.see(&mut coverage, &section.path, 1.0);
                meter.spend(std::mem::take(&mut self.work)).await;
            }
        }
        sections.iter().for_each(|section| paths[section.walker].extend(&section.path[1..]));
    }

    fn improve(&mut self, section: &mut Section, coverage: &mut Coverage, share: f64, random: &mut Random) {
        if section.path.len() == 2 && !section.open {
            return;
        }
        let (from, mut middle) = (Waypoint { length: 0.0, ..section.path[0] }, section.path[1].spot);
        let to = section.path.get(2).map(|waypoint| waypoint.spot);
        let walk = self.ground.surfaces.walk.clone();
        let before = coverage.checkpoint();
        let (mut shortest, mut lost) = (length(&section.path[1..]), Vec::new());
        let mut attempt = |walker: &mut Self, via, shortest: &mut f64, lost: &mut Vec<Point>, margin: f64| {
            let mut path = vec![from];
            let walkable = [via, to].into_iter().flatten().all(|spot| walker.go(&mut path, spot));
            if !walkable || length(&path) >= *shortest - margin {
                return false;
            }
            walker.see(coverage, &path, share);
            let enough = coverage.reaches(share);
            *lost = coverage.any_piece().filter(|_| !enough && share >= 1.0).unwrap_or_default();
            walker.work += walk.triangle_count() as u64 / 2;
            coverage.rewind(before);
            if enough {
                (*shortest, section.path) = (length(&path), path);
            }
            enough
        };
        let trifle = 1e-4 * self.stride;
        // The taut route is the shortest of all. If it is no shorter, only dropping a needless waypoint is left.
        let mut taut = vec![from];
        to.inspect(|&to| _ = self.go(&mut taut, to));
        let slack = shortest - length(&taut);
        if (slack > trifle || taut.len() < 3)
            && attempt(self, None, &mut shortest, &mut lost, -walk.tolerance())
            || slack <= trifle
        {
            return;
        }
        let (a, b) = (from.spot.point, to.map_or(from.spot.point, |to| to.point));
        let mut step =
            middle.point.distance(a).min(middle.point.distance(b)).max(0.3 * self.stride) * random.share();
        let mut way = None;
        for _ in 0..TRIES {
            let [back, ahead] = [a, b].map(|end| (end - middle.point).unit());
            let downhill = (back + ahead).unit();
            let direction = way.unwrap_or_else(|| match random.below(if lost.is_empty() { 6 } else { 14 }) {
                // Along its line of sight to what the last try lost, a waypoint still sees that.
                6.. => {
                    let line = (random.pick(&lost) - middle.point).unit();
                    line * line.dot(downhill).signum()
                }
                0 => back,
                1 => ahead,
                2 => downhill,
                // What holds a waypoint back is a line across its way down, so it mostly has to move along that.
                _ => (downhill.left() * (2.0 * random.share() - 1.0) + downhill * (0.6 * random.share()))
                    .unit(),
            });
            let place = Place {
                at: middle.point + direction * step,
                floor: walk.floor(middle.triangle),
                side: None,
                z: None,
            };
            let spot = walk
                .locate(place)
                .or_else(|| walk.nearest(place, step))
                .filter(|&spot| !walk.near_vertex(spot));
            self.work += 300;
            let direct = |at: Point| a.distance(at) + to.map_or(0.0, |to| at.distance(to.point));
            match spot.filter(|&spot| {
                direct(spot.point) < shortest && attempt(self, Some(spot), &mut shortest, &mut lost, trifle)
            }) {
                Some(spot) => (middle, way, step) = (spot, Some(direction), 1.3 * step),
                None => (way, step) = (None, 0.65 * step),
            }
        }
    }
}
