//! The meshes of one level.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::arrangement::{Arrangement, Face};
use super::{EdgeFlags, Mesh, Patch, Spot};
use crate::InputError;
use crate::error::refuse;
use crate::geometry::{Groups, Point, thicken};
use crate::scene::{Barrier, Level, Repair, Shape, Up};

/// One direction of a link, between two spots of the walk mesh.
#[derive(Clone, Copy, Debug)]
pub struct MeshLink {
    pub from: Spot,
    pub to: Spot,
    pub seconds: f64,
    /// What it costs besides, as a walk of this length.
    pub length: f64,
}

impl MeshLink {
    /// As a distance at a walking pace.
    pub fn cost(&self, pace: f64) -> f64 {
        self.seconds * pace + self.length
    }
}

/// A level, meshed for sight and for walking. With plain walls and no body radius, the three
/// meshes are one.
#[derive(Debug)]
pub struct Surfaces {
    /// All floor, bounded by what stops sight.
    pub sight: Arc<Mesh>,
    /// Where a walker's centre can be.
    pub walk: Arc<Mesh>,
    /// The walk mesh, further cut by what stops sight: all of each triangle is seen from any point
    /// of it.
    pub vantage: Arc<Mesh>,
    pub radius: f64,
    pub links: Vec<MeshLink>,
    /// The walls that can be seen through, which the sight mesh does not hold. Each has its floor.
    pub clear_walls: Vec<(u16, [Point; 2])>,
    /// The floor under water and low cover, or too near a wall, as triangles with their floors.
    pub unwalkable: Vec<(u16, [Point; 3])>,
    pub repairs: Vec<Repair>,
}

impl Surfaces {
    /// For a walker with no width.
    pub fn new(level: &Level) -> Result<Self, InputError> {
        Self::with_radius(level, 0.0)
    }

    pub fn with_radius(level: &Level, radius: f64) -> Result<Self, InputError> {
        level.validate()?;
        level.require_floor()?;
        if let Some(terrain) = &level.terrain {
            return InputError::unless_full_module().and_then(|()| Self::of_terrain(level, terrain, radius));
        }
        if radius >= level.bounds().diagonal() {
            refuse!("no floor is wide enough for a body radius of {radius}");
        }
        let drawn = Floors::new(level, &[])?;
        let Some(sight) = drawn.mesh(|face| face.flags.intersects(EdgeFlags::STOPS_SIGHT)) else {
            let at = level.bounds().centre();
            refuse!(
                "no floor is left round {at}: its outline encloses no area, or obstacles cover all of it"
            );
        };
        let margins = if radius > 0.0 {
            InputError::unless_full_module().map(|()| drawn.margins(radius))?
        } else {
            Vec::new()
        };
        let inset = if radius > 0.0 { Some(Floors::new(level, &margins)?) } else { None };
        let walked = inset.as_ref().unwrap_or(&drawn);

        let plain = walked.faces().all(|(_, face)| face.flags == EdgeFlags::SOLID && face.walkable);
        let walk = if plain { Some(sight.clone()) } else { walked.mesh(stops_walker) };
        let Some(walk) = walk else {
            refuse!(
                "no floor can be walked on with a body radius of {radius}: it is all covered or too narrow"
            );
        };
        let screened = walked.faces().any(|(_, face)| face.walkable && face.flags == EdgeFlags::STOPS_SIGHT);
        let vantage =
            screened.then(|| walked.mesh(|face| face.walkable)).flatten().unwrap_or_else(|| walk.clone());

        let mut repairs: Vec<Repair> = drawn.floors.iter().flat_map(|floor| floor.1.repairs()).collect();
        let links = mesh_links(level, &walk, radius, &mut repairs);
        let is_clear = |(_, face): &(_, Face)| face.walkable && face.flags == EdgeFlags::STOPS_WALKING;
        let clear_walls = drawn
            .floors
            .iter()
            .flat_map(|(floor, own)| own.faces().filter(is_clear).map(|wall| (*floor, wall.0)))
            .collect();
        let unwalkable = walked
            .floors
            .iter()
            .flat_map(|(floor, own)| own.unwalkable().map(|corners| (*floor, corners)))
            .collect();
        Ok(Self { sight, walk, vantage, radius, links, clear_walls, unwalkable, repairs })
    }

