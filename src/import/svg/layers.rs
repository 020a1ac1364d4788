//! Sorts figures into a short list of layers.

use std::collections::{HashMap, HashSet};

use super::figure::{Figure, Form};
use crate::scene::Role;

/// Past this many layers, the groups that hold least are listed by their paint alone.
const MOST_LAYERS: usize = 30;

/// The name of each figure's layer, such as `Ground / black lines`.
pub fn names(figures: &[Figure]) -> Vec<String> {
    let classes: Vec<String> = figures.iter().map(class).collect();
    let mut groups: HashMap<&str, (usize, HashSet<&str>)> = HashMap::new();
    for (figure, class) in figures.iter().zip(&classes) {
        if let Some(group) = group(figure) {
            let (count, classes) = groups.entry(group).or_default();
            *count += 1;
            classes.insert(class);
        }
    }
    let mut ranked: Vec<_> = groups.into_iter().collect();
    ranked.sort_by_key(|&(name, (count, _))| (std::cmp::Reverse(count), name));
    let mut listed = 0;
    let fits = |(_, (_, classes)): &(&str, (usize, HashSet<&str>))| {
        listed += classes.len();
        listed <= MOST_LAYERS
    };
    let kept: HashSet<&str> = ranked.into_iter().take_while(fits).map(|entry| entry.0).collect();
    let name = |(figure, class): (&Figure, &String)| match group(figure).filter(|group| kept.contains(group))
    {
        Some(group) => format!("{group} / {class}"),
        None => class.clone(),
    };
    figures.iter().zip(&classes).map(name).collect()
}

fn group(figure: &Figure) -> Option<&str> {
    figure.ancestry.layer.as_deref()
}

/// Another storey is sorted by paint too, so that the user can choose it in place of the first.
fn class(figure: &Figure) -> String {
    let noun = match figure.role {
        Role::Start | Role::Spawn => "spawns",
        Role::Camera => "cameras",
        Role::Patrol => "patrols",
        Role::Area => "areas",
        Role::Label => "labels",
        Role::Link | Role::OneWayLink => "links",
        Role::Ignore => "ignored shapes",
        _ => {
            let noun = if figure.form == Form::Filled { "shapes" } else { "lines" };
            return figure.class.map_or_else(|| format!("{} {noun}", figure.colour.name()), Into::into);
        }
    };
    match figure.class {
        Some("another storey") if figure.form == Form::Filled => format!("{} shapes", figure.colour.name()),
        Some("another storey") => format!("{} lines", figure.colour.name()),
        class => class.unwrap_or(noun).into(),
    }
}
