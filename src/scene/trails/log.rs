//! A recording's points, and how they are packed: decimal digits, as differences, as varints, in base64.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::MOST_TRAIL_POINTS;
use crate::InputError;

/// Each point is x, y, z and a time, in the file's own units.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Log {
    pub has_z: bool,
    pub teams: Vec<String>,
    pub kinds: Vec<String>,
    pub walkers: Vec<LoggedWalker>,
    pub events: Vec<LoggedEvent>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LoggedWalker {
    pub name: String,
    pub team: usize,
    /// In order of time.
    pub points: Vec<[f64; 4]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LoggedEvent {
    pub kind: usize,
    pub team: usize,
    /// Whose it is, if it lies on a trail.
    pub walker: Option<usize>,
    pub point: [f64; 4],
}

const FORM: u8 = 1;
const MOST_DECIMALS: usize = 22;

impl Log {
    pub fn points(&self) -> impl Iterator<Item = &[f64; 4]> {
        let walked = self.walkers.iter().flat_map(|walker| &walker.points);
        walked.chain(self.events.iter().map(|event| &event.point))
    }

    /// The least and the greatest value in each column.
    pub fn extremes(&self) -> [[f64; 4]; 2] {
        let (mut low, mut high) = ([f64::INFINITY; 4], [f64::NEG_INFINITY; 4]);
        // `min` and `max` are library calls in wasm.
        self.points().for_each(|point| {
            for i in 0..4 {
                low[i] = if point[i] < low[i] { point[i] } else { low[i] };
                high[i] = if point[i] > high[i] { point[i] } else { high[i] };
            }
        });
        [low, high]
    }

    /// Whether each walker and event of another log is here too, but for rounding, with any others after them.
    pub fn begins_with(&self, start: &Self) -> bool {
        let [low, high] = self.extremes();
        let extent = (0..3).map(|i| high[i] - low[i]).fold(0.0, f64::max);
        let slack = [extent, extent, extent, high[3] - low[3]].map(|extent| 1e-8 * extent);
        let same = |a: &[f64; 4], b: &[f64; 4]| (0..4).all(|i| (a[i] - b[i]).abs() <= slack[i]);
        let goes_on = |(new, old): (&LoggedWalker, &LoggedWalker)| {
            new.name == old.name
                && new.points.len() >= old.points.len()
                && new.points.iter().zip(&old.points).all(|(a, b)| same(a, b))
        };
        self.walkers.len() >= start.walkers.len()
            && self.events.len() >= start.events.len()
            && self.walkers.iter().zip(&start.walkers).all(goes_on)
            && self.events.iter().zip(&start.events).all(|(a, b)| same(&a.point, &b.point))
    }

    /// Wasm grows its memory a little for each walker, and each time is slow. This grows it once.
    pub fn make_room(bytes: usize) {
        let mut room = Vec::<u8>::new();
        _ = room.try_reserve_exact(if cfg!(target_arch = "wasm32") { bytes.min(200 << 20) } else { 0 });
        std::hint::black_box(room);
    }

    /// For each column, the fewest decimals that lose nothing, but none finer than a billionth of its extent.
    fn decimals(&self) -> [usize; 4] {
        let [low, high] = self.extremes();
        let extent = (0..3).map(|i| high[i] - low[i]).fold(0.0, f64::max);
        let most: [usize; 4] = std::array::from_fn(|i| {
            let (extent, size) = (if i < 3 { extent } else { high[i] - low[i] }, high[i].max(-low[i]));
            let is_fine = |&d: &usize| extent * power(d) >= 1e9 || size * power(d + 1) >= 1e15;
            (0..MOST_DECIMALS).find(is_fine).unwrap_or(MOST_DECIMALS)
        });
        let (mut decimals, mut powers) = ([0; 4], [1.0; 4]);
        for point in self.points() {
            for i in 0..4 {
                while decimals[i] < most[i] && whole(point[i] * powers[i]) as f64 / powers[i] != point[i] {
                    decimals[i] += 1;
                    powers[i] *= 10.0;
                }
            }
        }
        decimals
    }

    pub fn pack(&self) -> String {
        let decimals = self.decimals();
        let mut out =
            Packer { bytes: vec![FORM, self.has_z.into()], powers: decimals.map(power), last: [0; 4] };
        decimals.into_iter().for_each(|count| out.count(count));
        for names in [&self.teams, &self.kinds] {
            out.count(names.len());
            names.iter().for_each(|name| out.text(name));
        }
        out.count(self.walkers.len());
        for walker in &self.walkers {
            out.text(&walker.name);
            out.count(walker.team);
            out.count(walker.points.len());
            walker.points.iter().for_each(|point| out.point(point));
        }
        out.count(self.events.len());
        for event in &self.events {
            [event.kind, event.team, event.walker.map_or(0, |i| i + 1)]
                .into_iter()
                .for_each(|n| out.count(n));
            out.point(&event.point);
        }
        BASE64_STANDARD.encode(out.bytes)
    }

    pub fn unpack(text: &str) -> Result<Self, InputError> {
        let bytes = BASE64_STANDARD.decode(text).ok();
        Self::make_room(text.len().saturating_mul(7));
        let log = bytes.and_then(|bytes| Unpacker { bytes: &bytes, powers: [1.0; 4], last: [0; 4] }.log());
        log.ok_or_else(|| InputError::new("its packed points are damaged. Add the trail file again"))
    }
}

fn power(decimals: usize) -> f64 {
    (0..decimals).fold(1.0, |power, _| 10.0 * power)
}

fn whole(value: f64) -> i64 {
    (value + 0.5f64.copysign(value)) as i64
}

struct Packer {
    bytes: Vec<u8>,
    powers: [f64; 4],
    last: [i64; 4],
}

impl Packer {
    fn varint(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.bytes.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.bytes.push(value as u8);
    }

    fn count(&mut self, count: usize) {
        self.varint(count as u64);
    }

    fn text(&mut self, text: &str) {
        self.count(text.len());
        self.bytes.extend(text.as_bytes());
    }

    fn point(&mut self, point: &[f64; 4]) {
        for (i, value) in point.iter().enumerate() {
            let digits = whole(value * self.powers[i]);
            let step = digits.wrapping_sub(std::mem::replace(&mut self.last[i], digits));
            self.varint((step << 1 ^ step >> 63) as u64);
        }
    }
}

struct Unpacker<'a> {
    bytes: &'a [u8],
    powers: [f64; 4],
    last: [i64; 4],
}

