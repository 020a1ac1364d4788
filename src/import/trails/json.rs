//! Trails in JSON Lines, in a JSON list of objects, and in GeoJSON.
//!
//! Nested keys become columns such as `pos.x`, and so do the items of a short list.

use std::collections::HashMap;
use std::fmt::{self, Write};

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::collector::{Cell, Cells, Collector};
use super::columns::{Layout, ROLES};
use super::table::start_of;
use crate::InputError;
use crate::error::refuse;
use crate::import::cells::Numbers;
use crate::scene::TrailColumn::{Frame, Id, Time, X, Y, Z};
use crate::scene::TrailColumns;

/// Columns are recognised from this many records. A key that comes later can only fill a role that is free.
const SAMPLED: usize = 50;
const AXES: [&str; 3] = ["x", "y", "z"];

pub fn is_geojson(text: &str) -> bool {
    ["\"FeatureCollection\"", "\"Feature\"", "\"LineString\"", "\"MultiLineString\""]
        .iter()
        .any(|word| start_of(text).contains(word))
}

fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_data = |line: &str| !line.is_empty() && !line.starts_with(['#', '`']) && !line.starts_with("//");
    (1..).zip(text.lines().map(str::trim)).filter(move |(_, line)| is_data(line))
}

/// Whether it is JSON Lines: its first line is a whole object, or is cut short and has one after it.
fn has_lines(text: &str) -> bool {
    let is_record =
        |line: &str| line.starts_with('{') && line.ends_with('}') && !line.contains("\"features\"");
    let mut lines = lines(text).map(|(_, line)| line);
    let (first, second) = (lines.next().unwrap_or_default(), lines.next().unwrap_or_default());
    is_record(first.trim_end_matches(','))
        || is_record(second) && !first.ends_with(['{', '[', ',', ':']) && !first.starts_with('[')
}

/// Whether it could be trails and not a level. Walls may be GeoJSON lines too, but their points have no times.
pub fn is_candidate(text: &str) -> bool {
    match is_geojson(text) {
        true => !text.contains("Polygon\"") && scout(text, &TrailColumns::new()).timed_lines != Some(false),
        false => text.trim_start().starts_with('[') || lines(text).nth(1).is_some() && has_lines(text),
    }
}

fn scout(text: &str, chosen: &TrailColumns) -> Reader {
    let mut reader = Reader::new(Layout::new([""; 0], chosen), true);
    reader.awaits_line = is_geojson(text) && text.contains("LineString\"");
    _ = reader.all(text);
    reader
}

pub fn layout(text: &str, chosen: &TrailColumns) -> Option<Layout> {
    Some(scout(text, chosen).collector.layout).filter(|layout| !layout.names.is_empty())
}

pub fn read(text: &str, chosen: &TrailColumns) -> Result<Collector, InputError> {
    let mut reader = Reader::new(layout(text, chosen).unwrap_or_else(|| Layout::new([""; 0], chosen)), false);
    reader.all(text)?;
    if reader.collector.layout.names.is_empty() {
        refuse!("it holds no JSON object with a position");
    }
    Ok(reader.collector)
}

struct Reader {
    collector: Collector,
    /// Whether it only learns the columns, from the first few records.
    scouting: bool,
    records: usize,
    /// Scouting goes on until it has met a line.
    awaits_line: bool,
    /// Whether any line so far has a time for each of its points. `None` before the first line.
    timed_lines: Option<bool>,
    /// How many separate lines have had each name.
    line_names: HashMap<String, usize>,
    path: String,
    /// Keys mostly come in the same order, so this one is tried first.
    next: usize,
    places: [Option<usize>; ROLES.len()],
    slots: [(Option<f64>, String); ROLES.len()],
}

impl Reader {
    fn new(layout: Layout, scouting: bool) -> Self {
        let places = ROLES.map(|role| layout.place(role));
        let (collector, slots) = (Collector::new(layout, Numbers::for_cells(["0.5"])), Default::default());
        Self {
            collector,
            scouting,
            records: 0,
            awaits_line: false,
            timed_lines: None,
            line_names: HashMap::new(),
            path: String::new(),
            next: 0,
            places,
            slots,
        }
    }

    fn all(&mut self, text: &str) -> Result<(), InputError> {
        if !has_lines(text) {
            return self.document(text);
        }
        let features = is_geojson(text);
        lines(text).try_for_each(|(number, line)| {
            let (place, line) = (format_args!("line {number}"), line.trim_end_matches(','));
            let read = if features {
                serde_json::from_str(line).map(|feature| self.item(&feature, place))
            } else {
                self.clear();
                let mut parser = serde_json::Deserializer::from_str(line);
                Flatten(self).deserialize(&mut parser).and_then(|()| parser.end()).map(|()| self.row(place))
            };
            read.unwrap_or_else(|error| {
                let problem = format!("it is not valid JSON at column {}", error.column());
                self.collector.reject(place, InputError::new(problem));
                Ok(())
            })
        })
    }

