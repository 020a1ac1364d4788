//! In a level an obstacle always wins, but in a drawing the later paint does.

use geo::bool_ops::FillRule;
use geo::{BooleanOps, MultiPolygon, OpType, Polygon};

use super::figure::{Figure, Form, Index};
use crate::InputError;
use crate::error::refuse;
use crate::scene::{Fill, Role, Shape};

/// How many vertices may take part in all the cuts together, which bounds their time to seconds.
const MOST_WORK: usize = 8_000_000;

/// Cuts from each filled obstacle the floor that is painted over it.
pub fn cut_obstacles(figures: &mut [Figure]) -> Result<(), InputError> {
    let mut work = 0;
    let floors = Index::new(figures, |figure| figure.role == Role::Floor && figure.opaque);
    for i in 0..figures.len() {
        let figure = &figures[i];
        if figure.role != Role::Solid || figure.form != Form::Filled || figure.ancestry.titled {
            continue;
        }
        // A floor that hides the whole of a named wall is a slip in the order of the layers.
        let covers = |&j: &usize| j > i && !(figure.ancestry.hint.is_some() && figures[j].holds(figure));
        let over: Vec<&Figure> = floors.meeting(figure.bounds).filter(covers).map(|j| &figures[j]).collect();
        work += over.iter().flat_map(|floor| &floor.rings).map(Vec::len).sum::<usize>();
        if work > MOST_WORK {
            refuse!(
                "too many floors and obstacles are painted over each other near {}. Merge them, or ignore a layer",
                figure.bounds.centre()
            );
        }
        let over: Vec<_> = over.into_iter().map(region).collect();
        if !over.is_empty() {
            let rest = region(figure).difference(&geo::unary_union(&over));
            let rings = rest.iter().flat_map(|part| Shape::from_polygon("", None, part).rings);
            (figures[i].rings, figures[i].rule) = (rings.collect(), Fill::EvenOdd);
        }
    }
    Ok(())
}

/// Valid polygons for what the figure's fill rule covers.
fn region(figure: &Figure) -> MultiPolygon {
    let rings = figure.rings.iter().map(|ring| Polygon::new(ring.iter().copied().collect(), Vec::new()));
    let rule = if figure.rule == Fill::NonZero { FillRule::NonZero } else { FillRule::EvenOdd };
    MultiPolygon(rings.collect()).boolean_op_with_fill_rule(&MultiPolygon::empty(), OpType::Union, rule)
}
