//! SVG, in the units of its viewBox, with y down.
//!
//! [`markup`] prepares the text, usvg resolves styles and `use`, and [`flatten`] makes figures.
//! [`meaning`] suggests their roles, which the user may change by [`layers`].

mod clutter;
mod colour;
mod doors;
mod figure;
mod flatten;
mod layers;
mod markup;
mod meaning;
mod names;
mod overpaint;
mod strokes;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use image::ImageFormat;
use usvg::roxmltree::Document;
use usvg::{ImageHrefResolver, ImageKind, Resolvers, Tree};

use self::figure::{Figure, Form, box_area, extent};
use super::drawing::{Drawing, Traits};
use super::{Companions, excerpt, xml};
use crate::InputError;
use crate::error::refuse;
use crate::geometry::{Bounds, Point};
use crate::scene::{Repair, Role};

/// Only one picture is kept, so few companions are worth asking for.
const MOST_COMPANIONS: usize = 8;
/// The lines of a plan need only look as if they meet. A share of its diagonal.
const PLAN_GAP: f64 = 1e-3;

pub fn read(text: &str, companions: Companions, drawing: &mut Drawing) -> Result<(), InputError> {
    let markup = markup::prepare(&xml::parse(text)?)?;
    let document = xml::parse(&markup.text)?;
    let tree = resolve(&document, &linked_pictures(&document, companions, drawing))?;
    let flatten::Flattened { mut figures, pictures, hidden } =
        flatten::flatten(&tree, &markup, drawing.choices.tolerance)?;
    drawing.scene.settings.y_down = true;

    let size = |[origin, across, down]: [Point; 3]| (across - origin).cross(down - origin).abs();
    let picture = pictures
        .iter()
        .filter(|picture| size(picture.1).is_finite())
        .max_by_key(|picture| size(picture.1).to_bits());
    if let Some((bytes, corners)) = picture {
        drawing.set_picture(bytes, *corners);
    }
    for (count, what) in [
        (markup.texts, "piece(s) of text were left out"),
        (hidden, "shape(s) are hidden, in hidden layers or paint nothing, and were left out"),
        (markup.clips, "clip path(s) were not applied, so the shapes in them are whole"),
        (markup.masks, "mask(s) were not applied, so the shapes in them are whole"),
        (
            markup.images.saturating_sub(picture.iter().count()),
            "picture(s) were left out. Only the largest that can be read is kept for tracing",
        ),
    ] {
        if count > 0 {
            drawing.note(Repair::new(format!("{count} {what}"), None));
        }
    }
    if figures.is_empty() {
        let Some(&(_, [origin, across, down])) = picture else {
            refuse!("it draws no visible shapes or lines. A level needs a floor or walls")
        };
        drawing.add_frame(Bounds::of([origin, across, down, across + down - origin]));
        drawing.note(Repair::new("it holds only a picture, so all of that is floor to trace walls on", None));
        return Ok(());
    }

    let page = Point::new(tree.size().width().into(), tree.size().height().into());
    let frame = meaning::suggest(&mut figures, Bounds { min: markup.origin, max: markup.origin + page });
    add(figures, frame, drawing)
}

/// Asks only for paths: a picture at a URL is never fetched.
fn linked_pictures<'a>(
    document: &'a Document,
    companions: Companions,
    drawing: &mut Drawing,
) -> HashMap<&'a str, Arc<Vec<u8>>> {
    let images = document.descendants().filter(|node| node.tag_name().name() == "image");
    let links = images.flat_map(|image| image.attributes()).filter(|link| link.name() == "href");
    let links: BTreeSet<&str> =
        links.map(|link| link.value()).filter(|link| !link.trim().starts_with("data:")).collect();
    let mut found = HashMap::new();
    for link in links.into_iter().take(MOST_COMPANIONS) {
        let path = link.strip_prefix("file://").map_or(link, super::file_name).replace("%20", " ");
        if let Some(bytes) = (!path.contains("://")).then(|| companions(&path).ok()).flatten() {
            found.insert(link, Arc::new(bytes));
        } else {
            let name = excerpt(super::file_name(&path));
            drawing.note(Repair::new(format!("the picture {name} did not come with the file"), None));
        }
    }
    found
}

/// usvg's own resolvers would read the disk, and parse nested SVG without our limits.
fn resolve(document: &Document, linked: &HashMap<&str, Arc<Vec<u8>>>) -> Result<Tree, InputError> {
    let raster = |bytes: Arc<Vec<u8>>| match image::guess_format(&bytes).ok()? {
        ImageFormat::Png => Some(ImageKind::PNG(bytes)),
        ImageFormat::Jpeg => Some(ImageKind::JPEG(bytes)),
        ImageFormat::Gif => Some(ImageKind::GIF(bytes)),
        ImageFormat::WebP => Some(ImageKind::WEBP(bytes)),
        _ => None,
    };
    let image_href = ImageHrefResolver {
        resolve_data: Box::new(move |_, bytes, _, _| raster(bytes)),
        resolve_string: Box::new(move |link, _, _| raster(linked.get(link)?.clone())),
    };
    Tree::from_xmltree(document, &usvg::Options::default(), &Resolvers { image_href })
        .map_err(|error| InputError::new(format!("it is not valid SVG: {error}")))
}

/// Applies the user's roles, and hands the figures over.
fn add(mut figures: Vec<Figure>, mut frame: Option<Bounds>, drawing: &mut Drawing) -> Result<(), InputError> {
    let layers = layers::names(&figures);
    let (mut changed, mut floor_chosen) = (false, false);
    for (figure, layer) in figures.iter_mut().zip(&layers) {
        if let Some(role) = drawing.layer(layer, figure.role, 1).filter(|&role| role != figure.role) {
            (figure.role, changed) = (role, true);
            floor_chosen |= role == Role::Floor;
            figure.encloses |= figure.form == Form::Outline && role != Role::Solid;
        }
    }
    if changed {
        let has_floor = figures.iter().any(|figure| figure.role == Role::Floor);
        let drawn = extent(figures.iter().filter(|figure| figure.is_structure()));
        frame = match frame {
            _ if floor_chosen => None,
            Some(frame) => Some(drawn.including([frame.min, frame.max])),
            None => (!has_floor && box_area(drawn) > 0.0).then_some(drawn),
        };
    }
    overpaint::cut_obstacles(&mut figures)?;
    if let Some(frame) = frame {
        drawing.add_frame(frame);
        if figures.iter().any(|figure| figure.form == Form::Line && figure.role == Role::Solid) {
            drawing.scene.level.gap = Some(PLAN_GAP * frame.diagonal());
        }
    }
    for Figure { form, mut rings, rule, name, ancestry, role, encloses, .. } in figures {
        let hint = ancestry.hint.as_ref().map(|hint| hint.1.as_str());
        let team = hint.and_then(names::team).or_else(|| names::team(name.as_deref()?));
        let traits = Traits { role, name, team, ..Traits::default() };
        // A frame is floor already.
        if role == Role::Ignore || role == Role::Floor && frame.is_some() {
            continue;
        } else if encloses {
            drawing.add_rings(rings, rule, &traits)?;
        } else if let Some(mut line) = rings.pop() {
            line.extend((form == Form::Outline).then_some(line[0]));
            drawing.add_line(line, &traits)?;
        }
    }
    Ok(())
}
