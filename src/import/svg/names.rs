//! What the names of groups and shapes say.

use crate::import::roles::{is_among, mentions, suggested_by, words};
use crate::scene::Role;

const LONGEST: usize = 60;
/// The words from which editors make up ids.
const GENERATED: &[&str] = &[
    "a",
    "g",
    "svg",
    "svgid",
    "xmlid",
    "id",
    "path",
    "rect",
    "rectangle",
    "circle",
    "ellipse",
    "line",
    "polyline",
    "polygon",
    "use",
    "group",
    "layer",
    "frame",
    "vector",
    "union",
    "subtract",
    "intersect",
    "exclude",
    "star",
    "clip",
    "mask",
    "copy",
    "shape",
    "artboard",
    "page",
    "surface",
    "symbol",
    "compound",
    "stroke",
];
/// Parts of the sheet, not of the level.
const ANNOTATIONS: &[&str] = &[
    "scale",
    "scalebar",
    "legend",
    "button",
    "grid",
    "gridline",
    "guide",
    "compass",
    "dimension",
    "annotation",
    "titleblock",
    "text",
    "logo",
    "watermark",
];
const ORDINALS: &[&str] = &[
    "ground", "first", "second", "third", "fourth", "fifth", "upper", "lower", "top", "main", "st", "nd",
    "rd", "th",
];

/// The name as its author typed it, unless an editor made it up.
pub fn meaningful(name: &str) -> Option<String> {
    // Illustrator writes a character that an id may not hold as `_x20_`.
    let mut plain = String::new();
    let mut letters = name.trim().chars();
    for _ in 0..LONGEST {
        let escape = letters.as_str().strip_prefix("_x").and_then(|rest| rest.split_at_checked(2));
        let escape =
            escape.and_then(|(hex, rest)| Some((u8::from_str_radix(hex, 16).ok()?, rest.strip_prefix('_')?)));
        match escape {
            Some((code, rest)) => {
                plain.push(code.into());
                letters = rest.chars();
            }
            None => plain.extend(letters.next()),
        }
    }
    let plain = plain.replace(char::is_control, " ");
    words(&plain).iter().any(|word| !is_among(word, GENERATED)).then_some(plain)
}

pub fn is_annotation(name: &str) -> bool {
    mentions(name, ANNOTATIONS) && matches!(suggested_by(name), None | Some(Role::Floor | Role::Group))
}

pub fn is_storey(name: &str) -> bool {
    let numbered = name.contains(|c: char| c.is_ascii_digit()) || mentions(name, ORDINALS);
    mentions(name, &["storey", "basement", "cellar", "attic", "upstairs", "downstairs"])
        || numbered && mentions(name, &["floor", "level"])
}

pub fn is_ground_storey(name: &str) -> bool {
    mentions(name, &["ground", "main", "downstairs"])
}

/// "Group" is the editors' word for any group, and "Floor plan" names a whole drawing.
pub fn role(name: &str) -> Option<Role> {
    suggested_by(name)
        .filter(|&role| role != Role::Group && !(role == Role::Floor && mentions(name, &["plan"])))
}

/// `Red spawn 2` belongs to the team `Red`.
pub fn team(name: &str) -> Option<String> {
    let mut words = words(name);
    words.retain(|word| {
        !is_among(word, &["spawn", "point", "team", "player"])
            && (word.len() == 1 || !is_among(word, GENERATED))
    });
    let team = words.join(" ");
    let mut letters = team.chars();
    Some(letters.next()?.to_uppercase().chain(letters).collect())
}
