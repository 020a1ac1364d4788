//! Turns object layers into obstacles, floor, links and markers.

use std::collections::HashMap;

use tiled::{Object, ObjectAlignment, ObjectShape, ObjectTile, PropertyValue};

use super::outline::{self, Form, Outline, point, rotated};
use super::{Context, Sheet, meaning};
use crate::InputError;
use crate::geometry::Point;
use crate::import::drawing::{Drawing, Traits};
use crate::import::role_grid::{is_terrain, rectangle};
use crate::scene::{Fill, Role};

/// A navmesh is already shrunk by a body's radius, so it is the floor only if there are no tiles.
pub fn draw(
    context: &Context,
    sheets: &[&Sheet],
    has_tiles: bool,
    drawing: &mut Drawing,
) -> Result<(), InputError> {
    let mut objects = Vec::new();
    for &sheet in sheets {
        let all = sheet.layer.as_object_layer().into_iter().flat_map(|layer| layer.objects());
        objects.extend(all.map(|object| (sheet, object)));
    }
    let centres: HashMap<u32, Point> =
        objects.iter().map(|(sheet, object)| (object.id(), body(context, sheet, object).centre())).collect();
    for (sheet, object) in &objects {
        let navmesh =
            meaning::is_navmesh(&sheet.name).then_some(if has_tiles { Role::Ignore } else { Role::Floor });
        draw_object(context, sheet, object, navmesh, &centres, drawing)
            .map_err(|error| sheet.blame(error))?;
    }
    Ok(())
}

fn draw_object(
    context: &Context,
    sheet: &Sheet,
    object: &Object,
    navmesh: Option<Role>,
    centres: &HashMap<u32, Point>,
    drawing: &mut Drawing,
) -> Result<(), InputError> {
    let (body, shapes) = (body(context, sheet, object), collision_shapes(context, sheet, object));
    let target = object.properties.values().filter_map(|value| match value {
        PropertyValue::ObjectValue(id) if *id != 0 && centres.contains_key(id) => Some(id),
        _ => None,
    });
    let target = target.min().map(|id| centres[id]);
    let suggested = navmesh.unwrap_or_else(|| suggest(sheet, object, body.form, !shapes.is_empty()));
    let chosen = drawing.layer(&sheet.name, suggested, 1);
    let role = chosen.unwrap_or(suggested);

    let text = if let ObjectShape::Text { text, .. } = &object.shape { text.as_str() } else { "" };
    let name = match [&object.name, text, &object.user_type].into_iter().find(|name| !name.is_empty()) {
        Some(name) => name.into(),
        None if role == Role::Group => sheet.name.clone(),
        None => format!("{} {}", sheet.name, object.id()),
    };
    let team = meaning::value(&object.properties, &["team"]).map(String::from).or_else(|| {
        [&object.name, &object.user_type, &sheet.name].into_iter().find_map(|name| meaning::team(name))
    });
    let traits = Traits { role, name: Some(name), team, ..Traits::default() };
    let mut add = |Outline { form, points }: Outline, role| {
        let traits = Traits { role, ..traits.clone() };
        match form {
            Form::Ring => drawing.add_rings(vec![points], Fill::NonZero, &traits),
            Form::Line => drawing.add_line(points, &traits),
            Form::Point => drawing.add_point(points[0], &traits),
        }
    };
    match target {
        Some(to) if matches!(role, Role::Link | Role::OneWayLink) && body.form != Form::Line => {
            add(Outline { form: Form::Line, points: vec![body.centre(), to] }, role)
        }
        _ if is_terrain(role) && role != Role::Floor && !shapes.is_empty() => {
            shapes.into_iter().try_for_each(|(shape, own)| add(shape, chosen.or(own).unwrap_or(role)))
        }
        _ => add(body, role),
    }
}