    fn document(&mut self, text: &str) -> Result<(), InputError> {
        let mut failure = None;
        let mut parser = serde_json::Deserializer::from_str(text);
        // A level in JSON is not worth a tree, when it is only being told from trails.
        let whole = !self.scouting || is_geojson(text);
        let read = Items { reader: self, failure: &mut failure, whole }.deserialize(&mut parser);
        let invalid =
            read.and_then(|()| parser.end()).err().map(|error| format!("it is not valid JSON: {error}"));
        failure.or(invalid.map(InputError::new)).map_or(Ok(()), Err)
    }

    fn clear(&mut self) {
        self.path.clear();
        for (number, text) in &mut self.slots {
            *number = None;
            text.clear();
        }
    }

    /// Keeps the value of the key at `path`, if some role wants it.
    fn put(&mut self, number: Option<f64>, text: impl fmt::Display) {
        let layout = &mut self.collector.layout;
        let expected =
            layout.names.get(self.next).is_some_and(|name| *name == self.path).then_some(self.next);
        let known = expected.or_else(|| layout.names.iter().position(|name| *name == self.path));
        let Some(place) = known.or_else(|| {
            let place = layout.push(&self.path);
            for role in ROLES {
                let own = &mut self.places[role as usize];
                *own = own.filter(|_| !self.scouting).or(layout.place(role));
            }
            place
        }) else {
            return;
        };
        self.next = (place + 1) % layout.names.len();
        for role in ROLES.into_iter().filter(|&role| self.places[role as usize] == Some(place)) {
            let slot = &mut self.slots[role as usize];
            slot.0 = number.filter(|_| matches!(role, X | Y | Z | Time | Frame));
            slot.1.clear();
            if slot.0.is_none() {
                _ = write!(slot.1, "{text}");
            }
        }
    }

    fn put_at(&mut self, path: &str, value: &Value) {
        path.clone_into(&mut self.path);
        _ = Flatten(self).deserialize(value);
    }

    fn row(&mut self, place: impl fmt::Display) -> Result<(), InputError> {
        self.records += 1;
        if self.scouting {
            return if self.records < SAMPLED || self.awaits_line {
                Ok(())
            } else {
                Err(InputError::new("enough"))
            };
        }
        let cells: Cells =
            self.slots.each_ref().map(|(number, text)| number.map_or(Cell::Text(text.trim()), Cell::Number));
        match self.collector.point(&cells) {
            Ok(point) => self.collector.add(&cells, point)?,
            Err(error) => self.collector.reject(place, error),
        }
        Ok(())
    }

    /// An object of a list, or a GeoJSON feature or geometry. A property that is a list has an item for each point.
    fn item(&mut self, item: &Value, place: impl fmt::Display) -> Result<(), InputError> {
        self.clear();
        let geometry = item.get("geometry").unwrap_or(item);
        let (Some(kind), Some(coordinates)) = (geometry["type"].as_str(), geometry["coordinates"].as_array())
        else {
            self.put_at("", item);
            return self.row(place);
        };
        let lines = match kind {
            "Point" => vec![std::slice::from_ref(&geometry["coordinates"])],
            "LineString" | "MultiPoint" => vec![coordinates.as_slice()],
            "MultiLineString" => {
                coordinates.iter().filter_map(|line| Some(line.as_array()?.as_slice())).collect()
            }
            _ => {
                self.collector.reject(place, InputError::new("it is neither a point nor a line"));
                return Ok(());
            }
        };
        let properties = item["properties"].as_object().into_iter().flatten();
        let nested = item["properties"]["coordinateProperties"].as_object().into_iter().flatten();
        let properties =
            properties.filter(|(key, _)| !AXES.contains(&key.as_str()) && *key != "coordinateProperties");
        let (lists, mut single): (Vec<_>, Vec<_>) =
            properties.chain(nested).partition(|(_, value)| value.is_array());
        if kind.ends_with("LineString") {
            let (layout, points) = (&self.collector.layout, || lines.iter().copied().flatten());
            // One time for a whole line says when it was made, and not how it was walked.
            single.retain(|(key, _)| !layout.is_clock(key));
            let length = |list: &Value| -> usize {
                list.as_array().into_iter().flatten().map(|own| own.as_array().map_or(1, Vec::len)).sum()
            };
            let timed = points().all(|point| point.get(3).is_some())
                || lists.iter().any(|(key, list)| layout.is_clock(key) && length(list) >= points().count());
            (self.awaits_line, self.timed_lines) = (false, self.timed_lines.max(Some(timed)));
        }
        if let Some(id) = item.get("id").filter(|_| kind != "Point") {
            self.put_at("id", id);
        }
        single.into_iter().for_each(|(key, value)| self.put_at(key, value));
        let (id, mut passed) = (self.slots[Id as usize].1.clone(), 0);
        for (part, line) in lines.iter().enumerate() {
            // Lines are not joined to one another unless times say how.
            let timed = [Time, Frame].iter().any(|&role| self.places[role as usize].is_some());
            if kind != "Point" && (id.is_empty() || !timed) {
                let name = if id.is_empty() { place.to_string() } else { id.clone() };
                let uses = *self.line_names.entry(name.clone()).and_modify(|uses| *uses += 1).or_insert(1);
                self.slots[Id as usize].1 = if uses > 1 { format!("{name}, part {uses}") } else { name };
            }
            for (index, point) in line.iter().enumerate() {
                for (axis, role) in [X, Y, Z].into_iter().enumerate() {
                    self.slots[role as usize] = Default::default();
                    self.put_at(AXES[axis], &point[axis]);
                }
                if let Some(time) = point.get(3) {
                    self.put_at("t", time);
                }
                for (key, list) in &lists {
                    let value = if list[0].is_array() { &list[part][index] } else { &list[passed + index] };
                    self.put_at(key, if value.is_null() { &BLANK } else { value });
                }
                self.row(format_args!("{place}, point {}", index + 1))?;
            }
            passed += line.len();
        }
        Ok(())
    }
}

