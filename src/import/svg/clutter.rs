//! Sets aside what a drawing shows besides its level: grids, legends and other storeys.

use std::collections::BTreeMap;

use super::figure::{Figure, Form, Index, box_area, extent};
use super::names;
use crate::geometry::{Bounds, Groups};
use crate::scene::Role;

/// A line whose lightness is nearer than this to the paper's is a guide.
const PALE: f64 = 0.3;
/// Figures nearer to each other than this share of the diagonal belong together.
const APART: f64 = 0.02;
/// What stands apart is a legend if its box is under this share of the plan's.
const LEGEND: f64 = 0.12;

pub fn set_aside_annotations(figures: &mut [Figure]) {
    if figures.iter().any(|figure| !figure.ancestry.annotation) {
        let annotations = figures.iter_mut().filter(|figure| figure.ancestry.annotation);
        annotations.for_each(|figure| figure.set_aside("annotations"));
    }
}

/// Of storeys that overlap, the ground one stays, or else the first drawn.
pub fn set_aside_storeys(figures: &mut [Figure]) {
    let mut storeys = BTreeMap::new();
    for (i, figure) in figures.iter().enumerate().filter(|(_, figure)| figure.is_undecided()) {
        if let Some(name) = &figure.ancestry.storey {
            let (_, bounds) = storeys.entry(name.clone()).or_insert((i, figure.bounds));
            *bounds = bounds.including([figure.bounds.min, figure.bounds.max]);
        }
    }
    let first = storeys.iter().min_by_key(|(name, (order, _))| (!names::is_ground_storey(name), *order));
    let Some((kept, &(_, own))) = first else { return };
    let overlaps = |other: Bounds| {
        let width = own.max.x.min(other.max.x) - own.min.x.max(other.min.x);
        let height = own.max.y.min(other.max.y) - own.min.y.max(other.min.y);
        width.max(0.0) * height.max(0.0) > 0.5 * box_area(own).min(box_area(other))
    };
    for figure in figures {
        let storey = figure.ancestry.storey.as_ref().filter(|name| *name != kept);
        if storey.and_then(|name| storeys.get(name)).is_some_and(|storey| overlaps(storey.1)) {
            figure.set_aside("another storey");
        }
    }
}

/// Pale and dashed lines, unless the drawing has nothing else.
pub fn set_aside_guides(figures: &mut [Figure]) {
    let whole = box_area(extent(figures.iter().filter(|figure| figure.is_structure())));
    let backdrop =
        figures.iter().rfind(|f| f.form == Form::Filled && f.is_structure() && f.area > 0.5 * whole);
    let paper = backdrop.map_or(1.0, |figure| figure.colour.lightness());
    let class = |figure: &Figure| match figure.form {
        _ if !figure.is_undecided() || figure.ancestry.titled => None,
        Form::Filled => None,
        _ if (figure.colour.lightness() - paper).abs() < PALE => Some("pale lines"),
        _ => figure.dashed.then_some("dashed lines"),
    };
    if figures
        .iter()
        .any(|figure| figure.is_structure() && !figure.ancestry.titled && class(figure).is_none())
    {
        for figure in figures {
            if let Some(class) = class(figure) {
                figure.set_aside(class);
            }
        }
    }
}

/// Small clusters that lie off a plan, such as an unnamed scale bar.
pub fn set_aside_legends(figures: &mut [Figure]) {
    let margin = APART * extent(figures.iter().filter(|figure| figure.is_structure())).diagonal();
    let (index, mut groups) = (Index::new(figures, Figure::is_structure), Groups::new(figures.len()));
    let members: Vec<usize> = (0..figures.len()).filter(|&i| figures[i].is_structure()).collect();
    for &i in &members {
        index.meeting(figures[i].bounds.grown(margin)).for_each(|other| groups.join(i, other));
    }
    let (cluster, count) = groups.numbered();
    let mut boxes = vec![Bounds::of([]); count];
    for &i in &members {
        let bounds = &mut boxes[cluster[i] as usize];
        *bounds = bounds.including([figures[i].bounds.min, figures[i].bounds.max]);
    }
    let largest = boxes.iter().copied().map(box_area).fold(0.0, f64::max);
    // Scattered walls have no main cluster to lie off.
    if largest < 0.4 * box_area(extent(members.iter().map(|&i| &figures[i]))) {
        return;
    }
    let large = boxes.iter().filter(|bounds| box_area(**bounds) > LEGEND * largest);
    let plan = Bounds::of(large.flat_map(|bounds| [bounds.min, bounds.max]));
    for i in members {
        let unnamed = figures[i].ancestry.hint.is_none() && figures[i].role != Role::OpenDoor;
        if largest > 0.0 && unnamed && !boxes[cluster[i] as usize].overlaps(&plan) {
            figures[i].set_aside("marks off the plan");
        }
    }
}