    /// The region of each component of the walk mesh, and the number of regions. A link in either direction joins two.
    pub fn regions(&self) -> (Vec<u32>, usize) {
        let mut joined = Groups::new(self.walk.component_areas().len());
        for link in &self.links {
            joined.join(self.walk.component(link.from.triangle), self.walk.component(link.to.triangle));
        }
        joined.numbered()
    }
}

fn stops_walker(face: Face) -> bool {
    face.walkable && face.flags.intersects(EdgeFlags::STOPS_WALKING)
}

pub(super) fn mesh_links(
    level: &Level,
    walk: &Mesh,
    radius: f64,
    repairs: &mut Vec<Repair>,
) -> Vec<MeshLink> {
    let mut links = Vec::new();
    for link in &level.links {
        // A ladder is drawn against its wall, where the centre of a wide walker never gets.
        let [from, to] =
            [link.from, link.to].map(|end| walk.locate(end).or_else(|| walk.nearest(end, 2.0 * radius)));
        let (Some(from), Some(to)) = (from, to) else {
            let end = if from.is_none() { link.from } else { link.to };
            repairs.push(Repair::new(format!("{} is not used: one end is off the floor", link.name), end.at));
            continue;
        };
        let length =
            link.by.map_or(0.0, |kind| kind.effort() * walk.position(from).distance(walk.position(to)));
        links.push(MeshLink { from, to, seconds: link.seconds, length });
        if !link.one_way {
            links.push(MeshLink { from: to, to: from, seconds: link.seconds, length });
        }
    }
    links
}

/// The arrangement of each floor, with its number.
struct Floors<'a> {
    level: &'a Level,
    floors: Vec<(u16, Arrangement<'a>)>,
}

impl<'a> Floors<'a> {
    fn new(level: &'a Level, extra: &'a [Shape]) -> Result<Self, InputError> {
        let numbers: BTreeSet<u16> = level.shapes.iter().map(|shape| shape.floor).collect();
        let floors = numbers.into_iter().map(|floor| Ok((floor, Arrangement::new(level, floor, extra)?)));
        Ok(Self { level, floors: floors.collect::<Result<_, InputError>>()? })
    }

    fn faces(&self) -> impl Iterator<Item = ([Point; 2], Face)> {
        self.floors.iter().flat_map(|floor| floor.1.faces())
    }

    fn mesh(&self, wanted: impl Fn(Face) -> bool) -> Option<Arc<Mesh>> {
        let mut patch = Patch::default();
        for (floor, arrangement) in &self.floors {
            arrangement.carve(&wanted, *floor, self.level.height_of(*floor), &mut patch);
        }
        let heights: Vec<f64> = self.floors.iter().map(|floor| self.level.height_of(floor.0)).collect();
        let rises = heights.iter().flat_map(|low| heights.iter().map(move |high| high - low));
        let headroom = rises.filter(|&rise| rise > 0.0).fold(f64::INFINITY, f64::min) / 1.5;
        (!patch.floors.is_empty()).then(|| {
            Arc::new(Mesh { headroom, up: self.level.has_heights().then_some(Up::Z), ..Mesh::new(patch) })
        })
    }

    /// The strips along the walls that a walker's centre cannot enter.
    fn margins(&self, radius: f64) -> Vec<Shape> {
        let mut margins = Vec::new();
        for (floor, arrangement) in &self.floors {
            let walls = arrangement.faces().filter(|wall| stops_walker(wall.1)).map(|wall| wall.0.to_vec());
            margins.extend(thicken(walls, radius).iter().map(|strip| Shape {
                floor: *floor,
                ..Shape::from_polygon("the margin along the walls", Some(Barrier::StopsWalking), strip)
            }));
        }
        margins
    }
}
