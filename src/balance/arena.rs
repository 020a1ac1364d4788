//! A level with its markers, and the parts of it that have names.

use std::sync::Arc;

use crate::InputError;
use crate::error::refuse;
use crate::field::Tiling;
use crate::geometry::{Point, convex};
use crate::mesh::{Mesh, Spot, Surfaces};
use crate::scene::{Fill, Level, Mark, MarkKind, Markers, Place, Questions, Settings, Shape};
use crate::sight::{Estimate, Gaze, Optics, Panorama, Zone};
use crate::walk::{DistanceField, Graph};

/// All that the analyses of a competitive map read.
#[derive(Clone, Copy)]
pub struct Arena<'a> {
    pub surfaces: &'a Surfaces,
    pub graph: &'a Graph,
    pub markers: &'a Markers,
    pub settings: &'a Settings,
    pub questions: &'a Questions,
    /// In a level with heights, the samples that coverage rests on, and the rays that all sight does.
    pub sampled: Option<(&'a Tiling, &'a Panorama)>,
    pub warden: &'a dyn super::Warden,
}

/// Something with a name: a team's spawns, a group of points, a label, an area or a region. Never empty.
#[derive(Clone, Debug)]
pub struct Site {
    pub name: String,
    pub extent: Extent,
}

#[derive(Clone, Debug)]
pub enum Extent {
    Points(Vec<Place>),
    /// On the sight mesh.
    Floor(Arc<Zone>),
}

/// A site where a walker can stand in it.
#[derive(Clone, Debug)]
pub enum Footing {
    Points(Vec<Spot>),
    Floor(Zone),
}

impl Site {
    /// The floor under shapes, such as those of a level file. On a navmesh, that is every floor under them,
    /// or with a height, the nearest that lies within a body and a half of it.
    pub fn under(name: &str, shapes: Vec<Shape>, z: Option<f64>, sight: &Mesh) -> Result<Self, InputError> {
        Self::of_zone(name, Self::zone_under(shapes, z, sight))
    }

    pub(super) fn zone_under(shapes: Vec<Shape>, z: Option<f64>, sight: &Mesh) -> Zone {
        let drawn = Surfaces::new(&Level { shapes, gap: Some(0.0), ..Level::default() }).ok();
        let zone = drawn.map(|drawn| Zone::whole(&drawn.sight).onto(&drawn.sight, sight).0);
        let near = |zone: Zone, z: f64| {
            let is_meant = |&(triangle, piece): &(_, &[Point])| {
                let point = convex::middle(piece);
                let off = (sight.height_at(Spot { point, triangle }) - z).abs();
                off <= 1.5 * sight.headroom()
                    && sight
                        .heights_over(point)
                        .iter()
                        .all(|other| off <= (other - z).abs() + sight.headroom() / 4.0)
            };
            Zone::new(
                sight,
                zone.pieces().filter(is_meant).map(|(triangle, piece)| (triangle, piece.to_vec())),
            )
        };
        let zone = if let Some(z) = z.filter(|_| sight.is_layered()) {
            zone.map(|zone| near(zone, z))
        } else {
            zone
        };
        zone.unwrap_or_else(|| Zone::new(sight, []))
    }

    pub fn of_zone(name: &str, zone: Zone) -> Result<Self, InputError> {
        if zone.is_empty() {
            refuse!("{name} holds no floor");
        }
        Ok(Self { name: name.into(), extent: Extent::Floor(Arc::new(zone)) })
    }

    pub fn zone(&self) -> Result<&Zone, InputError> {
        if let Extent::Floor(zone) = &self.extent { Ok(zone) } else { Err(self.has_no_floor()) }
    }

    pub(super) fn has_no_floor(&self) -> InputError {
        InputError::new(format!("{} has only points, and this needs an area or a region", self.name))
    }

