//! The words by which files say what a thing is.

use crate::scene::Role;

const WORDS: [(Role, &[&str]); 16] = [
    (Role::Floor, &["floor", "room", "walkable"]),
    (Role::Solid, &["obstacle", "wall", "solid", "collision"]),
    (Role::StopsWalking, &["stops-walking", "glass", "window", "water", "cover"]),
    (Role::StopsSight, &["stops-sight", "smoke", "bush"]),
    (Role::ClosedDoor, &["closed-door", "door"]),
    (Role::OpenDoor, &["open-door"]),
    (Role::Link, &["link", "ladder"]),
    (Role::OneWayLink, &["one-way-link", "drop", "jump", "teleport"]),
    (Role::Start, &["start"]),
    (Role::Camera, &["camera"]),
    (Role::Spawn, &["spawn"]),
    (Role::Label, &["label"]),
    (Role::Group, &["group"]),
    (Role::Area, &["area"]),
    (Role::Patrol, &["patrol"]),
    (Role::Ignore, &["ignore"]),
];

/// The role that a word names. Case and a plural do not matter.
pub fn named(word: &str) -> Option<Role> {
    let word = word.trim().to_ascii_lowercase().replace([' ', '_'], "-");
    let matches = |name: &&str| word.strip_prefix(name).is_some_and(|rest| ["", "s", "es"].contains(&rest));
    WORDS.iter().find(|(_, names)| names.iter().any(matches)).map(|entry| entry.0)
}

pub fn names() -> String {
    WORDS.map(|(_, names)| names.join(", ")).join(", ")
}

/// The words of a name in lower case: `PlayerStart_2` gives `player` and `start`.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (letter, before) in name.chars().zip(std::iter::once(' ').chain(name.chars())) {
        spaced.extend((letter.is_uppercase() && before.is_lowercase()).then_some(' '));
        spaced.extend(letter.to_lowercase());
    }
    spaced.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).map(Into::into).collect()
}

/// Whether a word is in a list, as it stands or in the plural.
pub(super) fn is_among(word: &str, list: &[&str]) -> bool {
    list.contains(&word) || word.strip_suffix('s').is_some_and(|single| list.contains(&single))
}

pub(super) fn mentions(name: &str, list: &[&str]) -> bool {
    words(name).iter().any(|word| is_among(word, list))
}

/// The role that a longer name suggests, such as `Red spawn` or `glass_wall`. A special role wins
/// over floor and solid; otherwise the last word does, as it is the noun.
pub fn suggested_by(name: &str) -> Option<Role> {
    let roles: Vec<Role> = words(name).iter().rev().filter_map(|word| named(word)).collect();
    let plain = |role: &Role| matches!(role, Role::Floor | Role::Solid | Role::Area | Role::Group);
    roles.iter().find(|role| !plain(role)).or(roles.first()).copied()
}
