//! The six test environments of Samperi's chapter 6, with their trails. Lengths are in metres.
//!
//! The thesis gives no sizes for its blocks and walls. Here walls are 4 m thick, and dense clutter covers
//! about a seventh of the floor.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Ground;
use super::roadmap::{self, RoadmapMethod, Selection};
use crate::InputError;
use crate::error::refuse;
use crate::geometry::{Bounds, Point, Random};
use crate::mesh::Surfaces;
use crate::meter::Meter;
use crate::scene::{Alignment, Level, Log, LoggedWalker, Recording, Scene, Shape, TrailReport, Trails};

const WALL: f64 = 4.0;
const GAP: f64 = 20.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub enum EnvironmentKind {
    Empty,
    Gap,
    Corridor,
    Sparse,
    Dense,
    Zigzag,
}

impl EnvironmentKind {
    pub const ALL: [Self; 6] =
        [Self::Empty, Self::Gap, Self::Corridor, Self::Sparse, Self::Dense, Self::Zigzag];

    pub fn title(self) -> &'static str {
        ["Empty", "Single gap", "Long corridor", "Sparse clutter", "Dense clutter", "Zigzag"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub enum EnvironmentTrail {
    None,
    /// The first part of the full one.
    Quarter,
    Half,
    ThreeQuarters,
    /// From corner to corner.
    #[default]
    Full,
    /// Between two other points.
    Misleading,
}

impl EnvironmentTrail {
    pub fn title(self) -> &'static str {
        ["No trail", "Quarter trail", "Half trail", "Three-quarter trail", "Full trail", "Misleading trail"]
            [self as usize]
    }

    /// How much of the walk there is.
    pub fn share(self) -> f64 {
        [0.0, 0.25, 0.5, 0.75, 1.0, 1.0][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Environment {
    pub kind: EnvironmentKind,
    /// The length of a side: 256, 512, 1,024 or 2,048.
    pub size: u32,
    #[serde(default)]
    #[cfg_attr(feature = "bindings", ts(as = "Option<EnvironmentTrail>", optional))]
    pub trail: EnvironmentTrail,
}

impl Environment {
    pub const SIZES: [u32; 4] = [256, 512, 1024, 2048];
    /// The thesis' roadmaps have this many points, and this neighbour radius.
    pub const NODES: usize = 10_000;
    pub const RADIUS: f64 = 10.0;

    pub fn title(&self) -> String {
        format!("{} {} m", self.kind.title(), self.size)
    }

    fn corners(&self) -> [Point; 2] {
        [Point::default(), Point::new(self.size.into(), self.size.into())]
    }

    /// From the thesis' table 6.1.
    fn elsewhere(&self) -> [Point; 2] {
        let corridor = self.kind == EnvironmentKind::Corridor;
        let ends = match self.size {
            256 => [[10.0, 10.0], [if corridor { 25.0 } else { 90.0 }, 250.0]],
            512 => [[468.0, 309.0], [if corridor { 440.0 } else { 340.0 }, 504.0]],
            _ => [[10.0, 1000.0], [300.0, 256.0]],
        };
        ends.map(Point::from)
    }

    fn blocks(&self) -> Vec<[f64; 4]> {
        let (side, middle) = (f64::from(self.size), f64::from(self.size) / 2.0);
        let across = |half: f64| {
            let [left, right] = [middle - half, middle + half];
            vec![[left, 0.0, right, middle - GAP / 2.0], [left, middle + GAP / 2.0, right, side]]
        };
        let clutter = |count: u32| {
            let (mut random, unit) = (Random::new(self.size.into()), (side / 256.0).sqrt());
            let blocks = std::iter::repeat_with(move || {
                let [wide, high] = [(); 2].map(|()| (unit * (3.0 + 6.0 * random.share())).round());
                let [x, y] = [wide, high].map(|own| (1.0 + (side - own - 2.0) * random.share()).round());
                [x, y, x + wide, y + high]
            });
            let ends = self.corners().into_iter().chain(self.elsewhere());
            let mut taken: Vec<_> = ends.map(|end| Bounds::of([end]).grown(Self::RADIUS)).collect();
            let stands_apart = |&[x0, y0, x1, y1]: &[f64; 4]| {
                let block = Bounds { min: Point::new(x0, y0), max: Point::new(x1, y1) };
                let apart = !taken.iter().any(|other| other.overlaps(&block));
                taken.extend(apart.then_some(block.grown(0.5)));
                apart
            };
            blocks.filter(stands_apart).take(count as usize).collect()
        };
        match self.kind {
            EnvironmentKind::Empty => Vec::new(),
            EnvironmentKind::Gap => across(WALL / 2.0),
            EnvironmentKind::Corridor => across(side / 5.0),
            EnvironmentKind::Sparse => clutter(self.size / 10),
            EnvironmentKind::Dense => clutter(self.size),
            EnvironmentKind::Zigzag => (1..(self.size - 10).div_ceil(25))
                .map(|i| {
                    (25.0 * f64::from(i), if i % 2 == 1 { [0.0, 0.9 * side] } else { [0.1 * side, side] })
                })
                .map(|(x, [low, high])| [x - WALL / 2.0, low, x + WALL / 2.0, high])
                .collect(),
        }
    }

    pub fn level(&self) -> Result<Level, InputError> {
        if !Self::SIZES.contains(&self.size) {
            refuse!("a test environment is 256, 512, 1024 or 2048 m wide, not {}", self.size);
        }
        // A block that stands on the border is a notch in it, so that the level needs no repair.
        let (side, blocks) = (f64::from(self.size), self.blocks());
        let ring = |&[x0, y0, x1, y1]: &[f64; 4]| [[x0, y0], [x0, y1], [x1, y1], [x1, y0]];
        let below = blocks.iter().filter(|block| block[1] == 0.0).flat_map(ring);
        let above = blocks
            .iter()
            .rev()
            .filter(|block| block[3] == side)
            .flat_map(|&[x0, y0, x1, y1]| ring(&[x1, y1, x0, y0]));
        let border = below.chain([[side, 0.0], [side, side]]).chain(above).chain([[0.0, side], [0.0, 0.0]]);
        let holes = blocks.iter().filter(|block| block[1] > 0.0 && block[3] < side);
        let holes = holes.map(|block| ring(block).map(Point::from).into());
        let rings = [border.map(Point::from).collect()].into_iter().chain(holes).collect();
        Ok(Level {
            shapes: vec![Shape { name: "floor".into(), rings, ..Shape::default() }],
            ..Level::default()
        })
    }

    pub async fn scene(&self, meter: &Meter) -> Result<Scene, InputError> {
        let mut scene = Scene { name: self.title(), level: self.level()?, ..Scene::default() };
        let mut trails = Trails { ends: Some(self.corners().map(Into::into)), ..Trails::default() };
        if self.trail != EnvironmentTrail::None {
            let surfaces = Surfaces::new(&scene.level)?;
            let points = self.walk(&Ground::new(&surfaces, 1.0, meter)).await?;
            let (mut walker, pace) =
                (LoggedWalker { name: "walker".into(), ..LoggedWalker::default() }, scene.settings.pace());
            let (mut last, mut length) = (points[0], 0.0);
            for &point in &points[..(points.len() as f64 * self.trail.share()).ceil() as usize] {
                length += std::mem::replace(&mut last, point).distance(point);
                walker.points.push([point.x, point.y, 0.0, (100.0 * length / pace).round() / 100.0]);
            }
            trails.recordings.push(Recording {
                name: self.trail.title().into(),
                simulated: true,
                alignment: Alignment::default(),
                tick: Some(1.0),
                tick_is_guess: false,
                metres_per_unit: None,
                report: TrailReport { rows: walker.points.len(), ..TrailReport::default() },
                data: Log { teams: vec![String::new()], walkers: vec![walker], ..Log::default() }.pack(),
            });
        }
        scene.trails = Some(trails);
        Ok(scene)
    }

    /// As in the thesis, the shortest route over a grid of points, each joined to its eight neighbours.
    async fn walk(&self, ground: &Ground<'_>) -> Result<Vec<Point>, InputError> {
        let mesh = ground.mesh;
        let ends = if self.trail == EnvironmentTrail::Misleading { self.elsewhere() } else { self.corners() };
        let ends =
            ends.map(|end| mesh.locate(end.into()).or_else(|| mesh.nearest(end.into(), self.size.into())));
        for spacing in [6.4, 3.2] {
            let method = RoadmapMethod {
                nodes: Some((mesh.area() / (spacing * spacing)) as usize),
                neighbour_radius: Some(1.5 * spacing),
                mix: Some(BTreeMap::from([(Selection::Grid, 1.0)])),
                ..RoadmapMethod::default()
            };
            let pair = ends[0].zip(ends[1]).map(Into::into);
            if let Some(Some(route)) =
                roadmap::plan(ground, &method, &[], pair.as_slice()).await?.routes.pop()
            {
                return Ok(route.spots.iter().map(|spot| spot.point).collect());
            }
        }
        refuse!("no trail leads through {}", self.title())
    }
}
