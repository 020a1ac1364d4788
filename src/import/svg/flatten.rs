//! Walks usvg's tree into figures, in painting order and in the viewBox's units.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::rc::Rc;
use std::sync::Arc;

use lyon::geom::euclid::default::Transform2D;
use lyon::geom::{CubicBezierSegment, LineSegment, QuadraticBezierSegment, point};
use usvg::tiny_skia_path::PathSegment;
use usvg::{FillRule, Group, ImageKind, Node, Paint, Path, Tree};

use super::colour::Colour;
use super::figure::{Ancestry, Figure, Form, area_of};
use super::markup::{Label, Markup};
use super::names;
use crate::InputError;
use crate::error::refuse;
use crate::geometry::{Bounds, Point, convex};
use crate::scene::{Fill, MOST_VERTICES, Role};

/// The default tolerance, as a share of the drawing's diagonal.
const TOLERANCE: f64 = 1.0 / 2000.0;
const LARGEST_COORDINATE: f64 = 1e12;

type Transform = Transform2D<f64>;

#[derive(Default)]
pub struct Flattened {
    pub figures: Vec<Figure>,
    /// Each picture's file, and its top left, top right and bottom left corners.
    pub pictures: Vec<(Arc<Vec<u8>>, [Point; 3])>,
    /// How many shapes are in hidden layers, or paint nothing.
    pub hidden: usize,
}

/// What a node has from those round it.
#[derive(Clone)]
struct Context {
    transform: Transform,
    opacity: f64,
    ancestry: Rc<Ancestry>,
    name: Option<String>,
}

struct Run {
    points: Vec<Point>,
    closed: bool,
}

pub fn flatten(tree: &Tree, markup: &Markup, tolerance: Option<f64>) -> Result<Flattened, InputError> {
    let transform = Transform::translation(markup.origin.x, markup.origin.y);
    let context = Context { transform, opacity: 1.0, ancestry: Rc::default(), name: None };
    let (mut flattened, mut paths) = (Flattened::default(), Vec::new());
    gather(tree.root(), &context, markup, &mut paths, &mut flattened);
    let shown: HashSet<&str> = paths.iter().map(|(path, _)| path.id()).collect();
    flattened.hidden += markup.shapes.iter().filter(|id| !shown.contains(id.as_str())).count();

    let mut bounds = Bounds::of([]);
    for (path, context) in &paths {
        for at in path.data().points().iter().map(|p| place(&context.transform, p.x, p.y)) {
            if !(at.x.abs() <= LARGEST_COORDINATE && at.y.abs() <= LARGEST_COORDINATE) {
                refuse!("the point {at} is out of range. Coordinates must lie within ±1e12");
            }
            bounds = bounds.including([at]);
        }
    }
    // Finer than usvg's `f32` would only add vertices.
    let tolerance =
        tolerance.unwrap_or(TOLERANCE * bounds.diagonal()).max(1e-7 * bounds.diagonal()).max(1e-7);
    let mut vertices = 0;
    for (path, context) in &paths {
        let runs = runs(path, &context.transform, tolerance, &mut vertices)?;
        let before = flattened.figures.len();
        add_figures(path, context, runs, &mut flattened.figures);
        flattened.hidden += usize::from(flattened.figures.len() == before && !holds_picture(path));
    }
    Ok(flattened)
}

fn place(transform: &Transform, x: f32, y: f32) -> Point {
    transform.transform_point(point(x.into(), y.into())).to_array().into()
}

fn holds_picture(path: &Path) -> bool {
    path.fill().is_some_and(|fill| matches!(fill.paint(), Paint::Pattern(_)))
}

