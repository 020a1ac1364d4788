//! Sorts the rows of any trail file into walkers and events.

use std::collections::HashMap;
use std::fmt::Display;

use super::columns::{Layout, ROLES, counts_frames, metres_in, seconds_in};
use super::times;
use crate::InputError;
use crate::error::refuse;
use crate::import::cells::Numbers;
use crate::import::excerpt;
use crate::scene::TrailColumn::{self, Event, Frame, Id, Match, Round, Team, Time, X, Y, Z};
use crate::scene::{Alignment, Log, LoggedEvent, LoggedWalker, MOST_TRAIL_POINTS, Recording, TrailReport};

const MOST_WALKERS: usize = 200_000;
const MOST_NAMES: usize = 256;
const LISTED_ROWS: usize = 100;
const GUESSED_RATE: f64 = 30.0;
/// In an event column, these mark a plain position.
const NO_EVENT: [&str; 27] = [
    "move",
    "moved",
    "moving",
    "position",
    "pos",
    "sample",
    "tick",
    "update",
    "none",
    "null",
    "na",
    "-",
    "walk",
    "walking",
    "run",
    "running",
    "sprint",
    "sprinting",
    "idle",
    "stand",
    "standing",
    "crouching",
    "sneak",
    "sneaking",
    "swimming",
    "crawling",
    "waiting",
];
/// Nobody is on a team for only so many rows.
const BRIEF_STINT: usize = 3;

#[derive(Clone, Copy, Debug)]
pub enum Cell<'a> {
    Text(&'a str),
    Number(f64),
}

impl<'a> Cell<'a> {
    fn text(self) -> &'a str {
        if let Self::Text(text) = self { text } else { "" }
    }
}

/// By role.
pub type Cells<'a> = [Cell<'a>; ROLES.len()];

type Gaits = HashMap<[String; 3], Vec<(f64, bool)>>;

pub struct Collector {
    pub layout: Layout,
    /// Frames a second, if the file says.
    pub rate: Option<f64>,
    numbers: Numbers,
    log: Log,
    report: TrailReport,
    /// The latest walker of each id, match and round.
    walkers: HashMap<String, usize>,
    /// The walkers that those have taken over from, by the same key and their team.
    former: HashMap<(String, usize), usize>,
    /// Teams number their players alike.
    shared_ids: bool,
    /// For each event, its place among its walker's points.
    event_places: Vec<usize>,
    /// Each player's times and values in a column named `run`, for as long as those are all yes or no.
    gaits: Option<Gaits>,
    calendar: times::Calendar,
    key: String,
    last: usize,
    /// Some time was written as a date or a clock's reading, and so is in seconds.
    clocked: bool,
    /// How often a walker's team has changed.
    turncoats: usize,
}

impl Collector {
    pub fn new(layout: Layout, numbers: Numbers) -> Self {
        let log = Log { teams: vec![String::new()], ..Log::default() };
        let (report, walkers, former, event_places, calendar, key) = Default::default();
        let gaits = layout.round_may_be_gait().then(HashMap::new);
        Self {
            layout,
            rate: None,
            numbers,
            log,
            report,
            walkers,
            former,
            shared_ids: false,
            event_places,
            gaits,
            calendar,
            key,
            last: 0,
            clocked: false,
            turncoats: 0,
        }
    }

    /// The point in a row, or why it cannot be read.
    pub fn point(&mut self, cells: &Cells) -> Result<[f64; 4], InputError> {
        let mut point = [0.0; 4];
        for (role, i) in [(X, 0), (Y, 1), (Z, 2), (Time, 3), (Frame, 3)] {
            if self.layout.place(role).is_some() {
                let value = self.number(role, cells[role as usize]);
                point[i] =
                    value.map_err(|error| error.within(format_args!("column {}", self.layout.name(role))))?;
            }
        }
        let [id, event] = [Id, Event].map(|role| cells[role as usize].text());
        if id.is_empty() && event.is_empty() && self.layout.place(Id).is_some() {
            refuse!("column {}: the id is missing", self.layout.name(Id));
        }
        Ok(point)
    }

