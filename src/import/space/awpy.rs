//! Counter-Strike navmeshes and spawns, as the JSON that awpy writes.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::{ears, weld};
use crate::InputError;
use crate::error::refuse;
use crate::geometry::{Buckets, Point, Point3, Soup, convex, triangle_contains};
use crate::import::drawing::{Drawing, Traits};
use crate::scene::{Body, Gap, Repair, Role, Terrain};

/// An inch.
pub const METRES_PER_UNIT: f64 = 0.0254;
/// The game's 250 units a second.
pub const SPEED: f64 = 6.35;
/// A link can be taken at points this far apart along its stretch, in metres, but at no more than `MOST_POINTS`.
const SPACING: f64 = 0.75;
const MOST_POINTS: usize = 9;
/// Sides whose distance varies by less than this along them are parallel, in metres.
const PARALLEL: f64 = 0.03;

#[derive(Deserialize)]
struct File {
    areas: Option<BTreeMap<String, Area>>,
    #[serde(rename = "CT", default)]
    defenders: Vec<Corner>,
    #[serde(rename = "T", default)]
    attackers: Vec<Corner>,
}

#[derive(Deserialize)]
struct Area {
    area_id: u64,
    #[serde(default)]
    hull_index: u32,
    corners: Vec<Corner>,
    #[serde(default)]
    connections: Vec<u64>,
    #[serde(default)]
    ladders_above: Vec<u64>,
    #[serde(default)]
    ladders_below: Vec<u64>,
}

#[derive(Clone, Copy, Deserialize)]
struct Corner {
    x: f64,
    y: f64,
    z: f64,
}

impl From<Corner> for Point3 {
    fn from(Corner { x, y, z }: Corner) -> Self {
        Self { x, y, z }
    }
}

pub(super) struct Areas {
    pub soup: Soup,
    /// The area of each triangle.
    owners: Vec<usize>,
    areas: Vec<Area>,
}

/// Whether an awpy file holds spawns, and no navmesh.
pub fn are_spawns(bytes: &[u8]) -> bool {
    !bytes.windows(7).any(|word| word == b"\"areas\"")
}

pub(super) fn read(
    text: &str,
    navmesh: &mut Option<Areas>,
    markers: &mut Vec<(Point3, Traits)>,
) -> Result<(), InputError> {
    let file: File = serde_json::from_str(text).map_err(|error| {
        InputError::new(format!("it is not a navmesh or spawns as awpy 2 writes them: {error}"))
    })?;
    for (team, spawns) in [("CT", file.defenders), ("T", file.attackers)] {
        let traits = Traits { role: Role::Spawn, team: Some(team.into()), ..Traits::default() };
        markers.extend(spawns.into_iter().map(|spawn| (spawn.into(), traits.clone())));
    }
    let Some(areas) = file.areas else { return Ok(()) };
    // The other hulls cover the same ground again, for bodies of other sizes.
    let hull = areas.values().map(|area| area.hull_index).min();
    let mut areas: Vec<Area> = areas.into_values().filter(|area| Some(area.hull_index) == hull).collect();
    areas.sort_by_key(|area| area.area_id);
    let (mut soup, mut owners) = (Soup::default(), Vec::new());
    for (index, area) in areas.iter().enumerate() {
        let corners: Vec<Point3> = area.corners.iter().map(|&corner| corner.into()).collect();
        if !(3..=64).contains(&corners.len()) || !corners.iter().all(|corner| corner.length() <= 1e12) {
            refuse!("area {} must have from 3 to 64 corners, all within ±1e12", area.area_id);
        }
        ears::triangulate(&corners, |triangle| soup.add(&triangle.map(|corner| corners[corner])));
        owners.resize(soup.triangles.len(), index);
    }
    if navmesh.replace(Areas { soup, owners, areas }).is_some() {
        refuse!("it is a second navmesh. Open one at a time");
    }
    Ok(())
}

