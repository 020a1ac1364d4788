//! In a level an obstacle always wins, but in a drawing the later paint does.

use geo::bool_ops::FillRule;
use geo::{BooleanOps, MultiPolygon, OpType, Polygon};

use super::figure::{Figure, Form, Index};
use crate::geometry::Point;
use crate::scene::{Fill, Role};

/// Cuts from each filled obstacle the floor that is painted over it.
pub fn cut_obstacles(figures: &mut [Figure]) {
    let floors = Index::new(figures, |figure| figure.role == Role::Floor && figure.opaque);
    for i in 0..figures.len() {
        let figure = &figures[i];
        if figure.role != Role::Solid || figure.form != Form::Filled || figure.ancestry.titled {
            continue;
        }
        // A floor that hides the whole of a named wall is a slip in the order of the layers.
        let covers = |&j: &usize| j > i && !(figure.ancestry.hint.is_some() && figures[j].holds(figure));
        let over: Vec<_> =
            floors.meeting(figure.bounds).filter(covers).map(|j| region(&figures[j])).collect();
        if !over.is_empty() {
            let rest = region(figure).difference(&geo::unary_union(&over));
            let rings = rest.iter().flat_map(|part| std::iter::once(part.exterior()).chain(part.interiors()));
            let rings = rings.map(|ring| ring.lines().map(|side| Point::from(side.start)).collect());
            (figures[i].rings, figures[i].rule) = (rings.collect(), Fill::EvenOdd);
        }
    }
}

/// Valid polygons for what the figure's fill rule covers.
fn region(figure: &Figure) -> MultiPolygon {
    let rings = figure.rings.iter().map(|ring| Polygon::new(ring.iter().copied().collect(), Vec::new()));
    let rule = if figure.rule == Fill::NonZero { FillRule::NonZero } else { FillRule::EvenOdd };
    MultiPolygon(rings.collect()).boolean_op_with_fill_rule(&MultiPolygon::empty(), OpType::Union, rule)
}