    /// Refuses a point that is off the mesh, as leaving it out would change the answer unseen.
    pub fn spots(&self, places: &[Place], mesh: &Mesh, off: &str) -> Result<Vec<Spot>, InputError> {
        let spot = |&place: &Place| {
            mesh.locate(place)
                .ok_or_else(|| InputError::new(format!("{} has a point {off}, at {}", self.name, place.at)))
        };
        places.iter().map(spot).collect()
    }

    /// The share of the site that sees a spot of the sight mesh.
    pub fn watcher(
        &self,
        sight: &Arc<Mesh>,
        optics: Option<&Arc<Optics>>,
    ) -> Result<Box<dyn FnMut(Spot) -> f64>, InputError> {
        if let Some(optics) = optics {
            let estimate = match &self.extent {
                Extent::Floor(zone) => Estimate::of_zone(optics, zone),
                Extent::Points(places) => {
                    Estimate::of_spots(optics, &self.spots(places, sight, "off the floor")?)
                }
            };
            return Ok(Box::new(move |spot| estimate.share(spot)));
        }
        let sight = sight.clone();
        Ok(match &self.extent {
            Extent::Floor(zone) => {
                let (zone, mut gaze) = (zone.clone(), Gaze::default());
                Box::new(move |spot| zone.share_seen(&sight, spot, &mut gaze))
            }
            Extent::Points(places) => {
                let (eyes, mut expansion) =
                    (self.spots(places, &sight, "off the floor")?, crate::mesh::Expansion::default());
                Box::new(move |spot| {
                    eyes.iter().filter(|&&eye| expansion.sees(&sight, spot, eye)).count() as f64
                        / eyes.len() as f64
                })
            }
        })
    }
}

impl Footing {
    /// Its points, or the corners of its pieces.
    pub fn corners(&self, walk: &Mesh) -> Vec<Spot> {
        match self {
            Self::Points(spots) => spots.clone(),
            Self::Floor(zone) => zone
                .pieces()
                .flat_map(|(triangle, piece)| inner_corners(walk, triangle, piece, 0.0))
                .collect(),
        }
    }
}

/// A piece's corners, each moved this share of the way to its middle.
pub fn inner_corners(
    mesh: &Mesh,
    triangle: crate::mesh::TriangleId,
    piece: &[Point],
    share: f64,
) -> Vec<Spot> {
    let middle = convex::middle(piece);
    piece.iter().map(|corner| mesh.spot_in(triangle, corner.towards(middle, share))).collect()
}

