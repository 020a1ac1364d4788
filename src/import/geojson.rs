//! GeoJSON (RFC 7946). A feature's `kind` property says what it is in the level.

use geo::{BoundingRect, MapCoordsInPlace};
use geojson::{Feature, GeoJson, GeometryValue, JsonValue, Position};

use super::drawing::{Drawing, Traits};
use super::{excerpt, roles};
use crate::InputError;
use crate::error::refuse;
use crate::geometry::{Bounds, Point};
use crate::scene::{Lens, Repair, Role};

pub fn read(text: &str, drawing: &mut Drawing) -> Result<(), InputError> {
    let parsed = serde_json::from_str(text)
        .map_err(|error| InputError::new(format!("it is not valid GeoJSON: {error}")))?;
    let (features, title) = match parsed {
        GeoJson::FeatureCollection(all) => {
            (all.features, all.foreign_members.and_then(|mut members| members.remove("name")))
        }
        GeoJson::Feature(feature) => (vec![feature], None),
        GeoJson::Geometry(geometry) => (vec![geometry.into()], None),
    };
    let mut parts = Vec::new();
    for (index, feature) in features.iter().enumerate() {
        let within = |error: InputError| error.within(format_args!("feature {}", index + 1));
        let Some(geometry) = &feature.geometry else {
            drawing
                .note(Repair::new(format!("feature {} has no geometry, and was left out", index + 1), None));
            continue;
        };
        if !has_whole_positions(&geometry.value) {
            return Err(within(InputError::new("one of its positions has fewer than two numbers")));
        }
        let geometry =
            geo::Geometry::try_from(geometry).map_err(|error| within(InputError::new(error.to_string())))?;
        parts.push((index, geometry, traits(feature).map_err(within)?));
    }
    let corners = parts
        .iter()
        .filter_map(|part| part.1.bounding_rect())
        .flat_map(|rect| [rect.min().into(), rect.max().into()]);
    let bounds = Bounds::of(corners);
    if is_in_degrees(bounds) {
        let origin = *drawing.origin.insert(drawing.choices.origin.unwrap_or(bounds.min));
        let project = projection(origin);
        drawing.set_scale(1.0);
        parts.iter_mut().for_each(|part| part.1.map_coords_in_place(&project));
        drawing
            .note(Repair::new(format!("longitude and latitude were turned into metres from {origin}"), None));
    }
    for (index, geometry, traits) in parts {
        drawing
            .add(geometry, &traits)
            .map_err(|error| error.within(format_args!("feature {}", index + 1)))?;
    }
    drawing.settle_unmarked();
    drawing.scene.name = title.as_ref().and_then(JsonValue::as_str).unwrap_or_default().into();
    Ok(())
}

/// The `geojson` crate parses a position of any length, and panics when converting a short one.
fn has_whole_positions(geometry: &GeometryValue) -> bool {
    let whole = |line: &Vec<Position>| line.iter().all(|position| position.len() >= 2);
    match geometry {
        GeometryValue::Point { coordinates } => coordinates.len() >= 2,
        GeometryValue::MultiPoint { coordinates } | GeometryValue::LineString { coordinates } => {
            whole(coordinates)
        }
        GeometryValue::MultiLineString { coordinates } | GeometryValue::Polygon { coordinates } => {
            coordinates.iter().all(whole)
        }
        GeometryValue::MultiPolygon { coordinates } => coordinates.iter().flatten().all(whole),
        GeometryValue::GeometryCollection { geometries } => {
            geometries.iter().all(|part| has_whole_positions(&part.value))
        }
    }
}

fn traits(feature: &Feature) -> Result<Traits, InputError> {
    let value = |key: &str| {
        let mut found = feature.properties_iter().filter(|(name, _)| name.trim().eq_ignore_ascii_case(key));
        let text = found.find_map(|(_, value)| match value {
            JsonValue::Null => None,
            JsonValue::String(text) => Some(text.trim().to_owned()),
            other => Some(other.to_string()),
        });
        text.filter(|text| !text.is_empty())
    };
    let number = |key: &str| {
        let parse = |text: String| {
            text.parse()
                .map_err(|_| InputError::new(format!("its {key}, {}, is not a number", excerpt(&text))))
        };
        value(key).map(parse).transpose()
    };
    // Other programs use `type` and `class` for their own ends, so only a known word counts there.
    let kind = match value("kind") {
        Some(word) => match roles::named(&word) {
            None => refuse!("its kind, {}, is unknown. Use one of: {}", excerpt(&word), roles::names()),
            kind => kind,
        },
        None => ["type", "class", "layer"].into_iter().find_map(|key| roles::named(&value(key)?)),
    };
    let mut traits = Traits {
        role: kind.unwrap_or_default(),
        layer: value("layer").or_else(|| value("kind")),
        name: value("name"),
        team: value("team"),
        ..Traits::default()
    };
    match kind {
        Some(Role::Camera) => {
            traits.lens = Lens { range: number("range")?, fov: number("fov")?, heading: number("heading")? }
        }
        Some(Role::Link | Role::OneWayLink) => traits.seconds = number("seconds")?.unwrap_or_default(),
        _ => {}
    }
    traits.lens.validate()?;
    Ok(traits)
}

/// Levels are drawn in their own plane, but a site traced on a web map is in degrees, which are not
/// square. Such a file is recognised by being tiny, away from the origin and within the globe.
fn is_in_degrees(bounds: Bounds) -> bool {
    let globe = Bounds { min: Point::new(-180.0, -85.0), max: Point::new(180.0, 85.0) };
    globe.contains(bounds.min)
        && globe.contains(bounds.max)
        && bounds.diagonal() < 0.2
        && bounds.centre().length() > 1.0
}

fn projection(origin: Point) -> impl Fn(geo::Coord) -> geo::Coord {
    // The radii of curvature of the WGS 84 ellipsoid, along the parallel and the meridian.
    let (major, eccentricity_squared) = (6_378_137.0, 6.694_379_990_14e-3);
    let latitude = Point::from_angle(origin.y.to_radians());
    let flattening = 1.0 - eccentricity_squared * latitude.y * latitude.y;
    let normal = major / flattening.sqrt();
    let (east, north) = (normal * latitude.x, normal * (1.0 - eccentricity_squared) / flattening);
    move |c: geo::Coord| geo::Coord {
        x: (c.x - origin.x).to_radians() * east,
        y: (c.y - origin.y).to_radians() * north,
    }
}