impl Unpacker<'_> {
    #[inline]
    fn varint(&mut self) -> Option<u64> {
        let mut value = 0;
        for shift in (0..64).step_by(7) {
            let byte = *self.bytes.split_off_first()?;
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(value);
            }
        }
        None
    }

    fn below(&mut self, limit: usize) -> Option<usize> {
        self.varint().filter(|&count| count < limit as u64).map(|count| count as usize)
    }

    /// Every item takes a byte or more, so a damaged count allocates little.
    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let count = self.below(self.bytes.len().min(MOST_TRAIL_POINTS + 1))?;
        let mut items = Vec::with_capacity(count);
        for _ in 0..count {
            items.push(item(self)?);
        }
        Some(items)
    }

    fn text(&mut self) -> Option<String> {
        String::from_utf8(self.list(|own| own.bytes.split_off_first().copied())?).ok()
    }

    fn point(&mut self) -> Option<[f64; 4]> {
        for i in 0..4 {
            let step = self.varint()?;
            self.last[i] = self.last[i].wrapping_add((step >> 1) as i64 ^ -((step & 1) as i64));
        }
        Some(std::array::from_fn(|i| self.last[i] as f64 / self.powers[i]))
    }

    fn log(mut self) -> Option<Log> {
        self.varint().filter(|&form| form == u64::from(FORM))?;
        let has_z = self.below(2)? == 1;
        for i in 0..4 {
            self.powers[i] = power(self.below(MOST_DECIMALS + 1)?);
        }
        let (teams, kinds) = (self.list(Self::text)?, self.list(Self::text)?);
        let walkers = self.list(|own| {
            let (name, team, points) = (own.text()?, own.below(teams.len())?, own.list(Self::point)?);
            let usable = !points.is_empty() && points.is_sorted_by_key(|point| point[3]);
            usable.then_some(LoggedWalker { name, team, points })
        })?;
        let events = self.list(|own| {
            let (kind, team) = (own.below(kinds.len())?, own.below(teams.len())?);
            let walker = own.below(walkers.len() + 1)?.checked_sub(1);
            Some(LoggedEvent { kind, team, walker, point: own.point()? })
        })?;
        self.bytes.is_empty().then_some(Log { has_z, teams, kinds, walkers, events })
    }
}