    fn number(&mut self, role: TrailColumn, cell: Cell) -> Result<f64, InputError> {
        let value = match cell {
            Cell::Number(value) => value,
            Cell::Text(text) if role == Time && text.contains(':') => {
                self.clocked = true;
                let Some(seconds) = times::seconds(text) else {
                    refuse!(
                        "{} is no time that is read. Use seconds, 12:34:56 or 2025-12-31 12:34:56",
                        excerpt(text)
                    )
                };
                let is_time_of_day = text.matches(':').count() == 2 && !text.contains(['T', ' ']);
                if is_time_of_day { self.calendar.dated(seconds) } else { seconds }
            }
            Cell::Text(text) => self.numbers.read(text)?,
        };
        if value.abs() > if role == Time { 1e19 } else { 1e12 } {
            refuse!("{value:e} is too large");
        }
        Ok(value)
    }

    pub fn reject(&mut self, place: impl Display, error: InputError) {
        self.report.unread += 1;
        if self.report.bad_rows.len() < LISTED_ROWS {
            self.report.bad_rows.push(format!("{place}, {error}"));
        }
    }

    /// Fails only past a limit.
    pub fn add(&mut self, cells: &Cells, point: [f64; 4]) -> Result<(), InputError> {
        let [id, game, round, team, event] =
            [Id, Match, Round, Team, Event].map(|role| cells[role as usize].text());
        self.report.rows += 1;
        if self.report.rows > MOST_TRAIL_POINTS {
            refuse!("it has over {MOST_TRAIL_POINTS} points, which is the limit");
        }
        if let Some(gaits) = &mut self.gaits {
            let is = |words: [&str; 3]| words.iter().any(|word| word.eq_ignore_ascii_case(round));
            let runs = is(["1", "true", "yes"]);
            gaits.entry([id, game, team].map(Into::into)).or_default().push((point[3], runs));
            self.gaits.take_if(|_| !(runs || round.is_empty() || is(["0", "false", "no"])));
        }
        let team = index_of(&mut self.log.teams, team, self.layout.name(Team))?;
        let is_event = !event.is_empty() && !NO_EVENT.iter().any(|word| word.eq_ignore_ascii_case(event));
        let walks = !(is_event && id.is_empty());
        let walker = walks.then(|| self.walker([id, game, round], team, point[3])).transpose()?;
        walker.inspect(|&walker| self.log.walkers[walker].points.push(point));
        if is_event {
            let kind = index_of(&mut self.log.kinds, event, self.layout.name(Event))?;
            self.log.events.push(LoggedEvent { kind, team, walker, point });
            self.event_places.push(walker.map_or(0, |walker| self.log.walkers[walker].points.len() - 1));
        }
        Ok(())
    }

    /// A player who changes sides becomes another walker. An id that two teams have at once is two players.
    fn walker(&mut self, key: [&str; 3], team: usize, time: f64) -> Result<usize, InputError> {
        let [id, game, round] = key;
        let rest = key.iter().try_fold(&*self.key, |rest, part| rest.strip_prefix(part)?.strip_prefix('\n'));
        if rest != Some("") {
            self.key.clear();
            self.key.extend([id, "\n", game, "\n", round, "\n"]);
            self.last = self.walkers.get(&self.key).copied().unwrap_or(usize::MAX);
        }
        let mut resumed = None;
        if let Some(known) = self.log.walkers.get_mut(self.last) {
            if team == 0 || known.team == 0 || known.team == team {
                known.team = known.team.max(team);
                return Ok(self.last);
            }
            self.former.insert((self.key.clone(), known.team), self.last);
            let former = self.former.get(&(self.key.clone(), team)).copied();
            self.shared_ids |= known.points.last().is_some_and(|last| time <= last[3])
                || former.is_some() && known.points.len() <= BRIEF_STINT;
            resumed = former.filter(|_| self.shared_ids);
            self.turncoats += 1;
        }
        self.last = resumed.unwrap_or(self.log.walkers.len());
        if self.last == MOST_WALKERS {
            let column = excerpt(self.layout.name(Id));
            refuse!("it has over {MOST_WALKERS} walkers, which is the limit. Is {column} their id?");
        } else if resumed.is_none() {
            let mut name = String::from(if id.is_empty() { "walker" } else { id });
            for (word, value) in [(", match ", game), (", round ", round)] {
                name.extend([word, value].into_iter().filter(|_| !value.is_empty()));
            }
            self.log.walkers.push(LoggedWalker { name, team, points: Vec::new() });
        }
        self.walkers.insert(self.key.clone(), self.last);
        Ok(self.last)
    }

