//! Where somebody is, and which way they face, as time goes by.

use crate::geometry::{Point, Point3};
use crate::mesh::{Mesh, Spot, TriangleId};

/// A part of a track in which all changes linearly, and which lies in one triangle.
#[derive(Clone, Copy, Debug)]
pub struct Stride {
    pub times: [f64; 2],
    pub ends: [Point; 2],
    /// In degrees. They are not brought back into one turn.
    pub headings: [f64; 2],
    pub triangle: TriangleId,
    /// It does not begin where the last one ended.
    pub jumps: bool,
}

impl Stride {
    pub fn still(spot: Spot, times: [f64; 2], headings: [f64; 2]) -> Self {
        Self { times, ends: [spot.point; 2], headings, triangle: spot.triangle, jumps: false }
    }

    pub fn seconds(&self) -> f64 {
        self.times[1] - self.times[0]
    }

    pub fn length(&self) -> f64 {
        self.ends[0].distance(self.ends[1])
    }

    pub fn turn(&self) -> f64 {
        (self.headings[1] - self.headings[0]).abs()
    }

    /// The time that is a share of the way through it.
    pub fn time_at(&self, share: f64) -> f64 {
        if share < 1.0 { self.times[0] + share * self.seconds() } else { self.times[1] }
    }

    /// The position and the heading.
    #[inline]
    pub fn at(&self, time: f64) -> (Point, f64) {
        if time >= self.times[1] {
            return (self.ends[1], self.headings[1]);
        }
        let share = ((time - self.times[0]) / self.seconds()).max(0.0);
        let heading = self.headings[0] + share * (self.headings[1] - self.headings[0]);
        (self.ends[0].towards(self.ends[1], share), heading)
    }

    /// Whether the next stride only carries this one on, in the same direction and at the same rates.
    pub fn runs_into(&self, next: &Self) -> bool {
        let whole = Self {
            times: [self.times[0], next.times[1]],
            ends: [self.ends[0], next.ends[1]],
            headings: [self.headings[0], next.headings[1]],
            ..*self
        };
        let (point, heading) = whole.at(self.times[1]);
        !next.jumps
            && point.distance(self.ends[1]) <= 1e-7 * whole.length()
            && [self.headings[1], next.headings[0]].iter().all(|own| (own - heading).abs() < 1e-7)
    }

    /// The same, happening this much later.
    pub fn delayed(self, seconds: f64) -> Self {
        Self { times: self.times.map(|time| time + seconds), ..self }
    }
}

/// Strides in the order of their starts.
#[derive(Clone, Debug, Default)]
pub struct Track {
    pub strides: Vec<Stride>,
    crossings: Vec<(TriangleId, Point3)>,
}

impl Track {
    /// Adds a straight walk at an even pace over the surface. Returns whether no wall is in its way.
    pub fn walk(&mut self, mesh: &Mesh, [from, to]: [Spot; 2], times: [f64; 2], headings: [f64; 2]) -> bool {
        if from.point == to.point {
            self.strides.push(Stride::still(from, times, headings));
            return mesh.is_same_spot(from, to);
        }
        if !self.cross(mesh, from, to) {
            return false;
        }
        let start = mesh.position(from);
        let steps = self
            .crossings
            .iter()
            .scan(start, |last, &(triangle, end)| Some((triangle, std::mem::replace(last, end), end)));
        let length: f64 = steps.clone().map(|(_, from, to)| from.distance(to)).sum();
        let (whole, mut done) = (Stride::still(from, times, headings), 0.0);
        for (triangle, from, to) in steps {
            let shares = [done / length, (done + from.distance(to)) / length];
            done += from.distance(to);
            self.strides.push(Stride {
                times: shares.map(|share| whole.time_at(share)),
                ends: [from.plan(), to.plan()],
                headings: shares.map(|share| headings[0] + share * (headings[1] - headings[0])),
                triangle,
                jumps: false,
            });
        }
        true
    }

    /// A walk along a thin wall may take either side of it from each vertex, so on a failure all are tried.
    fn cross(&mut self, mesh: &Mesh, from: Spot, to: Spot) -> bool {
        let (mut first, mut starts, mut tried) = (Some((from, Vec::new())), Vec::new(), Vec::new());
        while let Some((start, before)) = first.take().or_else(|| starts.pop()) {
            self.crossings.clear();
            self.crossings.extend_from_slice(&before);
            let end = mesh.trace(start, to.point, |triangle, point| self.crossings.push((triangle, point)));
            if end.is_ok_and(|end| mesh.is_same_spot(end, to)) {
                return true;
            }
            let passed = self.crossings.iter().map(|&(triangle, end)| Spot { point: end.plan(), triangle });
            for (count, spot) in [from].into_iter().chain(passed).enumerate() {
                if let Some(vertex) =
                    mesh.vertex_at(spot).filter(|vertex| spot.point != to.point && !tried.contains(vertex))
                {
                    tried.push(vertex);
                    let ways = mesh.triangles_at(spot).map(|triangle| Spot { triangle, ..spot });
                    starts.extend(ways.map(|way| (way, self.crossings[..count].to_vec())));
                }
            }
        }
        false
    }
}
