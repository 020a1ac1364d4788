//! Finds a route on an abstraction's top tier, and refines it down to the grid.
//!
//! Each tier below is searched only within the nodes of the route above. Frames need no search of the grid, as
//! they are open squares. Whatever the method, the route is then pulled tight.

use std::f64::consts::SQRT_2;

use super::frames::Frames;
use super::grid::{Cell, Grid, STRAIGHT, each_move};
use super::grid_search::GridSearch;
use super::hierarchy::Abstraction;
use super::nodes::Nodes;
use super::straight::{tighten, walk};
use super::tier::Tier;
use super::tier_search::{Errand, TierSearch};

#[derive(Clone, Debug, Default)]
pub struct CellRoute {
    /// Every cell, from start to goal.
    pub cells: Vec<Cell>,
    /// The index of each cell that a jump leads to.
    pub jumps: Vec<usize>,
    /// In cells. A link counts for its time at walking pace.
    pub length: f64,
}

/// Scratch space for finding routes. Reuse one, and it allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct Pathfinder {
    on_grid: GridSearch,
    on_tiers: Vec<TierSearch>,
    expanded: Vec<u32>,
    /// For each search, the height of its graph and where its nodes end in `expanded`.
    searches: Vec<(usize, usize)>,
    route: CellRoute,
    /// The cells since the last jump.
    leg: Vec<Cell>,
    spare: Vec<Cell>,
    steps: Vec<(u32, bool)>,
}

impl Pathfinder {
    /// `agent` is the side of a square, in cells, and at least 1. There is a route whenever the grid has one for it.
    pub fn find(
        &mut self,
        grid: &Grid,
        abstraction: &Abstraction,
        ends: [u32; 2],
        agent: u8,
    ) -> Option<&CellRoute> {
        self.expanded.clear();
        self.searches.clear();
        if ends.iter().any(|&end| grid.room(end) < agent) || grid.region(ends[0]) != grid.region(ends[1]) {
            return None;
        }
        let tiers = &abstraction.tiers[..];
        self.on_tiers.resize_with(tiers.len(), TierSearch::default);
        // An edge's room is only an upper bound, so a wide agent may find no way through the nodes chosen above.
        let mut guided = false;
        for (index, tier) in tiers.iter().enumerate().rev() {
            let errand = Errand {
                nodes: ends.map(|end| abstraction.node_over(end, index + 1)),
                ends: ends.map(|end| grid.at(end)),
                agent,
            };
            let (own, above) = self.on_tiers[index..].split_first_mut().expect("each tier has a search");
            let within = |node| above[0].takes(tiers[index + 1].owner(node));
            let found = guided && own.find(grid, tier, errand, within, &mut self.expanded)
                || own.find(grid, tier, errand, |_| true, &mut self.expanded);
            self.searches.push((index + 1, self.expanded.len()));
            guided = found.then_some(true)?;
        }
        self.route.cells.clear();
        self.route.jumps.clear();
        self.route.length = 0.0;
        self.leg.clear();
        match &abstraction.frames {
            Some(frames) if agent == 1 => self.cross_frames(grid, &tiers[0], frames, ends),
            _ => self.search_grid(grid, tiers.first(), ends, agent)?,
        }
        Some(&self.route)
    }

    /// The one last found.
    pub fn route(&self) -> &CellRoute {
        &self.route
    }

    /// The nodes that the last query went on from, in order: for each search, the height of its graph and its nodes.
    pub fn searches(&self) -> impl Iterator<Item = (usize, &[u32])> {
        let starts = [0].into_iter().chain(self.searches.iter().map(|search| search.1));
        starts.zip(&self.searches).map(|(start, &(height, end))| (height, &self.expanded[start..end]))
    }

    /// Of all those together.
    pub fn expanded(&self) -> usize {
        self.expanded.len()
    }

    fn search_grid(&mut self, grid: &Grid, tier: Option<&Tier>, ends: [u32; 2], agent: u8) -> Option<()> {
        let Self { on_grid, on_tiers, expanded, .. } = self;
        let within = |tier: &Tier| {
            on_grid.find(grid, ends, agent, |cell| on_tiers[0].takes(tier.owner(cell)), expanded)
        };
        let guided = tier.is_some_and(within);
        let found = guided || on_grid.find(grid, ends, agent, |_| true, expanded);
        self.searches.push((0, self.expanded.len()));
        found.then_some(())?;
        self.steps.extend(self.on_grid.route_back(grid, ends));
        let pulled = guided.then_some(agent);
        while let Some((cell, jumped)) = self.steps.pop() {
            if jumped { self.jump(grid, cell, pulled) } else { self.leg.push(grid.place(cell)) }
        }
        self.end_leg(grid, pulled);
        Some(())
    }

    fn cross_frames(&mut self, grid: &Grid, tier: &Tier, frames: &Frames, [start, goal]: [u32; 2]) {
        self.leg.push(grid.place(start));
        for index in 1..self.on_tiers[0].route.len() {
            let search = &self.on_tiers[0];
            let [(from, _), (to, jumped)] = [search.route[index - 1], search.route[index]];
            if jumped {
                let [entrance, exit] = tier.jumps().between([from, to]).cells;
                self.cross_frame(grid, frames, entrance);
                self.jump(grid, exit, Some(1));
                continue;
            }
            let sheet = tier.cell(to) - grid.number(tier.at(to));
            let door = sheet + grid.number(search.entry(to));
            let before = each_move(grid.moves[door as usize])
                .map(|step| grid.after(door, step))
                .find(|&cell| tier.owner(cell) == from);
            self.cross_frame(grid, frames, before.expect("a door has a cell on each side"));
            self.leg.push(grid.place(door));
        }
        self.cross_frame(grid, frames, goal);
        self.end_leg(grid, Some(1));
    }

    /// Goes on to another cell of the same frame or its fringe.
    fn cross_frame(&mut self, grid: &Grid, frames: &Frames, to: u32) {
        let from = grid.number(self.leg.pop().expect("a leg has begun"));
        self.leg.extend(frames.way_home(grid, from));
        self.spare.clear();
        self.spare.extend(frames.way_home(grid, to));
        walk(&mut self.leg, self.spare.pop().expect("a way has an end"));
        self.leg.extend(self.spare.iter().rev());
    }

    fn jump(&mut self, grid: &Grid, to: u32, pulled: Option<u8>) {
        let from = grid.number(self.leg[self.leg.len() - 1]);
        self.end_leg(grid, pulled);
        self.route.length += grid.jumps.between([from, to]).cost as f64 / STRAIGHT as f64;
        self.route.jumps.push(self.route.cells.len());
        self.leg.push(grid.place(to));
    }

    /// With an agent, the leg is first pulled tight for it.
    fn end_leg(&mut self, grid: &Grid, pulled: Option<u8>) {
        pulled.inspect(|&agent| tighten(grid, &mut self.leg, agent, &mut self.spare));
        let slants = self
            .leg
            .windows(2)
            .filter(|pair| (pair[0][0] != pair[1][0]) & (pair[0][1] != pair[1][1]))
            .count();
        self.route.length += (self.leg.len() - 1 - slants) as f64 + SQRT_2 * slants as f64;
        self.route.cells.append(&mut self.leg);
    }
}
