//! Where cameras may stand, and which way they may face.

use crate::explore::Ground;
use crate::field::{along_wall, scatter, spread};
use crate::geometry::Random;
use crate::mesh::{EdgeFlags, Mesh, Spot};
use crate::meter::Meter;
use crate::scene::Place;
use crate::sight::{Coverage, Lens};

#[derive(Clone, Debug)]
pub enum Sites<'a> {
    Anywhere,
    /// On solid walls.
    Walls,
    /// Where a walker can stand.
    Walkable(Ground<'a>),
}

impl Sites<'_> {
    /// Spots of the sight mesh that, looking all round, see all of the goal that any site does.
    pub async fn sure(&self, goal: &Coverage, range: Option<f64>, meter: &Meter) -> Vec<Spot> {
        let mesh = goal.mesh();
        match self {
            Self::Anywhere => {
                let mut spots: Vec<Spot> = mesh.vertices().map(|vertex| mesh.vertex_spot(vertex)).collect();
                if let Some(range) = range {
                    mesh.triangles().for_each(|triangle| spots.extend(spread(mesh, triangle, 0.999 * range)));
                }
                spots
            }
            Self::Walls => {
                let walls = || {
                    mesh.edges().filter(|&edge| mesh.is_wall(edge) && mesh.flags(edge) == EdgeFlags::SOLID)
                };
                let length: f64 = walls().map(|wall| mesh.ends(wall)).map(|[a, b]| a.distance(b)).sum();
                let spacing = (length / (4 * mesh.vertex_count()).clamp(200, 4000) as f64)
                    .min(range.unwrap_or(length) / 3.0);
                walls().flat_map(|wall| along_wall(mesh, wall, spacing)).collect()
            }
            Self::Walkable(ground) => {
                let lookouts = ground.lookouts(&mut goal.clone(), range, meter).await;
                lookouts.into_iter().chain(ground.corners()).filter_map(|spot| ground.eye(spot)).collect()
            }
        }
    }

    /// Further sites, spread over the floor.
    pub(super) fn spare(&self, goal: &Coverage, random: &mut Random) -> Vec<Spot> {
        let mesh = goal.mesh();
        if matches!(self, Self::Walls) {
            return Vec::new();
        }
        // Small triangles lie where the level is intricate, so half are spread by triangle and half by area.
        let count = (3 * mesh.vertex_count()).clamp(100, 4000);
        let mut spots = scatter(mesh, &goal.pieces(), count, random);
        let triangles: Vec<_> = mesh.triangles().collect();
        for _ in 0..count {
            let triangle = random.pick(&triangles);
            spots.push(mesh.spot_in(triangle, random.point_in(mesh.corners(triangle))));
        }
        spots.retain(|&spot| self.allows(mesh, spot));
        spots
    }

    /// A random site within about `reach` of a spot.
    pub(super) fn near(&self, mesh: &Mesh, spot: Spot, reach: f64, random: &mut Random) -> Option<Spot> {
        let at = spot.point + random.direction() * (reach * random.share());
        let place = Place { at, floor: mesh.floor(spot.triangle), side: None, z: None };
        let inside = mesh.locate(place).filter(|_| !matches!(self, Self::Walls));
        inside.or_else(|| mesh.nearest(place, reach)).filter(|&spot| self.allows(mesh, spot))
    }

    fn allows(&self, mesh: &Mesh, spot: Spot) -> bool {
        let on_solid = |edge| {
            let [a, b] = mesh.ends(edge);
            mesh.flags(edge) == EdgeFlags::SOLID
                && spot.point.nearest_on(a, b).distance(spot.point) < mesh.tolerance()
        };
        !mesh.near_vertex(spot)
            && match self {
                Self::Anywhere => true,
                Self::Walls => spot.triangle.edges().into_iter().any(on_solid),
                Self::Walkable(ground) => ground.surfaces.walk.carry(spot, mesh).is_some(),
            }
    }
}

/// The headings worth trying at a site, in degrees. At a corner, the view is laid along each wall.
pub(super) fn headings(mesh: &Mesh, site: Spot, lens: &Lens, random: &mut Random) -> Vec<f64> {
    let Some(fov) = lens.fov else { return vec![0.0] };
    let wall =
        mesh.vertex_at(site).and_then(|vertex| Some((mesh.wall_from(vertex)?, mesh.fan(vertex).last()?)));
    let Some((leaving, last)) = wall else { return vec![360.0 * random.share()] };
    let [first, last] =
        [mesh.ends(leaving)[1], mesh.ends(last.previous())[0]].map(|end| (end - site.point).heading());
    let floor = 360.0 - (first - last).rem_euclid(360.0);
    if floor <= fov {
        return vec![first + floor / 2.0];
    }
    let steps = (2.0 * (floor - fov) / fov).ceil().min(5.0);
    (0..=steps as usize).map(|step| first + fov / 2.0 + (floor - fov) * step as f64 / steps).collect()
}