    /// Whether the column `run` says who is running. Rounds would overlap in time, or would not come back.
    pub fn round_is_gait(&mut self) -> bool {
        let Some(gaits) = self.gaits.take() else { return false };
        let timed = self.layout.place(Time).or(self.layout.place(Frame)).is_some();
        let (mut rows, mut changes, mut ties, mut returns) = (0, 0, 0, false);
        for mut own in gaits.into_values() {
            own.sort_by(|a, b| a.0.total_cmp(&b.0));
            let changed = own.windows(2).filter(|pair| pair[0].1 != pair[1].1);
            ties += changed.clone().filter(|pair| pair[0].0 == pair[1].0).count();
            let count = changed.count();
            (rows, changes, returns) = (rows + own.len(), changes + count, returns || count > 1);
        }
        if timed { 2 * ties <= changes && 3 * changes < 2 * rows } else { returns }
    }

    /// Whether rows come at a steady rate, as positions do and events do not.
    fn is_steady(&self) -> bool {
        let steps = self.log.walkers.iter().flat_map(|walker| walker.points.windows(3));
        let (mut all, mut steady) = (0, 0);
        for [first, second] in steps.map(|own| [own[1][3] - own[0][3], own[2][3] - own[1][3]]) {
            all += 1;
            steady += usize::from((first - second).abs() < 0.2 * first);
        }
        all >= 8 && 2 * steady > all
    }

    pub fn finish(mut self, name: &str) -> Result<Recording, InputError> {
        self.layout.check()?;
        match self.report.bad_rows.first() {
            _ if self.report.rows > 0 => {}
            Some(first) => refuse!("none of its {} rows can be read: {first}", self.report.unread),
            None => refuse!("it has no rows under its header"),
        }
        // A list of deaths is not where anyone walked.
        if self.log.events.len() == self.report.rows && !self.is_steady() {
            self.log.walkers.clear();
            self.log.events.iter_mut().for_each(|event| event.walker = None);
            self.report.notes.push("every row is an event, so there are no trails".into());
        }
        if self.shared_ids {
            for walker in self.log.walkers.iter_mut().filter(|walker| walker.team > 0) {
                walker.name.extend([", team ", &self.log.teams[walker.team]]);
            }
        } else if self.turncoats > 0 && !self.log.walkers.is_empty() {
            let note =
                format!("a walker changes team {} time(s), and each begins a new walker", self.turncoats);
            self.report.notes.push(note);
        }
        let (tick, tick_is_guess) = self.tick().unzip();
        if tick.is_some() {
            self.put_in_order()?;
        }
        let walkers = &self.log.walkers;
        if walkers.len() > 1 && walkers.iter().all(|walker| walker.points.len() == 1) {
            let column = excerpt(self.layout.name(Id));
            self.report.notes.push(format!("every walker has one point. Is {column} their id?"));
        }
        self.log.has_z = self.layout.place(Z).is_some();
        Ok(Recording {
            name: name.into(),
            simulated: false,
            alignment: Alignment::default(),
            tick,
            tick_is_guess: tick_is_guess == Some(true),
            metres_per_unit: metres_in(self.layout.unit(X)),
            data: self.log.pack(),
            report: TrailReport { chosen: self.layout.chosen(), columns: self.layout.names, ..self.report },
        })
    }