impl Context {
    fn within(&self, label: Option<&Label>, is_group: bool) -> Self {
        let Some(label) = label.filter(|label| label.name.is_some() || label.titled) else {
            return self.clone();
        };
        let mut ancestry = Ancestry::clone(&self.ancestry);
        ancestry.titled |= label.titled;
        if let Some(name) = &label.name {
            let annotation = names::is_annotation(name);
            let storey = is_group && !annotation && names::is_storey(name);
            let role = names::role(name).filter(|_| !annotation && !storey);
            let stands_out = label.is_layer || annotation || storey || role.is_some();
            if is_group && (stands_out || ancestry.layer.is_none()) {
                ancestry.layer = Some(name.clone());
            }
            ancestry.storey = storey.then(|| name.clone()).or(ancestry.storey);
            ancestry.hint = role.map(|role| (role, name.clone())).or(ancestry.hint);
            ancestry.annotation |= annotation;
        }
        // The name of a whole storey or sheet would not tell its shapes apart in messages.
        let name = label.name.clone().filter(|_| !is_group || ancestry.hint.is_some() || ancestry.titled);
        Self { ancestry: Rc::new(ancestry), name: name.or(self.name.clone()), ..*self }
    }
}

fn gather<'a>(
    group: &'a Group,
    outer: &Context,
    markup: &Markup,
    paths: &mut Vec<(&'a Path, Context)>,
    flattened: &mut Flattened,
) {
    let mut context = outer.within(markup.labels.get(group.id()), true);
    let usvg::Transform { sx, ky, kx, sy, tx, ty } = group.transform();
    context.transform = Transform::from_array([sx, ky, kx, sy, tx, ty].map(f64::from)).then(&outer.transform);
    context.opacity *= f64::from(group.opacity().get());
    let mut pictures = Vec::new();
    for node in group.children() {
        match node {
            Node::Group(inner) => gather(inner, &context, markup, paths, flattened),
            Node::Path(path) if path.is_visible() && context.opacity > 0.0 => {
                if let Some(Paint::Pattern(pattern)) = path.fill().map(|fill| fill.paint()) {
                    let edge = path.data().bounds();
                    let edges = [edge.left(), edge.top(), edge.right(), edge.bottom()];
                    pictures.extend(first_image(pattern.root()).map(|image| (image, edges)));
                }
                paths.push((path, context.within(markup.labels.get(path.id()), false)));
            }
            Node::Image(image) if image.is_visible() => {
                pictures.push((image, [0.0, 0.0, image.size().width(), image.size().height()]));
            }
            _ => {}
        }
    }
    for (image, [left, top, right, bottom]) in pictures {
        if let ImageKind::PNG(bytes)
        | ImageKind::JPEG(bytes)
        | ImageKind::GIF(bytes)
        | ImageKind::WEBP(bytes) = image.kind()
        {
            let corners = [(left, top), (right, top), (left, bottom)];
            flattened.pictures.push((bytes.clone(), corners.map(|(x, y)| place(&context.transform, x, y))));
        }
    }
}

fn first_image(group: &Group) -> Option<&usvg::Image> {
    group.children().iter().find_map(|node| match node {
        Node::Image(image) => Some(&**image),
        Node::Group(inner) => first_image(inner),
        _ => None,
    })
}

