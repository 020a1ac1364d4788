//! What a level with heights adds to requests: its storeys, its solid, sampled sight, and the terms of each answer.

use std::sync::{Arc, Mutex};

use serde::Serialize;

use super::explore::Stops;
use super::{CameraMethod, Engine, Request, Rows};
use crate::InputError;
use crate::balance::{inputs, recipe_named};
use crate::field::Tiling;
use crate::geometry::{Bounds, Point3, Soup, convex};
use crate::mesh::{Mesh, Solid};
use crate::scene::{Camera, Recipe, Rule};
use crate::sight::{BlindSpot, Estimate, Optics, Panorama};

/// Views, coverage, cameras and tours all rest on about this many samples.
const SAMPLES: usize = 12_000;
/// A height is offered as a storey if it has this share of the floor.
const STOREY_SHARE: f64 = 0.03;
const MOST_STOREYS: usize = 6;

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Heights {
    /// Of the lowest and the highest floor.
    pub range: [f64; 2],
    /// The heights at which much of the floor lies, lowest first.
    pub storeys: Vec<f64>,
    /// One more than the highest floor number.
    pub floors: u16,
}

impl Heights {
    pub(super) fn of(mesh: &Mesh) -> Self {
        let [low, high] = Point3::extremes(mesh.vertices().map(|vertex| mesh.vertex_position(vertex)));
        let height =
            |triangle| mesh.corners_in_space(triangle).iter().map(|corner| corner.z).sum::<f64>() / 3.0;
        let mut left: Vec<_> = mesh.triangles().map(|t| (height(t), mesh.triangle_area(t))).collect();
        left.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut storeys, reach) = (Vec::new(), mesh.headroom().min(high.z - low.z));
        while storeys.len() < MOST_STOREYS {
            let bands = left.chunk_by(|a, b| (4.0 * a.0 / reach).round() == (4.0 * b.0 / reach).round());
            let sized =
                bands.map(|band| (band.iter().map(|each| each.1).sum::<f64>(), band[band.len() / 2].0));
            let Some((_, z)) = sized.max_by_key(|band| band.0.to_bits()) else { break };
            let area: f64 =
                left.extract_if(.., |each| (each.0 - z).abs() <= 1.25 * reach).map(|each| each.1).sum();
            storeys.extend((area >= STOREY_SHARE * mesh.area()).then_some(z));
        }
        storeys.sort_by(f64::total_cmp);
        let floors =
            mesh.triangles().map(|triangle| mesh.floor(triangle).saturating_add(1)).max().unwrap_or(1);
        Self { range: [low.z, high.z], storeys, floors }
    }
}

/// The level in space, for drawing.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct SolidResponse {
    /// Three points, and a floor number.
    pub floor: Rows<10>,
    /// For each floor number, the box round its triangles, if it has any.
    pub floors: Vec<Option<Bounds>>,
    /// All that blocks sight.
    pub triangles: Rows<9>,
}

/// What stands for the walls of a flat level in the 3D view.
pub(super) fn low_walls(mesh: &Mesh) -> Soup {
    let (mut soup, height) = (Soup::default(), mesh.bounds().diagonal() / 100.0);
    for [a, b] in mesh.edges().filter(|&edge| mesh.is_wall(edge)).map(|wall| mesh.ends(wall)) {
        soup.add(&[a.at_height(0.0), b.at_height(0.0), b.at_height(height), a.at_height(height)]);
    }
    soup
}

pub(super) fn solid(mesh: &Mesh, soup: &Soup) -> SolidResponse {
    let row = |[a, b, c]: [Point3; 3]| [a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z];
    let mut floors: Vec<Option<Bounds>> = vec![None; Heights::of(mesh).floors.into()];
    let floor = mesh.triangles().map(|triangle| {
        let (number, corners) = (mesh.floor(triangle), row(mesh.corners_in_space(triangle)));
        let bounds = &mut floors[usize::from(number)];
        *bounds = Some(bounds.unwrap_or(Bounds::of([])).including(mesh.corners(triangle)));
        std::array::from_fn::<f64, 10, _>(|i| corners.get(i).copied().unwrap_or(number.into()))
    });
    SolidResponse { floor: floor.collect(), floors, triangles: soup.faces().map(row).collect() }
}

#[derive(Debug)]
pub(super) struct Sampled {
    pub tiling: Tiling,
    pub panorama: Panorama,
    /// The stops of the last tours, which other strategies and starts can use again.
    pub stops: Mutex<Vec<Stops>>,
}

impl Sampled {
    pub fn new(optics: &Arc<Optics>) -> Result<Self, InputError> {
        let tiling = Tiling::new(optics.mesh(), Tiling::spacing_for(optics.mesh(), SAMPLES))?;
        Ok(Self {
            panorama: Panorama::new(optics, &tiling.spots, &tiling.weights),
            tiling,
            stops: Mutex::default(),
        })
    }

    pub fn by_sample(&self, values: &[(u32, f64)]) -> Vec<Option<f64>> {
        let mut all = vec![None; self.tiling.spots.len()];
        values.iter().for_each(|&(sample, value)| all[sample as usize] = Some(value));
        all
    }

