//! Suggests a role for each figure: from its names, then its title, then its paint and what it lies on.

use std::collections::HashMap;

use super::figure::{Figure, Form, Index, box_area, extent};
use super::{clutter, doors, strokes};
use crate::geometry::Bounds;
use crate::scene::Role;

/// The least difference in lightness that tells a shape from what it lies on.
const CONTRAST: f64 = 0.1;
/// Shapes that cover this share of a floor are its rooms, not things that stand on it.
const ROOMS: f64 = 0.4;
/// Paint that covers less than this share of the drawing is not its floor.
const SPARSE: f64 = 0.3;

/// Decides every role. Returns the frame, if the drawing shows walls but no floor.
pub fn suggest(figures: &mut Vec<Figure>, sheet: Bounds) -> Option<Bounds> {
    clutter::set_aside_annotations(figures);
    clutter::set_aside_storeys(figures);
    by_names(figures);
    clutter::set_aside_guides(figures);
    strokes::set_aside_lettering(figures);
    strokes::set_aside_tiling(figures);
    strokes::join_curves(figures);
    strokes::settle_dashes(figures);
    doors::open_doors(figures);
    by_titles(figures);
    let page = by_paint(figures, sheet);
    by_outlines(figures);
    let is_plan = lacks_floor(figures);
    for figure in figures.iter_mut().filter(|figure| figure.is_undecided()) {
        figure.role = Role::Solid;
    }
    if !is_plan {
        return None;
    }
    if page.is_none() {
        clutter::set_aside_legends(figures);
    }
    let drawn = extent(figures.iter().filter(|figure| figure.is_structure()));
    page.or(Some(drawn)).filter(|&frame| box_area(frame) > 0.0)
}

fn by_names(figures: &mut [Figure]) {
    // A group called "Room" may hold its furniture too, so only its first paint is floor.
    let mut floors = HashMap::new();
    for figure in figures.iter_mut().filter(|figure| figure.is_undecided()) {
        let Some((role, name)) = &figure.ancestry.hint else { continue };
        let paint = (figure.form, figure.colour);
        if *role == Role::Floor
            && (figure.form == Form::Line || *floors.entry(name.clone()).or_insert(paint) != paint)
        {
            continue;
        }
        figure.role = *role;
        // An outline among walls is a wall round a room; any other stands for its inside.
        figure.encloses |= figure.form == Form::Outline && (*role != Role::Solid || figure.ancestry.titled);
    }
}

/// The thesis' convention: closed paths with a title are obstacles, in a border that has none.
fn by_titles(figures: &mut [Figure]) {
    let closed = |figure: &Figure| {
        figure.form != Form::Line && matches!(figure.role, Role::Auto | Role::Floor | Role::Solid)
    };
    let borders =
        Index::new(figures, |figure| closed(figure) && !figure.ancestry.titled && figure.role != Role::Solid);
    for i in 0..figures.len() {
        let figure = &figures[i];
        if !closed(figure) || !figure.ancestry.titled || figure.role == Role::Floor {
            continue;
        }
        let around = borders.meeting(figure.bounds).filter(|&j| figures[j].area > figure.area);
        let Some(border) = around.min_by(|&a, &b| figures[a].area.total_cmp(&figures[b].area).reverse())
        else {
            continue;
        };
        (figures[i].role, figures[i].class, figures[i].encloses) = (Role::Solid, Some("titled shapes"), true);
        (figures[border].role, figures[border].encloses) = (Role::Floor, true);
    }
}

