//! Cheap upper bounds on what views would add to a coverage.

use super::{Coverage, Lens};
use crate::geometry::convex;
use crate::mesh::{Spot, TriangleId};

/// Remembers what each of some views would have added to each triangle when it was last measured. It
/// can now add no more than that, and no more than is left there. That takes no expansion and no clipping.
#[derive(Clone, Debug)]
pub struct Prospects {
    /// Rounded up.
    parts: Vec<Option<Vec<(TriangleId, f32)>>>,
    /// For each triangle, its unseen area, and the coverage's share when that was summed.
    left: Vec<(f64, f64)>,
    /// All 0 between two measures.
    tally: Vec<f64>,
}

impl Prospects {
    /// It serves one coverage, which may only grow.
    pub fn new(coverage: &Coverage, views: usize) -> Self {
        let count = coverage.mesh().triangle_count();
        Self { parts: vec![None; views], left: vec![(0.0, f64::NAN); count], tally: vec![0.0; count] }
    }

    /// The same as [`Coverage::gain`]. The eye and the lens of a view must not change.
    pub fn measure(&mut self, view: usize, coverage: &mut Coverage, eye: Spot, lens: &Lens) -> f64 {
        let (parts, tally) = (self.parts[view].get_or_insert_default(), &mut self.tally);
        parts.clear();
        let gain = coverage.sweep(eye, lens, false, &mut |triangle, _, area| {
            parts.extend((tally[triangle.index()] == 0.0).then_some((triangle, 0.0)));
            tally[triangle.index()] += area.max(f64::MIN_POSITIVE);
        });
        parts.iter_mut().for_each(|(triangle, area)| {
            *area = (std::mem::take(&mut tally[triangle.index()]) as f32).next_up()
        });
        parts.shrink_to_fit();
        gain
    }

    /// No less than the view would add. Infinite if it has never been measured.
    pub fn at_most(&mut self, view: usize, coverage: &Coverage) -> f64 {
        let Some(parts) = &mut self.parts[view] else { return f64::INFINITY };
        let (share, mut sum) = (coverage.share(), 0.0);
        parts.retain(|&(triangle, area)| {
            let (pieces, left) = (coverage.unseen_in(triangle), &mut self.left[triangle.index()]);
            if left.1 != share {
                *left = (pieces.iter().map(|piece| convex::area(piece).abs()).sum(), share);
            }
            sum += f64::from(area).min(left.0);
            !pieces.is_empty()
        });
        // The margin outweighs the rounding of clipping the same floor in other pieces.
        sum + 1e-12 * coverage.wanted_area() * f64::from(u8::from(!parts.is_empty()))
    }
}