    /// The floor that a set of samples stands for.
    pub fn triangles(&self, samples: &[u32]) -> Rows<6> {
        let (mut rows, mesh) = (Rows::default(), self.panorama.optics.mesh());
        self.tiling.pieces_of(samples, |triangle, piece| rows.lay(mesh, triangle, convex::fan(piece)));
        rows
    }

    /// The share that the cameras see, and the blind spots that they leave.
    pub fn coverage<'a>(&self, cameras: impl Iterator<Item = &'a Camera>) -> (f64, Vec<BlindSpot>) {
        let (panorama, mesh) = (&self.panorama, self.panorama.optics.mesh());
        let (mut unseen, mut pieces) = (panorama.all(), vec![Vec::new(); mesh.triangle_count()]);
        for camera in cameras {
            mesh.locate(camera.place).map(|eye| panorama.take(eye, &camera.lens, &mut unseen));
        }
        let origin = mesh.bounds().centre();
        self.tiling.pieces_of(&unseen, |triangle, piece| {
            pieces[triangle.index()].push(piece.iter().map(|&corner| corner - origin).collect())
        });
        (
            1.0 - panorama.area(&unseen) / panorama.area(&panorama.all()),
            BlindSpot::among(mesh, |triangle| &pieces[triangle.index()]),
        )
    }
}

/// How an answer treats height.
#[derive(Clone, Copy, Default)]
struct Methods {
    rays: bool,
    shares: bool,
    plan: bool,
    narrow: bool,
}

impl Engine {
    /// In a level with heights, what must be said beside the answer to a request: that it is sampled,
    /// what stood in for missing geometry, or that it ignores height.
    pub fn terms(&self, request: &Request) -> Option<String> {
        let (level, settings) = self.with_heights()?;
        let (rays, none) = (Methods { rays: true, ..Methods::default() }, Methods::default());
        let (plan, shares) = (Methods { plan: true, ..none }, Methods { shares: true, ..rays });
        let methods = match request {
            Request::Cameras(request) if request.method == CameraMethod::Fisk => plan,
            Request::View(_) | Request::Coverage(_) | Request::Cameras(_) | Request::Tour(_) => rays,
            Request::Timings { .. } | Request::Compare(_) => rays,
            Request::Cones { .. }
            | Request::Gaps(_)
            | Request::Seen { .. }
            | Request::Sneak { .. }
            | Request::Prowl(_) => rays,
            Request::Sightlines => Methods { narrow: true, ..rays },
            Request::Ruler(request) if request.avoid.is_some() => rays,
            Request::Check { brief } => {
                let looks = |rule: &Rule| {
                    matches!(
                        rule,
                        Rule::NoSightline { .. }
                            | Rule::Coverage { .. }
                            | Rule::UnseenRoute { .. }
                            | Rule::Watched { .. }
                    )
                };
                Methods {
                    rays: brief.questions.rules.iter().any(looks) || !brief.questions.formulas.is_empty(),
                    ..none
                }
            }
            Request::Shares(_) => shares,
            Request::Trails(request) if request.parts.contains(&super::TrailPart::Coverage) => rays,
            Request::Field(request) => {
                let (arena, mut names, mut found) =
                    (self.arena(&request.brief).ok()?, vec![request.name.clone()], none);
                for index in 0.. {
                    let Some(name) = names.get(index) else { break };
                    let Some(recipe) = recipe_named(&arena, name) else { continue };
                    found.shares |= matches!(recipe, Recipe::Visibility { .. } | Recipe::Exposure { .. });
                    found.rays |= found.shares || matches!(recipe, Recipe::FirstSeen { .. });
                    found.plan |= matches!(recipe, Recipe::Isovist { .. });
                    let new: Vec<String> = inputs(&recipe)
                        .into_iter()
                        .map(String::from)
                        .filter(|name| !names.contains(name))
                        .collect();
                    names.extend(new);
                }
                found
            }
            Request::Study(_) | Request::Explorability(_) | Request::Chokes { .. } | Request::Manifold(_) => {
                plan
            }
            _ => none,
        };
        let ([eye, target], count) = (settings.sight_heights(), settings.ray_count());
        let error = 98.0 / (count as f64).sqrt();
        let sentences = [
            methods.rays.then(|| {
                format!("Sampled: sight is by rays from eyes {eye} m over the floor to points {target} m over it, and may miss a narrow line.")
            }),
            methods.shares.then(|| format!("The share of an area rests on {count} rays, and is within {error:.1} points 19 times in 20.")),
            (methods.shares && settings.adaptive).then(|| {
                let first = Estimate::FIRST_RAYS;
                format!("Adaptive sampling stops if {first} agree, so a share within {:.0} points of none or all may show as that.", 300.0 / first as f64)
            }),
            methods.narrow.then(|| "Narrow lines are not searched for.".into()),
Solid::assumed(level).filter(|_| methods.rays).map(Into::into),
            methods.plan.then(|| {
                let edges = if level.terrain.is_some() { " The navmesh's edges count as walls, though they lie a body's radius inside them." } else { "" };
                format!("Worked out in plan, on each floor by itself: eye height, low cover and sight between floors are ignored.{edges}")
            }),
        ];
        Some(sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")).filter(|terms| !terms.is_empty())
    }
}
