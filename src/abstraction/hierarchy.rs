//! Stacks tiers over a grid.

use serde::{Deserialize, Serialize};

use super::clearance::{frame_size, minimal_clearance, run_lengths};
use super::frames::{Frame, Frames};
use super::grid::Grid;
use super::grouping::{Grouping, cliques, lines, stars};
use super::nodes::{NONE, Nodes, regions};
use super::tier::Tier;
use crate::InputError;
use crate::error::refuse;
use crate::meter::Meter;

const MOST_LEVELS: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reduction {
    /// The plain grid.
    None,
    Clique,
    Line,
    Star,
    Frame,
}

/// The choices that shape an abstraction. Each method heeds its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields))]
pub struct Design {
    /// How many times the abstraction is applied, from 1 to 8. 1 if absent.
    pub levels: Option<u32>,
    /// The paper's k, from 2 to 6. 3 if absent.
    pub line_length: Option<u32>,
    /// In edges. 1 if absent.
    pub star_radius: Option<u32>,
    /// Whether all frames have the one size of the paper's listings.
    pub single_size: Option<bool>,
}

impl Design {
    pub fn validate(&self) -> Result<(), InputError> {
        for (name, value, least, most) in [
            ("number of levels", self.levels, 1, MOST_LEVELS),
            ("length of a line", self.line_length, 2, 6),
            ("radius of a star", self.star_radius, 1, u16::MAX.into()),
        ] {
            if let Some(value) = value.filter(|value| !(least..=most).contains(value)) {
                refuse!("the {name} must lie between {least} and {most}, not {value}");
            }
        }
        Ok(())
    }
}

/// With no tiers, it is the plain grid.
#[derive(Clone, Debug, Default)]
pub struct Abstraction {
    /// Lowest first.
    pub(super) tiers: Vec<Tier>,
    /// The nodes of the lowest, if they are frames.
    pub(super) frames: Option<Frames>,
}

impl Abstraction {
    /// The design must be valid, and the grid have a free cell.
    pub async fn new(grid: &Grid, reduction: Reduction, design: Design, meter: &Meter) -> Self {
        let (mut built, mut first) = (Self::default(), 0);
        if reduction == Reduction::None {
            return built;
        } else if reduction == Reduction::Frame {
            let side = design
                .single_size
                .unwrap_or_default()
                .then(|| frame_size(minimal_clearance(&run_lengths(grid))));
            // Frames of side 1 are the grid's own cells.
            if side != Some(1) {
                let (frames, grouping) = Frames::new(grid, side, meter).await;
                let middles = frames.all.iter().map(|frame| frame.middle(grid)).collect();
                built.tiers.push(Tier::new(grid, grid, grouping, Some(middles), meter).await);
                built.frames = Some(frames);
            }
            first = 1;
        }
        for level in first..design.levels.unwrap_or(1) as usize {
            let tier = match built.tiers.last() {
                Some(below) => {
                    Tier::new(grid, below, group(below, reduction, design, level, meter).await, None, meter)
                        .await
                }
                None => {
                    Tier::new(grid, grid, group(grid, reduction, design, level, meter).await, None, meter)
                        .await
                }
            };
            built.tiers.push(tier);
        }
        built
    }

    pub fn tiers(&self) -> &[Tier] {
        &self.tiers
    }

    /// In the order of the lowest tier's nodes. None for another method.
    pub fn frames(&self) -> &[Frame] {
        self.frames.as_ref().map_or(&[], |frames| &frames.all)
    }

    /// The nodes and the edges of the top tier, which is the one that is searched in full.
    pub fn size(&self, grid: &Grid) -> [usize; 2] {
        self.tiers.last().map_or([grid.free_count(), grid.edge_count()], |top| [top.span(), top.edge_count()])
    }

    /// Without the grid.
    pub fn bytes(&self) -> usize {
        self.tiers.iter().map(Tier::bytes).sum::<usize>() + self.frames.as_ref().map_or(0, Frames::bytes)
    }

    /// The node that holds a free cell, this many tiers up.
    #[inline]
    pub fn node_over(&self, cell: u32, height: usize) -> u32 {
        self.tiers[..height].iter().fold(cell, |node, tier| tier.owner(node))
    }

    /// The number of regions that a breadth-first search of the top tier finds.
    ///
    /// # Panics
    /// Unless they hold exactly the cells of the grid's regions, one for one.
    pub async fn prove_regions(&self, grid: &Grid, meter: &Meter) -> usize {
        let Some(top) = self.tiers.last() else { return grid.region_count() };
        let (regions, count) = regions(top, meter).await;
        assert_eq!(count, grid.region_count(), "an abstraction has as many regions as its grid");
        let mut matches = vec![NONE; count];
        let check = |some: std::ops::Range<usize>| {
            for cell in (some.start as u32..some.end as u32).filter(|&cell| grid.has(cell)) {
                let known = &mut matches[regions[self.node_over(cell, self.tiers.len()) as usize] as usize];
                assert!(
                    [NONE, grid.regions[cell as usize]].contains(known),
                    "an abstraction joins no two regions"
                );
                *known = grid.regions[cell as usize];
            }
        };
        meter.each(grid.span(), 4, check).await;
        count
    }
}

async fn group(
    nodes: &impl Nodes,
    reduction: Reduction,
    design: Design,
    level: usize,
    meter: &Meter,
) -> Grouping {
    match reduction {
        Reduction::Clique => cliques(nodes, meter).await,
        Reduction::Line => lines(nodes, design.line_length.unwrap_or(3) as u8, level % 2, meter).await,
        Reduction::Star => stars(nodes, design.star_radius.unwrap_or(1) as u16, meter).await,
        // Frames are no longer squares once they are merged, so each takes in its neighbours.
        Reduction::Frame | Reduction::None => stars(nodes, 1, meter).await,
    }
}
