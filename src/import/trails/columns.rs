//! Which column holds what, and in which unit.

use crate::InputError;
use crate::error::refuse;
use crate::import::excerpt;
use crate::scene::TrailColumn::{self, Event, Frame, Id, Round, Team, Time, X, Y, Z};
use crate::scene::TrailColumns;

pub const ROLES: [TrailColumn; 9] = [Id, Round, Time, Frame, X, Y, Z, Team, Event];
const MOST_COLUMNS: usize = 1000;

/// What may stand before or after the name of an axis.
const POSITIONS: [&str; 11] = [
    "",
    "pos",
    "position",
    "loc",
    "location",
    "world",
    "worldpos",
    "coord",
    "coordinates",
    "player",
    "origin",
];

/// The likeliest first. A bare `id` is late, as it may number the rows.
fn words(role: TrailColumn) -> &'static str {
    match role {
        Id => {
            "steamid playerid userid agentid walkerid trackid trailid entityid actorid pedid personid player user \
             agent walker track trail avatar playername username id uid name"
        }
        Round => "round roundnum roundid roundnumber match matchid session sessionid run runid",
        Time => "t time seconds gametime elapsed timestamp ts secs datetime times coordtimes timestamps",
        Frame => "frame tick frameid framenumber framenum frames step",
        Team => "team teamname side faction teamid teamnum",
        Event => "event eventtype eventname action",
        X => "x",
        Y => "y",
        Z => "z",
    }
}

pub fn metres_in(unit: &str) -> Option<f64> {
    Some(match unit {
        "m" | "metres" | "meters" => 1.0,
        "cm" => 0.01,
        "mm" => 0.001,
        "km" => 1000.0,
        "ft" | "feet" => 0.3048,
        _ => return None,
    })
}

pub fn seconds_in(unit: &str) -> Option<f64> {
    Some(match unit {
        "s" | "sec" | "secs" | "seconds" => 1.0,
        "ms" | "millis" | "milliseconds" => 1e-3,
        "us" | "µs" => 1e-6,
        "ns" => 1e-9,
        "min" | "minutes" => 60.0,
        "h" | "hours" => 3600.0,
        _ => return None,
    })
}

/// A header's letters and digits, and its unit: `Pos X (cm)`, `pos_x_cm` and `me.pos.x/cm` are all `posx` in `cm`.
fn parts(header: &str) -> (String, String) {
    let plain = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let is_unit = |unit: &str| metres_in(&plain(unit)).or(seconds_in(&plain(unit))).is_some();
    let suffixed =
        header.rsplit_once(['_', ' ']).filter(|(name, unit)| is_unit(unit) && !plain(name).is_empty());
    let (name, unit) = header.split_once(['(', '[', '/']).or(suffixed).unwrap_or((header, ""));
    let start = name.rmatch_indices('.').nth(1).map_or(0, |(dot, _)| dot);
    (plain(&name[start..]), plain(unit))
}

fn rank(role: TrailColumn, key: &str) -> Option<usize> {
    let word = words(role);
    match role {
        X | Y | Z => {
            let rests = [key.strip_suffix(word), key.strip_prefix(word)];
            POSITIONS.iter().position(|&position| rests.contains(&Some(position)))
        }
        _ => word.split_whitespace().position(|word| word == key),
    }
}

#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub names: Vec<String>,
    pub units: Vec<String>,
    choices: TrailColumns,
    /// For each role, the rank of its best column, that column, and whether another is as good.
    found: [Option<(usize, usize, bool)>; 9],
}

impl Layout {
    pub fn new(names: impl IntoIterator<Item = impl AsRef<str>>, choices: &TrailColumns) -> Self {
        let mut layout = Self { choices: choices.clone(), ..Self::default() };
        names.into_iter().for_each(|name| _ = layout.push(name.as_ref()));
        layout
    }

    /// Adds a column and returns its place, unless there are too many.
    pub fn push(&mut self, name: &str) -> Option<usize> {
        let (place, name) = (self.names.len(), name.trim_start_matches(['#', '%', '/', ' ']));
        if place == MOST_COLUMNS {
            return None;
        }
        let (key, unit) = parts(name);
        let fit = |choice: &str| {
            let choice = Some(choice.trim()).filter(|choice| !choice.is_empty())?;
            let fits =
                [name.eq_ignore_ascii_case(choice), choice.parse() == Ok(place + 1), parts(choice).0 == key];
            fits.iter().position(|&fits| fits)
        };
        let taken = self.choices.values().any(|choice| fit(choice).is_some());
        for role in ROLES {
            let rank =
                self.choices.get(&role).map_or_else(|| rank(role, &key).filter(|_| !taken), |c| fit(c));
            match (rank, &mut self.found[role as usize]) {
                (Some(rank), Some((best, _, tied))) if rank >= *best => *tied |= rank == *best,
                (Some(rank), found) => *found = Some((rank, place, false)),
                (None, _) => {}
            }
        }
        self.names.push(name.into());
        self.units.push(unit);
        Some(place)
    }

    /// A time outranks a frame, unless only the frame was chosen.
    pub fn place(&self, role: TrailColumn) -> Option<usize> {
        let found = |role: TrailColumn| self.found[role as usize].map(|found| found.1);
        let chosen = |role| self.choices.contains_key(&role) && found(role).is_some();
        let by_frame = found(Time).is_none() || chosen(Frame) && !chosen(Time);
        found(role).filter(|_| role != if by_frame { Time } else { Frame })
    }

    /// Does without a column that was recognised, and is empty.
    pub fn forget(&mut self, role: TrailColumn) {
        self.found[role as usize].take_if(|_| !self.choices.contains_key(&role));
    }

    pub fn name(&self, role: TrailColumn) -> &str {
        self.place(role).map_or("", |place| &self.names[place])
    }

    pub fn unit(&self, role: TrailColumn) -> &str {
        self.place(role).map_or("", |place| &self.units[place])
    }

    pub fn chosen(&self) -> TrailColumns {
        ROLES.into_iter().filter_map(|role| Some((role, self.names[self.place(role)?].clone()))).collect()
    }

    pub fn check(&self) -> Result<(), InputError> {
        let listed = || self.names.iter().take(20).map(|name| excerpt(name)).collect::<Vec<_>>().join(", ");
        for role in ROLES {
            let choice = self.choices.get(&role).filter(|choice| !choice.trim().is_empty());
            match (self.found[role as usize], choice) {
                (Some((_, place, true)), _) => {
                    refuse!(
                        "more than one column is named {}. Choose one by its number",
                        excerpt(&self.names[place])
                    )
                }
                (None, Some(choice)) => {
                    refuse!("no column is named {}. There are {}", excerpt(choice), listed())
                }
                (None, None) if matches!(role, X | Y) => {
                    refuse!("no column was recognised as {}. Choose it from {}", words(role), listed())
                }
                _ => {}
            }
        }
        Ok(())
    }
}
