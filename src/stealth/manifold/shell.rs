//! Joins rings, one above the other, into a closed surface.

use super::ring::{Label, Node, Ring};
use crate::geometry::Point3;

/// A node is looked for this far ahead in the other ring, besides the difference in their sizes.
const LOOKAHEAD: usize = 12;

#[derive(Debug, Default)]
pub struct Shell {
    pub vertices: Vec<Point3>,
    /// Anticlockwise from outside.
    pub triangles: Vec<[u32; 3]>,
    pub caps: Vec<[u32; 3]>,
    pub slices: usize,
    /// Between rings nearer in time than the first, a node that moves less than the second keeps its vertex.
    pub sliver: [f64; 2],
    /// The top ring, with the vertex of each node.
    top: Ring,
    numbers: Vec<u32>,
    spare: Vec<u32>,
    pairs: Vec<[usize; 2]>,
    /// Six times the volume by which the triangles so far overshoot the ruled surface that they stand for.
    bulge: f64,
}

impl Shell {
    pub fn new(sliver: [f64; 2]) -> Self {
        Self { sliver, ..Self::default() }
    }

    /// Of the top ring.
    pub fn time(&self) -> f64 {
        self.top.time
    }

    fn is_open(&self) -> bool {
        !self.numbers.is_empty()
    }

    /// Adds a ring. The first after a close begins a new surface.
    pub fn add(&mut self, ring: &Ring) {
        let (is_first, mut numbers) = (!self.is_open(), std::mem::take(&mut self.spare));
        self.pair_up(if is_first { &[] } else { &ring.nodes });
        numbers.clear();
        numbers.resize(ring.nodes.len(), u32::MAX);
        for &[low, high] in self.pairs.iter().filter(|_| ring.time - self.top.time <= self.sliver[0]) {
            let old = self.vertices[self.numbers[low] as usize];
            if ring.time - old.z <= self.sliver[0]
                && old.plan().distance(ring.nodes[high].at) <= self.sliver[1]
            {
                numbers[high] = self.numbers[low];
            }
        }
        for (number, node) in numbers.iter_mut().zip(&ring.nodes).filter(|each| *each.0 == u32::MAX) {
            *number = self.vertices.len() as u32;
            self.vertices.push(node.at.at_height(ring.time));
        }
        if !is_first {
            self.stitch(&numbers);
        }
        self.spare = std::mem::replace(&mut self.numbers, numbers);
        (self.top.time, self.top.eye) = (ring.time, ring.eye);
        self.top.nodes.clone_from(&ring.nodes);
        self.slices += 1;
        if is_first {
            self.cap(false);
        }
    }

    pub fn close(&mut self) {
        if self.is_open() {
            self.cap(true);
            self.numbers.clear();
        }
    }

    /// A view is a fan round its eye.
    fn cap(&mut self, faces_up: bool) {
        let mut eye = self.numbers[0];
        if self.top.nodes[0].label != Label::Eye {
            eye = self.vertices.len() as u32;
            self.vertices.push(self.top.eye.at_height(self.top.time));
        }
        for (&a, &b) in self.numbers.iter().zip(self.numbers.iter().cycle().skip(1)) {
            push(&mut self.caps, if faces_up { [eye, a, b] } else { [eye, b, a] });
        }
    }

    /// Finds the nodes that the top ring has too. Both numbers of the pairs rise, so no two joins cross.
    fn pair_up(&mut self, nodes: &[Node]) {
        let (mut next, window) = (0, LOOKAHEAD + nodes.len().abs_diff(self.top.nodes.len()));
        self.pairs.clear();
        for (low, node) in self.top.nodes.iter().enumerate() {
            if let Some(ahead) = nodes[next..].iter().take(window).position(|other| other.label == node.label)
            {
                self.pairs.push([low, next + ahead]);
                next += ahead + 1;
            }
        }
    }

    /// Between one pair and the next, nodes with no partner are joined to whichever is nearer.
    fn stitch(&mut self, upper: &[u32]) {
        let (lower, vertices) = (&self.numbers, &self.vertices);
        let number = |ring: &[u32], index: usize| if index == ring.len() { ring[0] } else { ring[index] };
        let [mut low, mut high] = [0, 0];
        for &[low_end, high_end] in self.pairs.iter().chain([&[lower.len(), upper.len()]]) {
            while low < low_end || high < high_end {
                let [a, b] = [low, (low + 1).min(low_end)].map(|index| number(lower, index));
                let [c, d] = [high, (high + 1).min(high_end)].map(|index| number(upper, index));
                let [pa, pb, pc, pd] = [a, b, c, d].map(|number| vertices[number as usize]);
                let along_lower = match [low_end - low, high_end - high] {
                    [_, 0] => true,
                    [0, _] => false,
                    // A twisted quad has two triangulations, which err by as much in opposite ways.
                    [1, 1] => {
                        let twist = (pb - pa).cross(pc - pa).dot(pd - pa) / 2.0;
                        let along_lower = twist * self.bulge > 0.0;
                        self.bulge += if along_lower { -twist } else { twist };
                        along_lower
                    }
                    _ => (pb - pc).dot(pb - pc) <= (pa - pd).dot(pa - pd),
                };
                push(&mut self.triangles, if along_lower { [a, b, c] } else { [a, d, c] });
                *if along_lower { &mut low } else { &mut high } += 1;
            }
        }
    }
}

/// A triangle that has a vertex twice bounds nothing, so the surface stays closed without it.
fn push(triangles: &mut Vec<[u32; 3]>, [a, b, c]: [u32; 3]) {
    if a != b && b != c && c != a {
        triangles.push([a, b, c]);
    }
}
