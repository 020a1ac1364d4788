//! Casts rays at triangles, through a bounding volume hierarchy that is split by the binned surface
//! area heuristic (Wald, 2007). Triangles are tested by the method of Möller and Trumbore (1997).

use super::{Point3, Soup};

const BINS: usize = 12;
const LEAF: usize = 4;
/// Below this depth, splits are even, so that no tree outgrows the stack of a cast.
const UNEVEN_DEPTH: usize = 36;
const STACK: usize = 64;
/// Each triangle is this share larger than it is, so that no ray slips through a shared edge.
const OVERLAP: f64 = 1e-9;

/// The lowest and the highest corner, from the caster's origin.
#[derive(Clone, Copy, Debug)]
struct Cuboid([[f32; 3]; 2]);

impl Cuboid {
    const EMPTY: Self = Self([[f32::INFINITY; 3], [f32::NEG_INFINITY; 3]]);

    #[inline]
    fn with(self, Self([low, high]): Self) -> Self {
        let Self([own_low, own_high]) = self;
        Self([
            [0, 1, 2].map(|i| if low[i] < own_low[i] { low[i] } else { own_low[i] }),
            [0, 1, 2].map(|i| if high[i] > own_high[i] { high[i] } else { own_high[i] }),
        ])
    }

    #[inline]
    fn middle(&self, axis: usize) -> f32 {
        0.5 * (self.0[0][axis] + self.0[1][axis])
    }

    fn half_area(&self) -> f32 {
        let [x, y, z] = [0, 1, 2].map(|i| (self.0[1][i] - self.0[0][i]).max(0.0));
        x * y + y * z + z * x
    }
}

/// A node, or with a `count`, a run of triangles.
#[derive(Clone, Copy, Debug, Default)]
struct Branch {
    first: u32,
    count: u32,
}

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Node {
    boxes: [Cuboid; 2],
    branches: [Branch; 2],
}

#[derive(Debug)]
pub struct Caster {
    origin: Point3,
    root: Option<Branch>,
    nodes: Vec<Node>,
    /// A corner from the origin, and the two sides that leave it.
    triangles: Vec<[Point3; 3]>,
}

impl Caster {
    pub fn new(soup: &Soup) -> Self {
        let [low, high] = Point3::extremes(soup.vertices.iter().copied());
        // Boxes are tested in `f32`. The margin covers its rounding for rays from in and round the level.
        let (origin, margin) = (low.towards(high, 0.5), 2e-6 * low.distance(high));
        let boxed = |(corners, index): ([Point3; 3], u32)| {
            let [low, high] = Point3::extremes(corners).map(|corner| <[f64; 3]>::from(corner - origin));
            (Cuboid([low.map(|v| (v - margin) as f32), high.map(|v| (v + margin) as f32)]), index)
        };
        let mut items: Vec<(Cuboid, u32)> = soup.faces().zip(0..).map(boxed).collect();
        let mut nodes = Vec::with_capacity(items.len() / 2);
        let root = (!items.is_empty()).then(|| split(&mut items, 0, 0, &mut nodes).1);
        let triangles = items.iter().map(|item| soup.corners(item.1 as usize));
        let triangles = triangles.map(|[a, b, c]| [a - origin, b - a, c - a]).collect();
        Self { origin, root, nodes, triangles }
    }

    /// Whether nothing lies between two points.
    #[inline]
    pub fn is_clear(&self, from: Point3, to: Point3) -> bool {
        self.cast::<true>(from, to).is_none()
    }

    /// The share of the way from one point to another at which the first triangle lies.
    pub fn first_hit(&self, from: Point3, to: Point3) -> Option<f64> {
        self.cast::<false>(from, to).map(|(share, _)| share)
    }

    /// Whether the first triangle on the way faces away, as all do from inside a closed solid.
    pub fn meets_a_back(&self, from: Point3, to: Point3) -> bool {
        self.cast::<false>(from, to)
            .is_some_and(|(_, [_, first, second])| first.cross(*second).dot(to - from) > 0.0)
    }

