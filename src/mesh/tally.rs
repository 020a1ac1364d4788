//! Counts which shapes hold a point, as it crosses their outlines.

use crate::scene::{Barrier, Fill, Shape};

/// What lies on a triangle.
#[derive(Clone, Copy, Default)]
pub struct Ground {
    pub floor: bool,
    pub walkable: bool,
    pub screened: bool,
    /// It is floor by the imported shapes alone, with their doors open.
    pub imported: bool,
    /// An imported door covers it, open or closed.
    pub doorway: bool,
    /// A floor drawn in the editor covers it.
    pub drawn: bool,
}

pub struct Tally<'a> {
    shapes: &'a [&'a Shape],
    /// For each outline, how often it winds round here.
    windings: Vec<i32>,
    /// For each shape: the border adds 1 and each hole takes 1, or crossings are counted by its rule.
    depths: Vec<i32>,
    /// How many shapes of each [`kind`] lie here: imported ones, and drawn ones.
    counts: [[i32; 2]; 6],
}

fn kind(barrier: Option<Barrier>) -> usize {
    barrier.map_or(0, |barrier| 1 + barrier as usize)
}

impl<'a> Tally<'a> {
    /// Starts outside everything.
    pub fn new(shapes: &'a [&'a Shape], outlines: usize) -> Self {
        Self {
            shapes,
            windings: vec![0; outlines],
            depths: vec![0; shapes.len()],
            counts: Default::default(),
        }
    }

    /// Steps over a shape's ring, which has its own number among all outlines.
    pub fn cross(&mut self, shape: usize, ring: usize, outline: usize, to_its_left: bool) {
        let (winding, depth, shape) =
            (&mut self.windings[outline], &mut self.depths[shape], self.shapes[shape]);
        let inside = |depth: i32| i32::from(depth > 0 || (depth < 0 && shape.fill == Fill::NonZero));
        let (was_in_ring, was_in_shape) = (*winding != 0, inside(*depth));
        let turn = if to_its_left { 1 } else { -1 };
        *winding += turn;
        let entered = i32::from(*winding != 0) - i32::from(was_in_ring);
        match shape.fill {
            Fill::NonZero => *depth += turn,
            Fill::EvenOdd => *depth ^= 1,
            Fill::BorderAndHoles if ring == 0 => *depth += entered,
            Fill::BorderAndHoles => *depth -= entered,
        }
        self.counts[kind(shape.barrier)][usize::from(shape.drawn)] += inside(*depth) - was_in_shape;
    }

    pub fn ground(&self) -> Ground {
        let [imported, drawn] = [0, 1].map(|origin| move |barrier| self.counts[kind(barrier)][origin] > 0);
        let any = |barrier| imported(Some(barrier)) || drawn(Some(barrier));
        let floor = (imported(None) || drawn(None)) && !any(Barrier::Solid) && !any(Barrier::ClosedDoor);
        Ground {
            floor,
            walkable: floor && !any(Barrier::StopsWalking),
            screened: any(Barrier::StopsSight),
            imported: imported(None) && !imported(Some(Barrier::Solid)),
            doorway: imported(Some(Barrier::ClosedDoor)) || imported(Some(Barrier::OpenDoor)),
            drawn: drawn(None),
        }
    }
}
