//! The mesh of a 3D level's navmesh.

use std::sync::Arc;

use super::surfaces::mesh_links;
use super::{EdgeFlags, EdgeId, Mesh, MeshLink, Patch, Surfaces, TriangleId};
use crate::InputError;
use crate::error::refuse;
use crate::geometry::convex::{self, HalfPlane};
use crate::geometry::{Bounds, Point};
use crate::scene::{Gap, Level, Repair, Terrain};

const MOST_STACKED: u16 = 64;

impl Surfaces {
    pub(super) fn of_terrain(level: &Level, terrain: &Terrain, radius: f64) -> Result<Self, InputError> {
        if radius > 0.0 {
            refuse!(
                "a navmesh already allows for the body's radius. Leave it at 0, and set the body when you import"
            );
        }
        let count = terrain.triangles.len();
        let twins: Vec<_> =
            terrain.twins().into_iter().map(|twin| twin.map(|i| EdgeId::new(i as usize))).collect();
        let mut mesh = Mesh::new(Patch {
            corners: (0..count)
                .flat_map(|t| terrain.corners(t))
                .map(|corner| (corner.plan(), corner.z))
                .collect(),
            flags: twins.iter().map(|twin| twin.map_or(EdgeFlags::SOLID, |_| EdgeFlags::OPEN)).collect(),
            twins,
            floors: vec![0; count],
        });
        (mesh.floors, mesh.layered, mesh.headroom) = (mesh.layers()?, true, terrain.headroom);
        mesh.up = Some(terrain.up);

        let mut repairs = Vec::new();
        if !(level.shapes.is_empty() && level.walls.is_empty()) {
            repairs.push(Repair::new(
                "shapes and walls are not used in a 3D level. Change its geometry instead",
                None,
            ));
        }
        let mut links = mesh_links(level, &mesh, terrain.headroom / 4.0, &mut repairs);
        links.extend(terrain.gaps.iter().map(|&Gap(entry, from, exit, to)| {
            let [from, to] =
                [(entry, from), (exit, to)].map(|(t, at)| mesh.spot_in(TriangleId::new(t as usize), at));
            MeshLink { from, to, seconds: 0.0, length: mesh.position(from).distance(mesh.position(to)) }
        }));
        let mesh = Arc::new(mesh);
        let (clear_walls, unwalkable) = Default::default();
        Ok(Self {
            sight: mesh.clone(),
            vantage: mesh.clone(),
            walk: mesh,
            radius,
            links,
            clear_walls,
            unwalkable,
            repairs,
        })
    }
}

impl Mesh {
    /// For each triangle, the least number that is above those of all the triangles under it.
    fn layers(&self) -> Result<Vec<u16>, InputError> {
        let (mut stacked, mut near, mut scratch) = (Vec::new(), Vec::new(), Default::default());
        for own in self.triangles() {
            near.clear();
            near.extend(self.cells.within(Bounds::of(self.corners(own))).filter(|&other| other < own));
            near.sort_unstable();
            near.dedup();
            for &other in &near {
                let Some(shared) = self.overlap(own, other, &mut scratch) else { continue };
                let [own_z, other_z] =
                    [own, other].map(|triangle| shared.height_on(self.corners_in_space(triangle)));
                stacked.push(if own_z < other_z { (own_z, own, other) } else { (other_z, other, own) });
            }
            if stacked.len() > usize::from(MOST_STACKED) * self.triangle_count() {
                return Err(too_many());
            }
        }
        stacked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut layers, mut settled) = (vec![0; self.triangle_count()], false);
        while !std::mem::replace(&mut settled, true) {
            for &(_, under, over) in &stacked {
                if layers[over.index()] <= layers[under.index()] {
                    (layers[over.index()], settled) = (layers[under.index()] + 1, false);
                    if layers[over.index()] >= MOST_STACKED {
                        return Err(too_many());
                    }
                }
            }
        }
        Ok(layers)
    }

    /// A point that lies inside both triangles in plan.
    fn overlap(
        &self,
        own: TriangleId,
        other: TriangleId,
        [kept, spare]: &mut [Vec<Point>; 2],
    ) -> Option<Point> {
        self.corners(own)[..].clone_into(kept);
        for [a, b] in other.edges().map(|edge| self.ends(edge)) {
            HalfPlane::new(a, b - a, self.tolerance).clip(kept, spare);
            std::mem::swap(kept, spare);
        }
        (convex::area(kept) > self.tolerance * self.bounds.diagonal()).then(|| convex::middle(kept))
    }
}

fn too_many() -> InputError {
    InputError::new(format!(
        "its navmesh has over {MOST_STACKED} floors above one another, or floors that pass through each other. \
         Check the up axis"
    ))
}