    #[inline]
    fn cast<const ANY: bool>(&self, from: Point3, to: Point3) -> Option<(f64, &[Point3; 3])> {
        let (start, way) = (from - self.origin, to - from);
        let eye = <[f64; 3]>::from(start).map(|v| v as f32);
        let pace = <[f64; 3]>::from(way).map(|v| (v as f32).recip().clamp(-1e30, 1e30));
        let near = pace.map(|v| usize::from(v < 0.0));
        let (mut stack, mut waiting) = ([Branch::default(); STACK], 0);
        let (mut branch, mut best, mut nearest) = (self.root?, 1.0, None);
        loop {
            if branch.count == 0 {
                let Node { boxes, branches } = &self.nodes[branch.first as usize];
                let enter = |Cuboid(corners): &Cuboid| {
                    let (mut enters, mut leaves) = (0f32, best as f32);
                    for i in 0..3 {
                        let from = (corners[near[i]][i] - eye[i]) * pace[i];
                        let to = (corners[1 - near[i]][i] - eye[i]) * pace[i];
                        enters = if from > enters { from } else { enters };
                        leaves = if to < leaves { to } else { leaves };
                    }
                    (enters <= leaves, enters)
                };
                let ((left, left_at), (right, right_at)) = (enter(&boxes[0]), enter(&boxes[1]));
                if left | right {
                    let first = usize::from(!left | (right & (right_at < left_at)));
                    stack[waiting] = branches[1 - first];
                    waiting += usize::from(left & right);
                    branch = branches[first];
                    continue;
                }
            } else {
                for triangle in &self.triangles[branch.first as usize..][..branch.count as usize] {
                    if let Some(share) = hit(start, way, triangle).filter(|&share| share < best) {
                        if ANY {
                            return Some((share, triangle));
                        }
                        (best, nearest) = (share, Some(triangle));
                    }
                }
            }
            let Some(last) = waiting.checked_sub(1) else { return Some((best, nearest?)) };
            (waiting, branch) = (last, stack[last]);
        }
    }
}

#[inline]
fn hit(start: Point3, way: Point3, &[corner, first, second]: &[Point3; 3]) -> Option<f64> {
    let (across, offset) = (way.cross(second), start - corner);
    // A ray in the triangle's plane gives an infinity or NaN, which fails the tests below.
    let scale = first.dot(across).recip();
    let u = offset.dot(across) * scale;
    if !(-OVERLAP..=1.0 + OVERLAP).contains(&u) {
        return None;
    }
    let turned = offset.cross(first);
    let (v, share) = (way.dot(turned) * scale, second.dot(turned) * scale);
    (v >= -OVERLAP && u + v <= 1.0 + OVERLAP && share > 0.0).then_some(share)
}

/// Orders the items, which begin at `first` among all, and adds the nodes over them.
fn split(items: &mut [(Cuboid, u32)], first: usize, depth: usize, nodes: &mut Vec<Node>) -> (Cuboid, Branch) {
    if items.len() <= LEAF {
        let bounds = items.iter().fold(Cuboid::EMPTY, |all, item| all.with(item.0));
        return (bounds, Branch { first: first as u32, count: items.len() as u32 });
    }
    let cut = (depth < UNEVEN_DEPTH).then(|| partition(items)).flatten().unwrap_or(items.len() / 2);
    let index = nodes.len();
    nodes.push(Node { boxes: [Cuboid::EMPTY; 2], branches: Default::default() });
    let (left, right) = items.split_at_mut(cut);
    let (left, right) = (split(left, first, depth + 1, nodes), split(right, first + cut, depth + 1, nodes));
    nodes[index] = Node { boxes: [left.0, right.0], branches: [left.1, right.1] };
    (left.0.with(right.0), Branch { first: index as u32, count: 0 })
}

/// Moves the items on one side of the cheapest plane to the front, and counts them. `None` if no plane parts them.
fn partition(items: &mut [(Cuboid, u32)]) -> Option<usize> {
    let middle = |item: &Cuboid| Cuboid([[0, 1, 2].map(|axis| item.middle(axis)); 2]);
    let Cuboid([low, high]) = items.iter().fold(Cuboid::EMPTY, |all, item| all.with(middle(&item.0)));
    let scales = [0, 1, 2].map(|axis| BINS as f32 / (high[axis] - low[axis]));
    let bin = |item: &Cuboid, axis: usize| {
        (((item.middle(axis) - low[axis]) * scales[axis]) as usize).min(BINS - 1)
    };
    let mut best: Option<(f32, usize, usize)> = None;
    for axis in (0..3).filter(|&axis| high[axis] > low[axis]) {
        let mut bins = [(Cuboid::EMPTY, 0usize); BINS];
        for (item, _) in items.iter() {
            let bin = &mut bins[bin(item, axis)];
            *bin = (bin.0.with(*item), bin.1 + 1);
        }
        let merge = |a: (Cuboid, usize), b: (Cuboid, usize)| (a.0.with(b.0), a.1 + b.1);
        let (mut below, mut above) = (bins[0], bins);
        (0..BINS - 1).rev().for_each(|i| above[i] = merge(above[i], above[i + 1]));
        for plane in 1..BINS {
            let cost = [below, above[plane]].iter().map(|side| side.0.half_area() * side.1 as f32).sum();
            if below.1 > 0 && above[plane].1 > 0 && best.is_none_or(|best| cost < best.0) {
                best = Some((cost, axis, plane));
            }
            below = merge(below, bins[plane]);
        }
    }
    let ((_, axis, plane), mut cut) = (best?, 0);
    for i in 0..items.len() {
        if bin(&items[i].0, axis) < plane {
            items.swap(i, cut);
            cut += 1;
        }
    }
    Some(cut)
}
