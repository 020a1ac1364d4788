//! Which column holds what, and in which unit.

use crate::InputError;
use crate::error::refuse;
use crate::import::excerpt;
use crate::scene::TrailColumn::{self, Event, Frame, Id, Match, Round, Team, Time, X, Y, Z};
use crate::scene::TrailColumns;

pub const ROLES: [TrailColumn; 10] = [Id, Match, Round, Time, Frame, X, Y, Z, Team, Event];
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
        Match => "match matchid matchnum matchnumber session sessionid",
        Round => "round roundnum roundid roundnumber runid run",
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
        "s" | "sec" | "secs" | "second" | "seconds" => 1.0,
        "ms" | "msec" | "msecs" | "milli" | "millis" | "millisec" | "millisecond" | "milliseconds" => 1e-3,
        "us" | "µs" | "μs" | "usec" | "usecs" | "micros" | "microsecond" | "microseconds" => 1e-6,
        "ns" | "nsec" | "nsecs" | "nanos" | "nanosecond" | "nanoseconds" => 1e-9,
        "min" | "mins" | "minute" | "minutes" => 60.0,
        "h" | "hr" | "hrs" | "hour" | "hours" => 3600.0,
        "days" => 86_400.0,
        _ => return None,
    })
}

/// Whether a unit of time is one whose length only the game knows.
pub fn counts_frames(unit: &str) -> bool {
    matches!(unit, "tick" | "ticks" | "frame" | "frames")
}

/// A header's letters and digits, and its unit: `Pos X (cm)`, `pos_x_cm` and `me.pos.x/cm` are all `posx` in `cm`.
fn parts(header: &str) -> (String, String) {
    let plain = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let is_unit = |unit: &str| metres_in(&plain(unit)).or(seconds_in(&plain(unit))).is_some();
    let suffixed =
        header.rsplit_once(['_', ' ']).filter(|(name, unit)| is_unit(unit) && !plain(name).is_empty());
    let (name, unit) = header.split_once(['(', '[', '/']).or(suffixed).unwrap_or((header, ""));
    let start = name.rmatch_indices('.').nth(1).map_or(0, |(dot, _)| dot);
    let key = plain(&name[start..]);
    // As in `timeMs` and `time_ticks`.
    let joined = words(Time).split_whitespace().filter(|word| word.len() > 3).find_map(|word| {
        let unit = key.strip_prefix(word).filter(|&unit| is_unit(unit) || counts_frames(unit))?;
        rank(Time, &key).is_none().then(|| (word.into(), unit.into()))
    });
    joined.unwrap_or_else(|| (key, plain(unit)))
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
    found: [Option<(usize, usize, bool)>; ROLES.len()],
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

    /// Whether a column of this name would give the time or the frame.
    pub fn is_clock(&self, name: &str) -> bool {
        let own = Self::new([name], &self.choices);
        own.place(Time).or(own.place(Frame)).is_some()
    }

    /// Whether the round was recognised from the name `run`, which may also say that a player is running.
    pub fn round_may_be_gait(&self) -> bool {
        !self.choices.contains_key(&Round) && parts(self.name(Round)).0 == "run"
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

    /// Each by its name, or by its number if the name does not single it out.
    pub fn chosen(&self) -> TrailColumns {
        let called = |place: usize| {
            let name = &self.names[place];
            let is_unique = !name.is_empty() && self.names.iter().filter(|&own| own == name).count() == 1;
            if is_unique { name.clone() } else { (place + 1).to_string() }
        };
        ROLES.into_iter().filter_map(|role| Some((role, called(self.place(role)?)))).collect()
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
