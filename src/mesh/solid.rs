//! What blocks sight in a level with heights.

use super::{EdgeId, Mesh, Surfaces};
use crate::InputError;
use crate::geometry::{Point, Point3, Soup, convex};
use crate::scene::{Barrier, Level, Settings, Shape, Terrain};

/// The walls of the top storey are at least this high, in metres.
const TOP_STOREY: f64 = 3.0;
/// A railing opens the edge of a floor if it is drawn this near it, in metres.
const RAILING_REACH: f64 = 0.1;

#[derive(Debug)]
pub struct Solid {
    pub soup: Soup,
    /// The tops of drawn low cover, which the soup has too. Whoever is at a spot under one stands on it.
    pub lids: Soup,
}

impl Solid {
    pub fn new(level: &Level, surfaces: &Surfaces, settings: &Settings) -> Result<Self, InputError> {
        let mesh = &surfaces.sight;
        if let Some(geometry) = level.terrain.as_ref().and_then(|terrain| terrain.geometry.as_ref()) {
            return Ok(Self { soup: geometry.unpack()?, lids: Soup::default() });
        }
        let mut soup = Soup::default();
        mesh.triangles().for_each(|triangle| soup.add(&mesh.corners_in_space(triangle)));
        match &level.terrain {
            Some(Terrain { open_edges: true, .. }) => {}
            Some(terrain) => wall_in(terrain, surfaces, &mut soup),
            None => extrude(level, mesh, settings, &mut soup),
        }
        let lids = lids(level);
        soup.append(&lids);
        Ok(Self { soup, lids })
    }

    /// Where a navmesh has no level geometry, what stands in for it. A sentence, for beside each result.
    pub fn assumed(level: &Level) -> Option<&'static str> {
        let terrain = level.terrain.as_ref().filter(|terrain| terrain.geometry.is_none())?;
        Some(if terrain.open_edges {
            "With no level geometry, only the navmesh itself blocks sight: its edges are assumed to be open."
        } else {
            "With no level geometry, the navmesh's edges are assumed to be walls, except where a drop or a jump crosses."
        })
    }
}

fn add_wall(soup: &mut Soup, [a, b]: [Point3; 2], top: f64) {
    if top > a.z.min(b.z) {
        soup.add(&[a, b, b.plan().at_height(top.max(b.z)), a.plan().at_height(top.max(a.z))]);
    }
}

fn ends(mesh: &Mesh, edge: EdgeId) -> [Point3; 2] {
    [edge, edge.next()].map(|end| mesh.vertex_position(mesh.origin(end)))
}

/// Each edge rises to the floor over it, or past the highest. One that a gap crosses rises to the gap's far end.
fn wall_in(terrain: &Terrain, Surfaces { sight: mesh, links, .. }: &Surfaces, soup: &mut Soup) {
    let sky =
        mesh.vertices().map(|vertex| mesh.height(vertex)).fold(f64::MIN, f64::max) + 2.0 * terrain.headroom;
    let mut beyond = vec![None; 3 * mesh.triangle_count()];
    let gaps = &links[links.len() - terrain.gaps.len()..];
    for [own, other] in gaps.iter().flat_map(|gap| [[gap.from, gap.to], [gap.to, gap.from]]) {
        let crosses = |edge: &EdgeId| {
            let [a, b] = mesh.ends(*edge);
            let is_on = own.point.nearest_on(a, b).distance(own.point) <= 1e-3 * terrain.headroom;
            // A gap that leaves a corner along a wall does not cross that wall.
            mesh.is_wall(*edge) && is_on && (b - a).unit().cross((other.point - own.point).unit()) < -0.7
        };
        for edge in own.triangle.edges().into_iter().filter(crosses) {
            let top = &mut beyond[edge.index()];
            *top = Some(mesh.height_at(other).max(top.unwrap_or(f64::MIN)));
        }
    }
    for edge in mesh.edges().filter(|&edge| mesh.is_wall(edge)) {
        let [a, b] = ends(mesh, edge);
        let middle = a.towards(b, 0.5);
        let ceiling =
            || mesh.heights_over(middle.plan()).into_iter().find(|&z| z > middle.z + terrain.headroom / 2.0);
        add_wall(soup, [a, b], beyond[edge.index()].or_else(ceiling).unwrap_or(sky));
    }
}