    /// The seconds in a unit of time, and whether that is a guess.
    fn tick(&mut self) -> Option<(f64, bool)> {
        let (unit, earliest) =
            (if self.clocked { "s" } else { self.layout.unit(Time) }, self.log.extremes()[0][3]);
        if counts_frames(unit) && earliest > 1e17 {
            self.report.notes.push("times are read as .NET ticks of 100 ns".into());
            return Some((1e-7, false));
        } else if self.layout.place(Frame).is_some() || counts_frames(unit) {
            return Some((self.rate.unwrap_or(GUESSED_RATE).recip(), self.rate.is_none()));
        }
        self.layout.place(Time)?;
        let given = seconds_in(unit);
        // As seconds since 1970, such times would lie thousands of years ahead.
        let epochs = [(1e17, 1e-9, "nano"), (1e14, 1e-6, "micro"), (1e11, 1e-3, "milli")];
        let epoch = epochs.into_iter().find(|epoch| given.is_none() && earliest > epoch.0);
        epoch.inspect(|(.., unit)| {
            self.report.notes.push(format!("times are read as {unit}seconds since 1970"))
        });
        Some(match given.or(epoch.map(|epoch| epoch.1)) {
            Some(tick) => (tick, false),
            None if matches!(unit, "" | "unix" | "epoch" | "utc") => (1.0, false),
            None => (self.rate.unwrap_or(1.0).recip(), self.rate.is_none()),
        })
    }

    /// Rows may come in any order. But a clock that runs on, and only now and then falls far back, has restarted.
    fn put_in_order(&mut self) -> Result<(), InputError> {
        let (mut later, mut ties, mut steps) = (Vec::new(), 0, 0);
        // For each walker, where its later pieces start and which walkers those become.
        let (count, mut pieces) = (self.log.walkers.len(), Vec::new());
        for walker in &mut self.log.walkers {
            let points = &mut walker.points;
            let falls: Vec<usize> = (1..points.len()).filter(|&i| points[i][3] < points[i - 1][3]).collect();
            let (mut restarts, rare) = (vec![0], 5 * falls.len() < points.len());
            for fall in falls.into_iter().filter(|_| rare) {
                let first = restarts[restarts.len() - 1];
                let (began, reached) = (points[first][3], points[fall - 1][3]);
                let is_early = |point: &[f64; 4]| point[3] < (began + reached) / 2.0;
                // One late row is no restart, and nor is an earlier stretch that comes later in the file.
                let goes_on = points.get(fall + 1).is_some_and(|next| next[3] < reached);
                let mut run = points[fall..].chunk_by(|a, b| a[3] <= b[3]);
                let overlaps = run.next().is_some_and(|run| run[run.len() - 1][3] > began);
                restarts.extend(
                    (fall >= first + 4 && is_early(&points[fall]) && goes_on && overlaps).then_some(fall),
                );
            }
            let first = later.len();
            pieces.push(restarts[1..].iter().copied().zip(count + first..).collect::<Vec<_>>());
            for &start in restarts[1..].iter().rev() {
                later.push(LoggedWalker {
                    name: walker.name.clone(),
                    team: walker.team,
                    points: points.split_off(start),
                });
            }
            later[first..].reverse();
        }
        for (event, &place) in self.log.events.iter_mut().zip(&self.event_places) {
            let piece = event.walker.and_then(|walker| pieces[walker].iter().rfind(|piece| piece.0 <= place));
            event.walker = piece.map(|piece| piece.1).or(event.walker);
        }
        if !later.is_empty() {
            let note = format!(
                "a walker's clock starts again {} time(s), and each begins a new walker",
                later.len()
            );
            self.report.notes.push(note);
        }
        self.log.walkers.extend(later);
        for LoggedWalker { points, .. } in &mut self.log.walkers {
            points.sort_by(|a, b| a[3].total_cmp(&b[3]));
            ties += points.windows(2).filter(|pair| pair[0][3] == pair[1][3] && pair[0] != pair[1]).count();
            steps += points.len() - 1;
        }
        if 3 * ties > steps {
            if self.layout.place(Id).is_none() {
                refuse!("many rows share a time, and no column was recognised as the walker's id. Choose it");
            }
            let note = format!(
                "in {ties} rows a walker is in two places at once. Is the time rounded, or an id shared?"
            );
            self.report.notes.push(note);
        }
        Ok(())
    }
}

/// Adds a name that is new. Letter case makes no difference.
fn index_of(names: &mut Vec<String>, name: &str, column: &str) -> Result<usize, InputError> {
    if let Some(index) = names.iter().position(|known| known.eq_ignore_ascii_case(name)) {
        return Ok(index);
    } else if names.len() > MOST_NAMES {
        refuse!(
            "the column {} has over {MOST_NAMES} different values. Choose another, or none",
            excerpt(column)
        );
    }
    names.push(name.into());
    Ok(names.len() - 1)
}