/// Curves are transformed first, so that the tolerance holds in the file's units.
fn runs(
    path: &Path,
    transform: &Transform,
    tolerance: f64,
    vertices: &mut usize,
) -> Result<Vec<Run>, InputError> {
    let at = |p: usvg::tiny_skia_path::Point| transform.transform_point(point(p.x.into(), p.y.into()));
    let mut runs: Vec<Run> = Vec::new();
    for segment in path.data().segments() {
        if let PathSegment::MoveTo(to) = segment {
            runs.push(Run { points: vec![at(to).to_array().into()], closed: false });
        }
        let Some(run) = runs.last_mut() else { continue };
        let Some(from) = run.points.last().map(|last| point(last.x, last.y)) else { continue };
        let mut reach = |side: &LineSegment<f64>| {
            *vertices += 1;
            run.points.push(side.to.to_array().into());
        };
        // A small curve keeps its form, however large the drawing is.
        let fine = |length: f64| tolerance.min(length / 50.0).max(tolerance / 8.0);
        match segment {
            PathSegment::MoveTo(_) => {}
            PathSegment::LineTo(to) => reach(&LineSegment { from, to: at(to) }),
            PathSegment::QuadTo(ctrl, to) => QuadraticBezierSegment { from, ctrl: at(ctrl), to: at(to) }
                .for_each_flattened(fine((at(to) - from).length()), &mut reach),
            PathSegment::CubicTo(a, b, to) => {
                CubicBezierSegment { from, ctrl1: at(a), ctrl2: at(b), to: at(to) }
                    .for_each_flattened(fine((at(to) - from).length()), &mut reach)
            }
            PathSegment::Close => run.closed = true,
        }
        if *vertices > MOST_VERTICES {
            refuse!(
                "it has over {MOST_VERTICES} vertices, which is the limit. Simplify it, or raise the tolerance"
            );
        }
    }
    for Run { points, closed } in &mut runs {
        points.dedup();
        // Relative coordinates in `f32` come back only nearly to where they began.
        let slack = 1e-5 * Bounds::of(points.iter().copied()).diagonal();
        if points.len() > 3 && points[0].distance(points[points.len() - 1]) <= slack {
            points.pop();
            *closed = true;
        }
        *closed &= points.len() > 2;
    }
    runs.retain(|run| run.points.len() > 1);
    Ok(runs)
}

fn add_figures(path: &Path, context: &Context, runs: Vec<Run>, figures: &mut Vec<Figure>) {
    let opacity = |own: usvg::Opacity| context.opacity * f64::from(own.get());
    let fill = path.fill().filter(|fill| opacity(fill.opacity()) > 0.0 && !holds_picture(path));
    let stroke = path.stroke().filter(|stroke| opacity(stroke.opacity()) > 0.0);
    let mut add = |form, rings: Vec<Vec<Point>>, paint: &Paint, opacity: f64| {
        figures.push(Figure {
            form,
            bounds: Bounds::of(rings.iter().flatten().copied()),
            area: if form == Form::Line { 0.0 } else { area_of(&rings) },
            rings,
            rule: if fill.is_some_and(|fill| fill.rule() == FillRule::EvenOdd) {
                Fill::EvenOdd
            } else {
                Fill::NonZero
            },
            colour: Colour::of(paint, opacity),
            opaque: form == Form::Filled && opacity > 0.9,
            width: stroke.map_or(0.0, |stroke| {
                f64::from(stroke.width().get()) * context.transform.determinant().abs().sqrt()
            }),
            stroked: stroke.is_some(),
            dashed: form != Form::Filled && stroke.is_some_and(|stroke| stroke.dasharray().is_some()),
            name: context.name.clone(),
            ancestry: context.ancestry.clone(),
            role: Role::Auto,
            class: None,
            sides: OnceCell::new(),
            encloses: form == Form::Filled,
        });
    };
    // An open path with a stroke is meant as a line, even if it was left with the default fill.
    let has_inside = |run: &Run| {
        (run.closed || stroke.is_none())
            && convex::fan(&run.points).any(|corners| convex::area(&corners) != 0.0)
    };
    let (inside, lines): (Vec<Run>, Vec<Run>) =
        runs.into_iter().partition(|run| fill.is_some() && has_inside(run));
    if let Some(fill) = fill.filter(|_| !inside.is_empty()) {
        add(
            Form::Filled,
            inside.into_iter().map(|run| run.points).collect(),
            fill.paint(),
            opacity(fill.opacity()),
        );
    }
    if let Some(stroke) = stroke {
        for Run { points, closed } in lines {
            add(
                if closed { Form::Outline } else { Form::Line },
                vec![points],
                stroke.paint(),
                opacity(stroke.opacity()),
            );
        }
    }
}
