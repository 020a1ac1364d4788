//! What properties and names say that a layer, a tile or an object is.

use tiled::{Properties, PropertyValue};

use crate::import::roles::{self, mentions, words};
use crate::scene::Role;

const BLOCKING: [&str; 11] = [
    "collides",
    "collide",
    "collision",
    "collidable",
    "collider",
    "solid",
    "wall",
    "blocked",
    "blocking",
    "obstacle",
    "impassable",
];
const OVERHEAD: [&str; 8] =
    ["above", "over", "overhead", "overlay", "foreground", "roof", "ceiling", "canopy"];

/// The value of the first of these properties that is there, in a class property too. Letter case,
/// separators and a leading `is` do not matter.
pub fn value<'a>(properties: &'a Properties, keys: &[&str]) -> Option<&'a str> {
    // Sorted, so that the result never depends on the order of a hash map.
    let mut sorted: Vec<_> = properties.iter().collect();
    sorted.sort_by_key(|entry| entry.0);
    keys.iter().find_map(|&key| {
        sorted.iter().find_map(|(name, found)| match found {
            PropertyValue::ClassValue { properties, .. } => value(properties, &[key]),
            PropertyValue::StringValue(text) => {
                let name = words(name).concat();
                (name == key || name.strip_prefix("is") == Some(key)).then_some(text.trim())
            }
            _ => None,
        })
    })
}

fn flag(properties: &Properties, keys: &[&str]) -> Option<bool> {
    let flags = keys.iter().filter_map(|key| match value(properties, &[key])?.to_lowercase().as_str() {
        "true" | "yes" | "1" => Some(true),
        "false" | "no" | "0" => Some(false),
        _ => None,
    });
    flags.max()
}

/// [`Role::Floor`] means that the properties say that it blocks nothing.
pub fn of_properties(properties: &Properties) -> Option<Role> {
    if let Some(role) = value(properties, &["role"]).and_then(roles::named) {
        return Some(role);
    }
    let blocks =
        flag(properties, &BLOCKING).max(flag(properties, &["walkable", "passable"]).map(|free| !free));
    match (blocks, flag(properties, &["opaque", "blockssight"])) {
        (Some(true), Some(false)) => Some(Role::StopsWalking),
        (Some(true), _) => Some(Role::Solid),
        (_, Some(true)) => Some(Role::StopsSight),
        (Some(false), _) => Some(Role::Floor),
        (None, _) => None,
    }
}

/// A door is open unless its name or its properties say otherwise.
pub fn of_name(name: &str, properties: &Properties) -> Option<Role> {
    let shut = || {
        let said = flag(properties, &["locked", "closed"]).or(flag(properties, &["open"]).map(|open| !open));
        said.unwrap_or_else(|| mentions(name, &["locked", "closed", "secret"]))
    };
    // `Group 1` and `Object group` are Tiled's own words for layers, and say nothing.
    match roles::suggested_by(name).filter(|&role| role != Role::Group) {
        Some(Role::ClosedDoor) if !shut() => Some(Role::OpenDoor),
        _ if mentions(name, &["no", "non", "not"]) => None,
        None if mentions(name, &BLOCKING) || mentions(name, &["block", "blocker"]) => Some(Role::Solid),
        None if mentions(name, &["lava", "pit", "fence"]) => Some(Role::StopsWalking),
        None if mentions(name, &["ground"]) => Some(Role::Floor),
        None if words(name) == ["player"] => Some(Role::Start),
        role => role,
    }
}

/// Whether a tile layer is drawn over the players' heads.
pub fn is_overhead(name: &str) -> bool {
    mentions(name, &OVERHEAD)
}

pub fn is_navmesh(name: &str) -> bool {
    mentions(name, &["navmesh", "nav", "navigation"])
}

/// `Red spawn 2` is of the team `red`.
pub fn team(name: &str) -> Option<String> {
    let mut words = words(name);
    let is_spawn = |word: &str| word.starts_with("spawn");
    let named_for_team = words.iter().any(|word| is_spawn(word));
    words.retain(|word| !is_spawn(word) && !["point", "points", "area", "zone"].contains(&word.as_str()));
    (named_for_team && !words.is_empty()).then(|| words.join(" "))
}
