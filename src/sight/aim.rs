//! Applies a lens to an expansion.

use crate::geometry::{Cone, Point, Ray};
use crate::mesh::{Expansion, Mesh, Spot, Visitor};
use crate::scene::Lens;

/// Shows the visitor what lies in the lens' field of view. The range is the visitor's to apply.
#[inline]
pub(super) fn expand(
    expansion: &mut Expansion,
    mesh: &Mesh,
    eye: Spot,
    lens: &Lens,
    visitor: &mut impl Visitor,
) {
    let Some(fov) = lens.fov.filter(|&fov| fov < 360.0) else {
        return expansion.all_round(mesh, eye, visitor);
    };
    // A far point names a direction with little rounding, however far from the origin the eye is.
    let far = 2.0 * (mesh.bounds().diagonal() + eye.point.length());
    let [right, middle, left] = [-fov / 2.0, 0.0, fov / 2.0].map(|turn| {
        let degrees = lens.heading.unwrap_or_default() % 360.0 + turn;
        Ray::towards(eye.point + Point::from_angle(degrees.to_radians()) * far)
    });
    if fov < 170.0 {
        expansion.within(mesh, eye, &[Cone { right, left }], visitor);
    } else {
        expansion.within(mesh, eye, &[Cone { right, left: middle }, Cone { right: middle, left }], visitor);
    }
}

/// Whether any of an edge lies within range.
#[inline]
pub(super) fn in_range(eye: Point, [a, b]: [Point; 2], range: f64) -> bool {
    let offset = eye.nearest_on(a, b) - eye;
    offset.dot(offset) < range * range
}