impl Areas {
    /// Areas are joined only as their links say, whether or not they touch.
    pub fn terrain(&self, body: &Body, unit: f64, drawing: &mut Drawing) -> Result<Terrain, InputError> {
        let (mut terrain, origins) = weld::weld(&self.soup, unit, [0.0, body.step / 4.0])?;
        let owner = |triangle: usize| self.owners[origins[triangle]];
        let (mut links, mut lost) = (BTreeSet::new(), 0);
        for (from, area) in self.areas.iter().enumerate() {
            for id in &area.connections {
                match self.areas.binary_search_by_key(id, |area| area.area_id) {
                    Ok(to) => _ = links.insert((from, to)),
                    Err(_) => lost += 1,
                }
            }
        }
        if lost > 0 {
            drawing.note(Repair::new(
                format!("{lost} link(s) lead to areas that are not in the file, and are not used"),
                None,
            ));
        }
        if let Some(area) =
            self.areas.iter().find(|area| area.ladders_above.len() + area.ladders_below.len() > 0)
        {
            let message = "awpy's file does not say where its ladders run, so they are not used. Draw them in the editor";
            drawing.note(Repair::new(message, Point3::from(area.corners[0]).plan()));
        }

        let mut joined = BTreeSet::new();
        for (side, twin) in terrain.twins().into_iter().enumerate() {
            let Some(twin) = twin else { continue };
            let (own, other) = (owner(side / 3), owner(twin as usize / 3));
            if own == other || (links.contains(&(own, other)) && links.contains(&(other, own))) {
                joined.insert((own, other));
            } else if own < other {
                terrain.cuts.push(side as u32);
            }
        }
        let owned: Vec<_> = (0..origins.len()).map(|triangle| (owner(triangle) as u32, triangle)).collect();
        let triangles = Buckets::new(self.areas.len(), &owned);
        for &(from, to) in links.difference(&joined) {
            let gaps = gaps(&terrain, [&triangles[from], &triangles[to]], unit);
            terrain.gaps.extend(gaps);
        }
        Ok(terrain)
    }
}

/// The ways across, along the stretch where two areas are nearest in plan.
fn gaps(terrain: &Terrain, areas: [&[usize]; 2], unit: f64) -> Vec<Gap> {
    let corners = |triangle: usize| terrain.corners(triangle).map(Point3::plan);
    let nearest = |area: &[usize], point: Point| {
        let each = area.iter().flat_map(|&triangle| {
            let ([a, b, c], inside) = (corners(triangle), triangle_contains(corners(triangle), point));
            [[a, b], [b, c], [c, a]]
                .map(|[a, b]| (triangle as u32, if inside { point } else { point.nearest_on(a, b) }))
        });
        each.min_by(|a, b| a.1.distance(point).total_cmp(&b.1.distance(point)))
    };
    let across = |point: Point| {
        let (exit, to) = nearest(areas[1], point)?;
        let (entry, from) = nearest(areas[0], to)?;
        Some(Gap(entry, from, exit, to))
    };
    // The stretch ends at a corner of either area, or where their sides cross.
    let sides = areas.map(|area| {
        area.iter().flat_map(|&t| convex::sides(&corners(t)).collect::<Vec<_>>()).collect::<Vec<_>>()
    });
    let crossings = sides[0].iter().flat_map(|&[a, b]| {
        sides[1].iter().filter_map(move |&[c, d]| {
            let share = (c - a).cross(d - c) / (b - a).cross(d - c);
            (0.0..=1.0).contains(&share).then(|| a.towards(b, share))
        })
    });
    let mut ways: Vec<Gap> =
        sides.iter().flatten().map(|side| side[0]).chain(crossings).filter_map(across).collect();
    let width = |gap: &Gap| gap.1.distance(gap.3);
    let least = ways.iter().map(width).fold(f64::INFINITY, f64::min);
    ways.retain(|gap| width(gap) <= least + PARALLEL / unit);
    let farthest = |from: Point| {
        ways.iter().map(|gap| gap.1).max_by(|a, b| a.distance(from).total_cmp(&b.distance(from)))
    };
    let Some(first) = ways.first().and_then(|gap| farthest(gap.1)) else { return Vec::new() };
    let last = farthest(first).unwrap_or(first);
    let steps = ((first.distance(last) * unit / SPACING - 0.1).ceil() as usize).min(MOST_POINTS - 1);
    (0..=steps).filter_map(|step| across(first.towards(last, step as f64 / steps.max(1) as f64))).collect()
}
