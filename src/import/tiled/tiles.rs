//! Turns tile layers into floor and obstacles.

use std::collections::BTreeMap;

use tiled::TileRenderSize;

use super::data::{self, Chunk};
use super::outline::{self, Form, Outline, rotated};
use super::{Context, Sheet, meaning};
use crate::InputError;
use crate::error::refuse;
use crate::geometry::Point;
use crate::import::drawing::{Drawing, Traits};
use crate::import::mask::{MOST_CELLS, Mask};
use crate::import::role_grid::{Patch, RoleGrid, is_clockwise, is_terrain, rectangle};
use crate::scene::{Fill, MOST_VERTICES, Role};

const FLIPPED_ACROSS: u32 = 1 << 31;
const FLIPPED_DOWN: u32 = 1 << 30;
/// On a hexagonal map it means a turn of 60 degrees.
const FLIPPED_DIAGONALLY: u32 = 1 << 29;
const TURNED_120: u32 = 1 << 28;

/// What one tile, flipped one way, puts down in one layer.
struct Stamp {
    /// Of the whole cell.
    role: Role,
    /// From the cell's anchor.
    shapes: Vec<(Outline, Role)>,
    count: usize,
}

struct Stamped<'a> {
    sheet: &'a Sheet<'a>,
    chunks: &'a [Chunk],
    stamps: BTreeMap<u32, Stamp>,
    is_named_floor: bool,
}

/// `has_floor` says whether objects have already given the level a floor.
pub fn draw(
    context: &Context,
    sheets: &[&Sheet],
    has_floor: bool,
    drawing: &mut Drawing,
) -> Result<(), InputError> {
    let stamped =
        sheets.iter().map(|sheet| stamp_layer(context, sheet, drawing).map_err(|error| sheet.blame(error)));
    let mut layers = stamped.collect::<Result<Vec<_>, _>>()?;
    layers.retain(|layer| layer.stamps.values().any(|stamp| stamp.role != Role::Ignore));

    let (map, layout) = (&context.loaded.map, &context.layout);
    if layers.is_empty() && (has_floor || map.width == 0 || map.height == 0) {
        return Ok(());
    }
    let whole = [[0, 0], [i64::from(map.width) - 1, i64::from(map.height) - 1]];
    let filled = layers.iter().flat_map(|layer| data::tiles(layer.chunks)).map(|tile| tile.0);
    let (mut min, mut max) = ([i64::MAX; 2], [i64::MIN; 2]);
    for cell in filled.chain(whole.into_iter().filter(|_| !map.infinite() || layers.is_empty())) {
        (min, max) = ([0, 1].map(|i| min[i].min(cell[i])), [0, 1].map(|i| max[i].max(cell[i])));
    }
    let [columns, rows] = [0, 1].map(|i| (max[i] - min[i] + 1) as u64);
    Mask::check_size(columns, rows)?;
    let lacks_floor = !has_floor && !shows_floor(&layers, (!map.infinite()).then_some(columns * rows));

    // Layers with the same offset share a grid, so that their outlines merge.
    let mut offsets: Vec<Point> = layers.iter().map(|layer| layer.sheet.offset).collect();
    offsets.extend((lacks_floor && offsets.is_empty()).then_some(Point::default()));
    let base = offsets.first().copied();
    offsets.sort_by_key(|offset| offset.key());
    offsets.dedup();
    if offsets.len() as u64 * columns * rows > MOST_CELLS as u64 {
        refuse!("its shifted layers span over {MOST_CELLS} cells together, which is the limit");
    }
    let span = layout.span();
    let origin = [0, 1].map(|i| min[i] * span[i]);
    let [width, height] = [0, 1].map(|i| ((max[i] - min[i] + 2) * span[i] - 1) as u64);
    let patch = |cell| {
        let [x, y] = layout.square(cell);
        let (width, height) = (span[0] as usize, span[1] as usize);
        Patch { x: (x - origin[0]) as usize, y: (y - origin[1]) as usize, width, height }
    };
    for &offset in &offsets {
        let mut grid = RoleGrid::new(width, height)?;
        if lacks_floor && Some(offset) == base {
            for cell in (min[1]..=max[1]).flat_map(|y| (min[0]..=max[0]).map(move |x| [x, y])) {
                grid.paint(patch(cell), Role::Floor, "")?;
            }
        }
        for layer in layers.iter().filter(|layer| layer.sheet.offset == offset) {
            for (cell, gid) in data::tiles(layer.chunks) {
                grid.paint(patch(cell), layer.stamps[&gid].role, &layer.sheet.name)?;
            }
        }
        let corner = Point::new(origin[0] as f64, origin[1] as f64);
        grid.draw(drawing, has_floor || offsets.len() > 1, |ring| {
            let squares: Vec<_> = ring.into_iter().map(|point| point + corner).collect();
            layout.place(&squares).into_iter().map(|point| point + offset).collect()
        })?;
    }
    layers
        .iter()
        .try_for_each(|layer| draw_shapes(context, layer, drawing).map_err(|error| layer.sheet.blame(error)))
}