static BLANK: Value = Value::String(String::new());

/// Hands each value of an object to the reader, under its whole path.
struct Flatten<'a>(&'a mut Reader);

impl<'de> DeserializeSeed<'de> for Flatten<'_> {
    type Value = ();
    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<(), D::Error> {
        source.deserialize_any(self)
    }
}

macro_rules! leaves {
    ($($method:ident($value:ident: $kind:ty) => $number:expr;)*) => {$(
        fn $method<E>(self, $value: $kind) -> Result<(), E> {
            self.0.put($number, $value);
            Ok(())
        }
    )*};
}

impl<'de> Visitor<'de> for Flatten<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value")
    }

    leaves! {
        visit_bool(value: bool) => None;
        visit_str(value: &str) => None;
        visit_i64(value: i64) => Some(value as f64);
        visit_u64(value: u64) => Some(value as f64);
        visit_f64(value: f64) => Some(value);
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let length = self.0.path.len();
        for axis in AXES {
            self.0.path.extend([".", axis]);
            let more = items.next_element_seed(Flatten(self.0))?.is_some();
            self.0.path.truncate(length);
            if !more {
                return Ok(());
            }
        }
        while items.next_element::<IgnoredAny>()?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        let length = self.0.path.len();
        while fields.next_key_seed(Key(&mut self.0.path))?.is_some() {
            fields.next_value_seed(Flatten(self.0))?;
            self.0.path.truncate(length);
        }
        Ok(())
    }
}

/// Adds a key to a path, with no allocation.
struct Key<'a>(&'a mut String);

impl<'de> DeserializeSeed<'de> for Key<'_> {
    type Value = ();
    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<(), D::Error> {
        source.deserialize_str(self)
    }
}

impl Visitor<'_> for Key<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E>(self, key: &str) -> Result<(), E> {
        self.0.extend([if self.0.is_empty() { "" } else { "." }, key]);
        Ok(())
    }
}

/// Reads a list, or a collection's features, an item at a time, so that no tree of the file is built.
struct Items<'a> {
    reader: &'a mut Reader,
    failure: &'a mut Option<InputError>,
    /// Whether an object that is no collection is itself an item.
    whole: bool,
}

impl Items<'_> {
    fn take<E: Error>(&mut self, item: &Value, number: usize) -> Result<(), E> {
        let noun = if item.get("geometry").is_some() { "feature" } else { "item" };
        *self.failure = self.reader.item(item, format_args!("{noun} {number}")).err();
        self.failure.as_ref().map_or(Ok(()), |error| Err(E::custom(error)))
    }
}

impl<'de> DeserializeSeed<'de> for Items<'_> {
    type Value = ();
    fn deserialize<D: Deserializer<'de>>(self, source: D) -> Result<(), D::Error> {
        source.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Items<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of objects, or GeoJSON")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        for number in 1.. {
            let Some(item) = items.next_element::<Value>()? else { break };
            self.take(&item, number)?;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut fields: A) -> Result<(), A::Error> {
        if !self.whole {
            return Err(A::Error::custom("no trails"));
        }
        let (mut rest, mut listed) = (serde_json::Map::new(), false);
        while let Some(key) = fields.next_key::<String>()? {
            if key == "features" {
                fields.next_value_seed(Items { reader: self.reader, failure: self.failure, whole: true })?;
                listed = true;
            } else {
                rest.insert(key, fields.next_value()?);
            }
        }
        if listed { Ok(()) } else { self.take(&rest.into(), 1) }
    }
}