/// Walls rise to the next storey, and low cover to its own height. Where a line that stops only walking
/// runs along a floor's edge, it takes the place of the wall there.
fn extrude(level: &Level, mesh: &Mesh, settings: &Settings, soup: &mut Soup) {
    let (unit, [eye, target]) = (settings.metres_per_unit, settings.sight_heights());
    // With no roof to stop them, those who stand on cover would look over the top storey's walls.
    let tallest = covers(level).map(|(_, height)| height).fold(0.0, f64::max);
    let top = (TOP_STOREY / unit).max(tallest + 1.1 * eye.max(target) / unit);
    let railings: Vec<_> = level.walls.iter().filter(|wall| wall.barrier == Barrier::StopsWalking).collect();
    let reach = RAILING_REACH / unit;
    for edge in mesh.edges().filter(|&edge| mesh.is_wall(edge)) {
        let ([a, b], floor) = (ends(mesh, edge), mesh.floor(edge.triangle()));
        let next = level.heights.iter().copied().filter(|&z| z > a.z).reduce(f64::min);
        let (way, length) = ((b - a).plan().unit(), a.distance(b));
        let lines =
            railings.iter().filter(|wall| wall.floor == floor).flat_map(|wall| wall.points.windows(2));
        let mut open: Vec<[f64; 2]> = lines
            .filter_map(|line| {
                let [from, to] =
                    [line[0], line[1]].map(|end| (way.dot(end - a.plan()) / length).clamp(0.0, 1.0));
                let is_near = |share: f64| {
                    let point = a.towards(b, share).plan();
                    point.nearest_on(line[0], line[1]).distance(point) <= reach
                };
                (is_near(from) && is_near(to)).then_some([from.min(to), from.max(to)])
            })
            .collect();
        open.sort_by(|p, q| p[0].total_cmp(&q[0]));
        let mut done = 0.0;
        for [from, to] in open.into_iter().chain([[1.0; 2]]) {
            if from > done {
                add_wall(soup, [a.towards(b, done), a.towards(b, from)], next.unwrap_or(a.z + top));
            }
            done = to.max(done);
        }
    }

    let mut add_side = |[a, b]: [Point; 2], floor: u16, height: f64| {
        let z = level.height_of(floor);
        add_wall(soup, [a.at_height(z), b.at_height(z)], z + height);
    };
    for (wall, height) in railings.iter().filter_map(|wall| Some((wall, wall.height?))) {
        wall.points.windows(2).for_each(|line| add_side([line[0], line[1]], wall.floor, height));
    }

    for (shape, height) in covers(level) {
        shape
            .rings
            .iter()
            .flat_map(|ring| convex::sides(ring))
            .for_each(|side| add_side(side, shape.floor, height));
    }
}

fn covers(level: &Level) -> impl Iterator<Item = (&Shape, f64)> {
    level.shapes.iter().filter_map(|shape| Some((shape, shape.height?)))
}

fn lids(level: &Level) -> Soup {
    let mut soup = Soup::default();
    for (shape, height) in covers(level) {
        let alone = Level {
            shapes: vec![Shape { barrier: None, height: None, ..shape.clone() }],
            ..Level::default()
        };
        // A shape with no area has no lid.
        let Ok(Surfaces { sight: lid, .. }) = Surfaces::new(&alone) else { continue };
        let top = level.height_of(shape.floor) + height;
        lid.triangles()
            .for_each(|triangle| soup.add(&lid.corners(triangle).map(|corner| corner.at_height(top))));
    }
    soup
}