/// Whether the walkable tiles are the map's ground, rather than a few ornaments on an unpainted one.
fn shows_floor(layers: &[Stamped], cells: Option<u64>) -> bool {
    let count = |wanted: Role| {
        // A walkable tile in a layer of walls is a gap in them, and no sign of ground.
        let counts = |layer: &&Stamped| wanted == Role::Solid || layer.sheet.named != Some(Role::Solid);
        let stamps = layers.iter().filter(counts).flat_map(|layer| layer.stamps.values());
        let plain = stamps.filter(|stamp| stamp.role == wanted && stamp.shapes.is_empty());
        plain.map(|stamp| stamp.count as u64).sum::<u64>()
    };
    let floor = count(Role::Floor);
    layers.iter().any(|layer| layer.is_named_floor)
        || (2 * floor > count(Role::Solid) && 10 * floor >= cells.unwrap_or(0))
}

fn stamp_layer<'a>(
    context: &'a Context,
    sheet: &'a Sheet<'a>,
    drawing: &mut Drawing,
) -> Result<Stamped<'a>, InputError> {
    let chunks = &context.loaded.chunks[sheet.layer.id() as usize];
    let mut stamps = BTreeMap::new();
    for (cell, gid) in data::tiles(chunks) {
        match stamps.get_mut(&gid) {
            Some(Stamp { count, .. }) => *count += 1,
            None => {
                let place = format!("column {}, row {}", cell[0], cell[1]);
                stamps.insert(gid, stamp(context, sheet, gid).map_err(|error| error.within(place))?);
            }
        }
    }
    let mut chosen = None;
    for stamp in stamps.values_mut() {
        let suggested = stamp.shapes.first().map_or(stamp.role, |shape| shape.1);
        chosen = drawing.layer(&sheet.name, suggested, stamp.count);
        if let Some(role) = chosen {
            // Shapes stay when only the kind of barrier changes.
            stamp.shapes.retain(|_| is_terrain(role) && role != Role::Floor);
            stamp.shapes.iter_mut().for_each(|shape| shape.1 = role);
            stamp.role = if stamp.shapes.is_empty() { role } else { Role::Floor };
        }
    }
    let is_named_floor = chosen.or(sheet.named) == Some(Role::Floor);
    Ok(Stamped { sheet, chunks, stamps, is_named_floor })
}