/// Properties come before names, and the object's word before its tile's and its layer's.
fn suggest(sheet: &Sheet, object: &Object, form: Form, has_shapes: bool) -> Role {
    let tile = object.get_tile().and_then(|tile| tile.get_tile());
    let own = meaning::of_properties(&object.properties)
        .or_else(|| meaning::of_properties(&tile.as_ref()?.properties));
    let class = tile.as_ref().map_or("", |tile| &tile.user_type);
    let named = |name: &str| meaning::of_name(name, &object.properties);
    let own_name = [&object.user_type, &object.name, class].into_iter().find_map(named);
    let inherited = named(&sheet.name).or(sheet.named);
    let marker = match form {
        _ if object.get_tile().is_some() => Role::Group,
        Form::Ring => Role::Area,
        Form::Line => Role::Patrol,
        Form::Point => Role::Label,
    };
    let layer_is_floor = sheet.stated.or(inherited) == Some(Role::Floor) && inherited.is_some();
    // A name such as `Throne room` or `North wall area` does not unmake what its layer says.
    let by_name = match own_name {
        Some(Role::Floor | Role::Area | Role::Group) => inherited.or(own_name),
        _ if inherited == Some(Role::Area) && own_name.is_some_and(is_terrain) => inherited,
        _ => own_name.or(inherited),
    };
    let role = match (own.or(sheet.stated), by_name) {
        (Some(Role::Floor), _) if layer_is_floor => Role::Floor,
        (Some(Role::Floor), name) => name.filter(|&role| !is_terrain(role)).unwrap_or(marker),
        (Some(Role::Solid), Some(Role::OpenDoor | Role::ClosedDoor)) => Role::ClosedDoor,
        (Some(role), _) => return role,
        (None, None | Some(Role::Floor)) if has_shapes => Role::Solid,
        (None, name) => name.unwrap_or(marker),
    };
    let is_rooms = sheet.name.to_lowercase().contains("room");
    match (role, form) {
        (Role::Floor, _) if !layer_is_floor || is_rooms || form != Form::Ring => marker,
        // Such a box bounds the game's own camera.
        (Role::Camera, Form::Ring) => marker,
        _ => role,
    }
}

fn body(context: &Context, sheet: &Sheet, object: &Object) -> Outline {
    match object.get_tile() {
        Some(tile) => {
            let (image, place) = placement(context, sheet, object, &tile);
            Outline { form: Form::Ring, points: rectangle(Point::default(), image) }.moved(place)
        }
        None => Outline::of(object, context.tolerance).moved(|point| point + sheet.offset),
    }
}

fn collision_shapes(context: &Context, sheet: &Sheet, object: &Object) -> Vec<(Outline, Option<Role>)> {
    let Some(tile) = object.get_tile() else { return Vec::new() };
    let shapes = tile.get_tile().map(|data| outline::collision_shapes(&data, context.tolerance));
    let (_, place) = placement(context, sheet, object, &tile);
    shapes.into_iter().flatten().map(|(shape, role)| (shape.moved(&place), role)).collect()
}

/// The size of a tile object's image, and the way from that image's pixels to the level.
fn placement(
    context: &Context,
    sheet: &Sheet,
    object: &Object,
    tile: &ObjectTile,
) -> (Point, impl Fn(Point) -> Point) {
    let tileset = tile.get_tileset();
    let image = outline::image_size(tileset, tile.get_tile().as_deref());
    let size = match object.shape {
        ObjectShape::Rect { width, height } if width != 0.0 && height != 0.0 => point(width, height),
        _ => image,
    };
    let (across, down) = match tileset.object_alignment {
        ObjectAlignment::Unspecified if context.layout.isometric => (0.5, 1.0),
        ObjectAlignment::Unspecified | ObjectAlignment::BottomLeft => (0.0, 1.0),
        ObjectAlignment::Bottom => (0.5, 1.0),
        ObjectAlignment::BottomRight => (1.0, 1.0),
        ObjectAlignment::Left => (0.0, 0.5),
        ObjectAlignment::Center => (0.5, 0.5),
        ObjectAlignment::Right => (1.0, 0.5),
        ObjectAlignment::TopLeft => (0.0, 0.0),
        ObjectAlignment::Top => (0.5, 0.0),
        ObjectAlignment::TopRight => (1.0, 0.0),
    };
    let origin = point(object.x, object.y) + sheet.offset;
    let place = move |pixel: Point| {
        let x = if tile.flip_h { image.x - pixel.x } else { pixel.x } + f64::from(tileset.offset_x);
        let y = if tile.flip_v { image.y - pixel.y } else { pixel.y } + f64::from(tileset.offset_y);
        let drawn = Point::new(x * size.x / image.x - across * size.x, y * size.y / image.y - down * size.y);
        origin + context.layout.unproject(rotated(drawn, object.rotation))
    };
    (image, place)
}