/// Returns the page's box if the page itself is what the walls stand on.
fn by_paint(figures: &mut [Figure], sheet: Bounds) -> Option<Bounds> {
    let is_painted = |figure: &Figure| figure.form == Form::Filled && figure.is_structure();
    let painted: Vec<usize> = (0..figures.len()).filter(|&i| is_painted(&figures[i])).collect();
    let index = Index::new(figures, is_painted);
    let mut under = vec![None; figures.len()];
    // How much of each figure is covered by lighter paint, and by other paint that is not ink.
    let (mut lighter, mut tinted) = (vec![0.0; figures.len()], vec![0.0; figures.len()]);
    for &i in &painted {
        let figure = &figures[i];
        let mut earlier: Vec<usize> = index.meeting(figure.bounds).filter(|&j| j < i).collect();
        earlier.sort_unstable();
        under[i] = earlier.into_iter().rfind(|&j| figures[j].holds(figure));
        if let Some(j) = under[i] {
            let share = figure.area / figures[j].area;
            lighter[j] += if figure.colour.lightness() > figures[j].colour.lightness() + CONTRAST {
                share
            } else {
                0.0
            };
            let is_tint = !figure.colour.is_ink() && figure.colour != figures[j].colour;
            tinted[j] += if is_tint || figure.role == Role::Floor { share } else { 0.0 };
        }
    }

    let structure = figures.iter().filter(|figure| figure.is_structure());
    let (whole, alone) = (box_area(extent(structure.clone())), structure.count() == 1);
    let page = painted.first().copied().filter(|&i| {
        let (figure, edge) = (&figures[i], figures[i].bounds.grown(0.01 * sheet.diagonal()));
        let covers = edge.contains(sheet.min) && edge.contains(sheet.max);
        figure.is_undecided()
            && !alone
            && covers
            && figure.rings.len() == 1
            && figure.area > 0.99 * box_area(figure.bounds)
    });
    let mut frame = None;
    if let Some(i) = page {
        let hosts_rooms = lighter[i] > 0.02 || tinted[i] > ROOMS / 2.0;
        frame = (!hosts_rooms).then_some(figures[i].bounds);
        figures[i].set_aside("background");
    }

    // With no light paint to walk on, dark paint is the floor, unless it is as sparse as walls are.
    let bare: Vec<usize> =
        painted.iter().copied().filter(|&i| under[i].is_none() && Some(i) != page).collect();
    let has_light = figures.iter().any(|figure| figure.role == Role::Floor)
        || bare
            .iter()
            .any(|&i| lighter[i] > ROOMS / 2.0 || figures[i].is_undecided() && !figures[i].colour.is_ink());
    let dense = bare.iter().map(|&i| figures[i].area).sum::<f64>() > SPARSE * whole;
    let dark_floor = page.is_none() && !has_light && (alone || dense);
    for &i in &painted {
        let figure = &figures[i];
        if !figure.is_undecided() {
            continue;
        }
        let is_floor = match under[i] {
            None => dark_floor || !figure.colour.is_ink(),
            Some(j) => {
                let step = figure.colour.lightness() - figures[j].colour.lightness();
                match figures[j].role {
                    Role::Ignore if frame.is_some() => step.abs() < CONTRAST && !figure.stroked,
                    Role::Ignore => step > CONTRAST || !figure.colour.is_ink(),
                    Role::Floor if dark_floor => false,
                    Role::Floor if figure.colour.is_ink() && step < CONTRAST => false,
                    Role::Floor => {
                        tinted[j] > ROOMS || step > CONTRAST || step > -CONTRAST && !figure.stroked
                    }
                    _ => step > 2.0 * CONTRAST,
                }
            }
        };
        figures[i].role = if is_floor { Role::Floor } else { Role::Solid };
        // Paint that only repeats the page's is no floor of its own, except where it covers a wall.
        if is_floor && frame.is_some() {
            figures[i].class = Some("patches");
        }
    }
    frame
}

/// An outline round everything else is the border, and one round nothing is an obstacle.
fn by_outlines(figures: &mut [Figure]) {
    let is_open = |figure: &Figure| figure.form == Form::Outline && figure.is_undecided();
    let outlines: Vec<usize> = (0..figures.len()).filter(|&i| is_open(&figures[i])).collect();
    if !figures.iter().any(|figure| figure.role == Role::Floor) {
        let whole = box_area(extent(figures.iter().filter(|figure| figure.is_structure())));
        let largest = outlines.iter().copied().max_by(|&a, &b| figures[a].area.total_cmp(&figures[b].area));
        let is_border =
            |&i: &usize| box_area(figures[i].bounds) > 0.9 * whole && figures[i].area > 0.15 * whole;
        let Some(border) = largest.filter(is_border) else { return };
        (figures[border].role, figures[border].class, figures[border].encloses) =
            (Role::Floor, Some("border"), true);
    }
    let floors = Index::new(figures, |figure| figure.role == Role::Floor);
    let all = Index::new(figures, |figure| figure.role != Role::Ignore);
    for i in outlines {
        let figure = &figures[i];
        let stands = figure.is_undecided()
            && floors
                .meeting(figure.bounds)
                .any(|j| figures[j].area > 2.0 * figure.area && figures[j].holds(figure))
            && !all.meeting(figure.bounds).any(|j| figure.holds(&figures[j]));
        figures[i].encloses |= stands;
    }
}

/// Whether the floor's paint is too little to be more than shading among the walls.
fn lacks_floor(figures: &[Figure]) -> bool {
    let is_floor = |figure: &Figure| figure.role == Role::Floor && figure.class != Some("patches");
    let floors = || figures.iter().filter(|figure| is_floor(figure));
    if floors().next().is_none() {
        return true;
    }
    let whole = extent(figures.iter().filter(|figure| figure.is_structure()));
    let share = floors().map(|figure| figure.area).sum::<f64>() / box_area(whole);
    if share > SPARSE || floors().any(|figure| figure.ancestry.hint.is_some() || figure.form == Form::Outline)
    {
        return false;
    }
    // Walls that belong to a painted floor lie on it or along it.
    let index = Index::new(figures, is_floor);
    let (mut astray, mut total) = (0.0, 0.0);
    for wall in figures.iter().filter(|figure| matches!(figure.role, Role::Auto | Role::Solid)) {
        let mut near = index.meeting(wall.bounds.grown(0.005 * whole.diagonal()));
        total += wall.bounds.diagonal();
        if !near.any(|j| figures[j].area > 0.01 * box_area(whole)) {
            astray += wall.bounds.diagonal();
        }
    }
    astray > 0.4 * total && total > 2.0 * whole.diagonal()
}
