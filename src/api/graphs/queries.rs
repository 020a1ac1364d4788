//! Turns a request's queries into pairs of cells.

use serde::Deserialize;

use super::GraphMethod;
use super::built::Pair;
use crate::InputError;
use crate::abstraction::{Nodes, Raster};
use crate::api::Engine;
use crate::error::refuse;
use crate::geometry::{Point, Random};
use crate::scene::{Place, Scenario};

/// A random goal is drawn this often at most, until it lies in the start's region.
const DRAWS: usize = 100;
/// An edit may wall in some of a scenario's queries. Over this many, and over a tenth, mean another map.
const FEW_ASTRAY: usize = 5;

/// Those that are given are answered in this order.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields))]
pub struct Queries {
    /// Between cells.
    pub scenario: Option<Scenario>,
    /// Between points of the level. Each stands for the nearest cell whose middle can be walked to straight.
    pub pairs: Option<Vec<[Place; 2]>>,
    /// This many, between random cells of one region.
    pub random: Option<u32>,
    pub seed: Option<u32>,
}

impl Queries {
    pub(super) fn cells(&self, engine: &Engine, raster: &Raster, agent: u8) -> Result<Vec<Pair>, InputError> {
        let (places, random) =
            (self.pairs.as_deref().unwrap_or_default(), self.random.unwrap_or_default() as usize);
        let count = (places.len() + self.scenario.as_ref().map_or(0, |scenario| scenario.cells.len()))
            .saturating_add(random);
        if count > Scenario::MOST_QUERIES {
            refuse!("there are {count} queries, and the limit is {}", Scenario::MOST_QUERIES);
        }
        let mut pairs = self
            .scenario
            .as_ref()
            .map_or(Ok(Vec::new()), |scenario| of_scenario(engine, raster, scenario))?;
        pairs.extend(places.iter().map(|ends| ends.map(|end| raster.cell_near(raster.mesh().locate(end)?))));
        if random > 0 {
            let (grid, mut dice) = (&raster.grid, Random::new(self.seed.unwrap_or(1).into()));
            let cells: Vec<u32> = (0..grid.span() as u32).filter(|&cell| grid.room(cell) >= agent).collect();
            if cells.is_empty() {
                refuse!("an agent {agent} cells wide fits nowhere on this grid");
            }
            pairs.extend((0..random).map(|_| {
                let start = dice.pick(&cells);
                let goal = (0..DRAWS)
                    .map(|_| dice.pick(&cells))
                    .find(|&goal| grid.region(goal) == grid.region(start));
                [Some(start), goal.or(Some(start))]
            }));
        }
        Ok(pairs)
    }

    /// The ends of the query with this index, if it is between points.
    pub(super) fn places(&self, index: usize) -> Option<[Place; 2]> {
        let before = self.scenario.as_ref().map_or(0, |scenario| scenario.cells.len());
        self.pairs.as_ref()?.get(index.checked_sub(before)?).copied()
    }

    /// A sentence, if the lengths found on a graph show that the scenario's own are not this level's.
    pub(super) fn doubt(
        &self,
        engine: &Engine,
        raster: &Raster,
        method: GraphMethod,
        agent: u8,
        lengths: &[Option<f64>],
    ) -> Option<String> {
        let scenario = self.scenario.as_ref()?;
        let (published, cell) = (scenario.lengths.as_ref()?, raster.layout.cell);
        let is_comparable = cell == map_cell(engine) && agent == 1;
        let differs = |published: f64, found: f64| {
            // The oldest files have two decimals.
            let (excess, slack) = (found / cell - published, 0.01 + 1e-4 * published);
            excess < -slack && method.reduction().is_some() || excess > slack && method == GraphMethod::None
        };
        let is_wrong = |&((&published, found), cells): &((&f64, &Option<f64>), &[i32; 4])| {
            if is_comparable {
                found.is_none_or(|found| differs(published, found))
            } else {
                is_astray(engine, cells)
            }
        };
        let wrong = published.iter().zip(lengths).zip(&scenario.cells).filter(is_wrong).count();
        let bound = if is_comparable && method == GraphMethod::None { "" } else { "at least " };
        (wrong > 0).then(|| format!("The grid does not give {bound}{wrong} of the file's {} lengths. Is the file for this map, as it is now?", published.len()))
    }
}

/// The side of the cells that a `.scen` file counts.
fn map_cell(engine: &Engine) -> f64 {
    engine.own_cell().unwrap_or(1.0)
}

/// Whether an end of a `.scen` file's query is off the floor.
fn is_astray(engine: &Engine, cells: &[i32; 4]) -> bool {
    cells.as_chunks::<2>().0.iter().any(|cell| {
        let (middle, mut spots) = (Point::from(cell.map(|along| f64::from(along) + 0.5)), Vec::new());
        engine.surfaces().sight.spots_at(middle * map_cell(engine), &mut spots);
        spots.is_empty()
    })
}

fn of_scenario(engine: &Engine, raster: &Raster, scenario: &Scenario) -> Result<Vec<Pair>, InputError> {
    let (mut origin, mut side) = (raster.layout.origin, raster.layout.cell);
    if let Some([width, height]) = scenario.size {
        (origin, side) = (Point::default(), map_cell(engine));
        let bounds = engine.surfaces().sight.bounds();
        let [low, high] = [bounds.min, bounds.max].map(|corner| Point::new(corner.x / side, corner.y / side));
        if low.x.min(low.y) < 0.0 || high.x > width.into() || high.y > height.into() {
            refuse!(
                "the queries are for a map of {width} by {height} cells, but this level runs from {low} to {high}. Open the map that they belong to"
            );
        }
        let (astray, all) =
            (scenario.cells.iter().filter(|cells| is_astray(engine, cells)).count(), scenario.cells.len());
        if astray > FEW_ASTRAY.max(all / 10) {
            refuse!(
                "the queries are for another map: {astray} of the {all} start or end off this level's floor. Open the map that they belong to"
            );
        }
    }
    let cell = |column: i32, row: i32| {
        let middle = origin + Point::new(f64::from(column) + 0.5, f64::from(row) + 0.5) * side;
        let mut cells = raster.cells_at(middle);
        match [cells.next(), cells.next()] {
            [_, Some(_)] => refuse!(
                "column {column}, row {row} is free on several floors. Give points, with their heights, in place of cells"
            ),
            [cell, None] if side == raster.layout.cell => Ok(cell),
            _ => Ok(raster.mesh().locate(middle.into()).and_then(|spot| raster.cell_near(spot))),
        }
    };
    scenario.cells.iter().map(|&[x1, y1, x2, y2]| Ok([cell(x1, y1)?, cell(x2, y2)?])).collect()
}

/// From near one corner of the largest region to near the opposite one, clear of the walls if it can be.
pub(super) fn across(raster: &Raster, agent: u8) -> Pair {
    let grid = &raster.grid;
    let largest = raster.region_sizes().into_iter().max().map(|region| grid.region(region.1));
    let cells = (0..grid.span() as u32).filter(|&cell| grid.has(cell) && Some(grid.region(cell)) == largest);
    let widest = cells.clone().map(|cell| grid.room(cell)).max().unwrap_or_default();
    let roomy = cells.filter(|&cell| grid.room(cell) >= agent.max(widest / 3).min(widest));
    let along = |&cell: &u32| grid.at(cell).iter().sum::<i32>();
    [roomy.clone().min_by_key(along), roomy.max_by_key(along)]
}