fn stamp(context: &Context, sheet: &Sheet, gid: u32) -> Result<Stamp, InputError> {
    let (loaded, layout, id) = (context.loaded, &context.layout, gid & (TURNED_120 - 1));
    let whole = |role| Ok(Stamp { role, shapes: Vec::new(), count: 1 });
    let sets = loaded.first_gids.iter().zip(loaded.map.tilesets());
    let Some((first, tileset)) = sets.filter(|set| *set.0 <= id).max_by_key(|set| set.0) else {
        if id == 0 {
            return whole(Role::Ignore);
        }
        refuse!("tile {id} is in none of the map's tilesets")
    };
    // Cells cannot be the ends of a link or the steps of a patrol, and `Player` is no start here.
    let fits = |role: &Role| is_terrain(*role) || matches!(role, Role::Spawn | Role::Ignore);
    let (stated, named) = (sheet.stated, sheet.named.filter(fits));
    if stated.or(named) == Some(Role::Ignore)
        || (stated.or(named).is_none() && meaning::is_overhead(&sheet.name))
    {
        return whole(Role::Ignore);
    } else if stated == Some(Role::Floor) {
        return whole(Role::Floor);
    }
    let plain = stated.or(named).unwrap_or(if sheet.visible { Role::Floor } else { Role::Ignore });
    let Some(tile) = tileset.get_tile(id - first) else { return whole(plain) };
    let own = meaning::of_properties(&tile.properties);
    let class = meaning::of_name(&tile.user_type, &tile.properties).filter(fits);
    let shapes = outline::collision_shapes(&tile, context.tolerance);
    if shapes.is_empty() || own == Some(Role::Floor) {
        return whole(own.or(stated).or(class).unwrap_or(plain));
    }

    let is_barrier = |role: &Role| is_terrain(*role) && *role != Role::Floor;
    let role = [own, stated, class, named].into_iter().flatten().find(is_barrier).unwrap_or(Role::Solid);
    let image = outline::image_size(tileset, Some(&tile));
    let size = if tileset.tile_render_size == TileRenderSize::Grid { layout.tile } else { image };
    let offset = Point::new(tileset.offset_x.into(), tileset.offset_y.into());
    let place = |point: Point| {
        let scaled = Point::new(point.x * size.x / image.x, point.y * size.y / image.y);
        layout.unproject(flipped(scaled, size, gid, layout.hexagonal) + offset)
    };
    let shapes: Vec<_> =
        shapes.iter().map(|(shape, own)| (shape.moved(place), own.unwrap_or(role))).collect();
    let cell = rectangle(Point::new(0.0, -layout.tile.y), Point::new(layout.tile.x, 0.0));
    match &shapes[..] {
        [(Outline { form: Form::Ring, points }, role)]
            if layout.is_orthogonal()
                && points.len() == 4
                && cell.iter().all(|corner| points.contains(corner)) =>
        {
            whole(*role)
        }
        _ => Ok(Stamp { role: Role::Floor, shapes, count: 1 }),
    }
}

/// From the top left of an image to the bottom left of it as flipped. The diagonal flip comes first.
fn flipped(mut point: Point, mut size: Point, gid: u32, hexagonal: bool) -> Point {
    let has = |flag: u32| gid & flag != 0;
    if has(FLIPPED_DIAGONALLY) && !hexagonal {
        (point, size) = (Point::new(point.y, point.x), Point::new(size.y, size.x));
    }
    if has(FLIPPED_ACROSS) {
        point.x = size.x - point.x;
    }
    if has(FLIPPED_DOWN) {
        point.y = size.y - point.y;
    }
    if hexagonal {
        let sixths = u8::from(has(FLIPPED_DIAGONALLY)) + 2 * u8::from(has(TURNED_120));
        point = size * 0.5 + rotated(point - size * 0.5, 60.0 * f32::from(sixths));
    }
    Point::new(point.x, point.y - size.y)
}

/// A layer's filled collision shapes become one shape for each role, wound one way so that they unite.
fn draw_shapes(context: &Context, layer: &Stamped, drawing: &mut Drawing) -> Result<(), InputError> {
    let vertices = |stamp: &Stamp| {
        stamp.shapes.iter().map(|shape| shape.0.points.len() as u64 * stamp.count as u64).sum::<u64>()
    };
    if layer.stamps.values().map(vertices).sum::<u64>() > MOST_VERTICES as u64 {
        refuse!("its collision shapes have over {MOST_VERTICES} vertices, which is the limit");
    }
    let traits = |role| Traits { role, name: Some(layer.sheet.name.clone()), ..Traits::default() };
    let mut filled: Vec<(Role, Vec<Vec<Point>>)> = Vec::new();
    for (cell, gid) in data::tiles(layer.chunks) {
        for (shape, role) in &layer.stamps[&gid].shapes {
            let anchor = context.layout.anchor(cell) + layer.sheet.offset;
            let mut points = shape.moved(|point| point + anchor).points;
            if shape.form == Form::Line {
                drawing.add_line(points, &traits(*role))?;
                continue;
            }
            if !is_clockwise(&points) {
                points.reverse();
            }
            match filled.iter_mut().find(|group| group.0 == *role) {
                Some(group) => group.1.push(points),
                None => filled.push((*role, vec![points])),
            }
        }
    }
    filled.into_iter().try_for_each(|(role, rings)| drawing.add_rings(rings, Fill::NonZero, &traits(role)))
}
