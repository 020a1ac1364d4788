//! Sight in a level with heights: rays between points over the floor.

use std::sync::Arc;

use crate::geometry::{Caster, Point, Point3, convex};
use crate::mesh::{Mesh, Solid, Spot};
use crate::scene::{Lens, Settings};

/// An eye against a wall is moved this far into the room, in metres, or it would see from inside the wall.
const CLEARANCE: f64 = 0.01;

/// Spots are those of the sight mesh.
#[derive(Debug)]
pub struct Optics {
    mesh: Arc<Mesh>,
    caster: Caster,
    lids: Caster,
    /// Of the eye, the target and the clearance, in the level's units.
    lengths: [f64; 3],
    settings: Settings,
}

impl Optics {
    pub fn new(mesh: &Arc<Mesh>, solid: &Solid, settings: &Settings) -> Self {
        let [eye, target] = settings.sight_heights();

        Self {
            mesh: mesh.clone(),
            caster: Caster::new(&solid.soup),
            lids: Caster::new(&solid.lids),
            lengths: [eye, target, CLEARANCE].map(|metres| metres / settings.metres_per_unit),
            settings: *settings,
        }
    }

    pub fn mesh(&self) -> &Arc<Mesh> {
        &self.mesh
    }

    pub(super) fn rays(&self) -> usize {
        self.settings.ray_count()
    }

    pub(super) fn is_adaptive(&self) -> bool {
        self.settings.adaptive
    }

    pub fn eye(&self, spot: Spot) -> Point3 {
        self.over(spot, self.lengths[0])
    }

    /// The point of a player who stands there that must be seen.
    pub fn target(&self, spot: Spot) -> Point3 {
        self.over(spot, self.lengths[1])
    }

    /// A head stays under the ceiling, however high eyes are set.
    fn over(&self, spot: Spot, height: f64) -> Point3 {
        let clearance = self.lengths[2];
        let inward = convex::middle(&self.mesh.corners(spot.triangle)) - spot.point;
        let point = spot.point + inward * (clearance / inward.length()).min(0.5);
        let foot = self.mesh.position(Spot { point, ..spot });
        let reach = foot.raised((1.5 * self.mesh.headroom()).min(1e4 * clearance));
        let foot = self.lids.first_hit(foot, reach).map_or(foot, |share| foot.towards(reach, share));
        // A navmesh may cut through the steps that it lies on, so the search starts halfway up.
        let (waist, head) = (foot.raised((height / 2.0).min(60.0 * clearance)), foot.raised(height));
        self.caster.first_hit(waist, head).map_or(head, |share| waist.towards(head, share).raised(-clearance))
    }

    #[inline]
    pub fn sees(&self, eye: Point3, target: Point3) -> bool {
        self.caster.is_clear(eye, target)
    }

    /// Tests targets from one eye. The range is in space, and the field of view in plan.
    pub fn through(&self, eye: Spot, lens: &Lens) -> impl Fn(Point3) -> bool + use<'_> {
        let (eye, range) = (self.eye(eye), lens.range.unwrap_or(f64::INFINITY));
        let ahead = Point::from_angle(lens.heading.unwrap_or_default().to_radians());
        let least = lens.fov.filter(|&fov| fov < 360.0).map(|fov| libm::cos(fov.to_radians() / 2.0));
        move |target| {
            let way = target - eye;
            way.length() <= range
                && least.is_none_or(|cosine| way.plan().dot(ahead) >= cosine * way.plan().length())
                && self.sees(eye, target)
        }
    }
}
