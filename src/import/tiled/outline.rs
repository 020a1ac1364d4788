//! The geometry of objects, and of the collision shapes in tiles.

use std::f64::consts::FRAC_PI_2;

use tiled::{ObjectData, ObjectShape, TileData, Tileset};

use super::meaning;
use crate::geometry::{Bounds, Point};
use crate::import::role_grid::rectangle;
use crate::scene::Role;

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Ring,
    Line,
    Point,
}

#[derive(Clone)]
pub struct Outline {
    pub form: Form,
    pub points: Vec<Point>,
}

/// The crate reads `f32`. This recovers the decimal in the file, so that edges which meet there still do.
pub fn point(x: f32, y: f32) -> Point {
    let widen = |value: f32| match value.fract() == 0.0 {
        true => value.into(),
        false => value.to_string().parse().unwrap_or(f64::NAN),
    };
    Point::new(widen(x), widen(y))
}

/// Clockwise on the screen, and exact for right angles.
pub fn rotated(point: Point, degrees: f32) -> Point {
    let mut axis = Point::from_angle(f64::from(degrees).to_radians());
    if degrees % 90.0 == 0.0 {
        axis = Point::new(axis.x.round(), axis.y.round());
    }
    Point::new(point.x * axis.x - point.y * axis.y, point.x * axis.y + point.y * axis.x)
}

impl Outline {
    /// In its layer's coordinates. Curves stray by no more than the tolerance.
    pub fn of(object: &ObjectData, tolerance: f64) -> Self {
        let listed = |points: &[(f32, f32)]| points.iter().map(|&(x, y)| point(x, y)).collect();
        let (form, points) = match object.shape {
            ObjectShape::Polygon { ref points } => (Form::Ring, listed(points)),
            ObjectShape::Polyline { ref points } => (Form::Line, listed(points)),
            ObjectShape::Point(..) => (Form::Point, vec![Point::default()]),
            ObjectShape::Text { width, height, .. } => (Form::Point, vec![point(width, height) * 0.5]),
            ObjectShape::Rect { width, height }
            | ObjectShape::Ellipse { width, height }
            | ObjectShape::Capsule { width, height } => {
                let size = point(width, height);
                let radius = size.x.min(size.y) / 2.0;
                match object.shape {
                    _ if size == Point::default() => (Form::Point, vec![size]),
                    _ if radius == 0.0 => (Form::Line, vec![Point::default(), size]),
                    ObjectShape::Rect { .. } => (Form::Ring, rectangle(Point::default(), size)),
                    ObjectShape::Ellipse { .. } => (Form::Ring, rounded(size, size * 0.5, tolerance)),
                    _ => (Form::Ring, rounded(size, Point::new(radius, radius), tolerance)),
                }
            }
        };
        let origin = point(object.x, object.y);
        Self { form, points }.moved(|point| origin + rotated(point, object.rotation))
    }

    pub fn moved(&self, to: impl Fn(Point) -> Point) -> Self {
        Self { form: self.form, points: self.points.iter().copied().map(to).collect() }
    }

    pub fn centre(&self) -> Point {
        Bounds::of(self.points.iter().copied()).centre()
    }
}

/// A box whose corners are quarters of an ellipse.
fn rounded(size: Point, radii: Point, tolerance: f64) -> Vec<Point> {
    // A chord over the angle a strays by about r a² / 8.
    let steps =
        ((FRAC_PI_2 * (radii.x.max(radii.y) / (8.0 * tolerance)).sqrt()).ceil() as usize).clamp(2, 64);
    let centres = rectangle(radii, size - radii);
    let mut ring = Vec::new();
    for (centre, start) in centres.into_iter().zip([180.0, 270.0, 0.0, 90.0]) {
        for step in 0..=steps {
            let way = rotated(Point::new(1.0, 0.0), start + 90.0 * step as f32 / steps as f32);
            ring.push(centre + Point::new(way.x * radii.x, way.y * radii.y));
        }
    }
    ring.dedup();
    if ring.len() > 1 && ring.first() == ring.last() {
        ring.pop();
    }
    ring
}

/// The size of a tile's image, in pixels.
pub fn image_size(tileset: &Tileset, tile: Option<&TileData>) -> Point {
    let own = tile.and_then(|tile| tile.image_rect).map(|rect| (rect.width.into(), rect.height.into()));
    let (width, height): (f64, f64) = own.unwrap_or((tileset.tile_width.into(), tileset.tile_height.into()));
    Point::new(width.max(1.0), height.max(1.0))
}

/// A tile's collision shapes, from its image's top left, each with the role that it gives itself.
pub fn collision_shapes(tile: &TileData, tolerance: f64) -> Vec<(Outline, Option<Role>)> {
    let objects = tile.collision.iter().flat_map(|layer| layer.object_data());
    objects
        .map(|object| (Outline::of(object, tolerance), meaning::of_properties(&object.properties)))
        .filter(|(outline, role)| outline.form != Form::Point && *role != Some(Role::Floor))
        .collect()
}