impl Arena<'_> {
    pub fn optics(&self) -> Option<&Arc<Optics>> {
        self.sampled.map(|sampled| &sampled.1.optics)
    }

    pub fn seconds(&self, distance: f64) -> f64 {
        distance / self.settings.pace()
    }

    /// The names of the marks of these kinds, each once.
    pub fn marked(&self, kinds: &[MarkKind]) -> Vec<&str> {
        let mut seen = std::collections::HashSet::new();
        let marks = self.markers.marks.iter().filter(|mark| kinds.contains(&mark.kind));
        marks.map(|mark| mark.name.as_str()).filter(|name| seen.insert(*name)).collect()
    }

    pub fn team(&self, name: &str) -> Option<Result<Site, InputError>> {
        let team = self.markers.teams.iter().find(|team| team.name == name)?;
        Some(match team.spawns[..] {
            _ if self.markers.teams.iter().filter(|team| team.name == name).count() > 1 => {
                Err(InputError::new(format!("two teams are named {name}")))
            }
            [] => Err(InputError::new(format!("{name} has no spawn point"))),
            _ => Ok(Site { name: name.into(), extent: Extent::Points(team.spawns.clone()) }),
        })
    }

    /// Marks of one name and kind are one site. A label yields to an area or a group of its name.
    pub fn mark(&self, name: &str) -> Option<Result<Site, InputError>> {
        let named = |kind| -> Vec<&Mark> {
            self.markers.marks.iter().filter(|mark| mark.name == name && mark.kind == kind).collect()
        };
        let marks = [MarkKind::Area, MarkKind::Group, MarkKind::Label]
            .map(named)
            .into_iter()
            .find(|marks| !marks.is_empty())?;
        if marks[0].kind == MarkKind::Area {
            if !named(MarkKind::Group).is_empty() {
                return Some(Err(InputError::new(format!(
                    "an area and a group are both named {name}. Rename one"
                ))));
            }
            let shape = |mark: &&Mark| Shape {
                floor: mark.floor,
                fill: Fill::NonZero,
                rings: vec![mark.points.clone()],
                ..Shape::default()
            };
            let under = |marks: &[&Mark]| {
                let (sight, mut marks) = (&self.surfaces.sight, marks.to_vec());
                let height = |mark: &Mark| mark.z.unwrap_or(f64::MIN);
                marks.sort_by(|a, b| height(a).total_cmp(&height(b)));
                let storeys = marks.chunk_by(|a, b| height(b) - height(a) <= sight.headroom() / 2.0);
                let zones: Vec<_> = storeys
                    .map(|marks| Site::zone_under(marks.iter().map(shape).collect(), marks[0].z, sight))
                    .collect();
                let pieces =
                    zones.iter().flat_map(Zone::pieces).map(|(triangle, piece)| (triangle, piece.to_vec()));
                Site::of_zone(name, Zone::new(sight, pieces))
            };
            let part = |mark| {
                under(&[mark])
                    .map(drop)
                    .map_err(|_| InputError::new(format!("one of the areas named {name} holds no floor")))
            };
            return Some(
                marks
                    .iter()
                    .copied()
                    .filter(|_| marks.len() > 1)
                    .try_for_each(part)
                    .and_then(|()| under(&marks)),
            );
        }
        let places = marks.iter().flat_map(|mark| mark.places());
        Some(match places.collect::<Vec<_>>() {
            places if places.is_empty() => Err(InputError::new(format!("{name} has no points"))),
            places => Ok(Site { name: name.into(), extent: Extent::Points(places) }),
        })
    }

    /// A team or a mark.
    pub fn site(&self, name: &str) -> Result<Site, InputError> {
        match (self.team(name), self.mark(name)) {
            (None, None) if name.is_empty() => refuse!("nothing is chosen yet. Areas are drawn under Edit"),
            (Some(_), Some(_)) if self.marked(&[MarkKind::Area, MarkKind::Group]).contains(&name) => {
                refuse!("a team and a mark are both named {name}. Rename one")
            }
            (Some(site), _) | (None, Some(site)) => site,
            (None, None) => refuse!("nothing is named \"{name}\". It may have been deleted or renamed"),
        }
    }

    pub fn footing(&self, site: &Site) -> Result<Footing, InputError> {
        let Surfaces { sight, walk, .. } = self.surfaces;
        Ok(match &site.extent {
            Extent::Points(places) => {
                Footing::Points(site.spots(places, walk, "where no walker can stand")?)
            }
            Extent::Floor(zone) => match zone.onto(sight, walk).0 {
                zone if zone.is_empty() => refuse!("no walker can stand in {}", site.name),
                zone => Footing::Floor(zone),
            },
        })
    }

    /// The distances from the nearest point of a site. From an area they are exact at the graph's nodes and
    /// at `targets`, as the walk to each of those starts where the area is nearest to it. A spot that
    /// sees the area may be nearer than the flood says.
    pub fn flood(&self, from: &Footing, targets: &[Spot]) -> Result<DistanceField, InputError> {
        let (walk, mut gaze) = (self.graph.mesh(), Gaze::default());
        let mut starts = from.corners(walk);
        if let Footing::Floor(zone) = from {
            let nodes = self.graph.corners().chain(self.graph.jumps().iter().map(|jump| jump.from));
            let eyes = nodes.map(|node| self.graph.spot(node)).chain(targets.iter().copied());
            starts.extend(eyes.filter_map(|eye| zone.nearest_seen(walk, eye, &mut gaze)));
            let mut seen = std::collections::HashSet::new();
            starts.retain(|start| seen.insert((start.point.key(), start.triangle)));
        }
        DistanceField::new(self.graph, &starts)
    }
}
