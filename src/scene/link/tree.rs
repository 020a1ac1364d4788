//! A JSON tree as bytes, and as a patch on another tree. It knows a scene only by its common words.

use serde_json::{Map, Value};

use super::numbers::{Run, read_count, write_count};

/// Written as their positions. Links in the wild depend on these: only ever add at the end.
const WORDS: &str = "name at rings points barrier place lens range fov heading side floor kind spawns drawn fill \
    solid stops-walking stops-sight closed-door open-door even-odd non-zero label group area patrol from to seconds \
    one_way min max format version settings markers level source view metres_per_unit scale_is_guess speed radius \
    y_down cameras start teams marks shapes walls links heights gap frame keep file choices layers floor_at \
    threshold invert alpha colour_at tolerance origin tool window time rate selected options tour flood edit \
    strategy mode band overlap pinned levelscope-scene \
    questions rules formulas ruler spacing recipe of other baseline \
    stealth guards entry goal circuit loop back-and-forth timed turn_rate offset sweep waypoints wait facing";
/// Far deeper than any scene, and far too shallow to overflow the stack.
const DEEPEST: usize = 32;
/// A packed point can be two bytes, so this is what bounds the memory that a link unpacks to.
const MOST_VALUES: usize = 1 << 20;

/// What the base has in the same place.
const SAME: u8 = 0;
const NULL: u8 = 1;
const FALSE: u8 = 2;
const TRUE: u8 = 3;
const NUMBER: u8 = 4;
const TEXT: u8 = 5;
const POINT: u8 = 6;
const POINTS: u8 = 7;
const LIST: u8 = 8;
const OBJECT: u8 = 9;
/// An object with the keys of the base's.
const SAME_KEYS: u8 = 10;

pub fn as_point(value: &Value) -> Option<[f64; 2]> {
    let [x, y] = &value.as_array()?[..] else { return None };
    Some([x.as_f64()?, y.as_f64()?])
}

/// Unlike `==`, it takes 1 for 1.0, and tells -0 from 0.
pub fn same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.as_f64().map(f64::to_bits) == b.as_f64().map(f64::to_bits),
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b)),
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| same(a, b)))
        }
        _ => a == b,
    }
}

/// The structure, the numbers' codes, their digits and the texts, one after the other.
#[derive(Default)]
struct Streams<T> {
    structure: T,
    codes: T,
    digits: T,
    texts: T,
    axes: [Run; 2],
}

pub fn pack(value: &Value, base: &Value) -> Vec<u8> {
    let mut streams = Streams::<Vec<u8>>::default();
    streams.value(value, base);
    let mut bytes = Vec::new();
    for stream in [streams.structure, streams.codes, streams.digits, streams.texts] {
        write_count(stream.len() as u64, &mut bytes);
        bytes.extend(stream);
    }
    bytes
}

/// Whether [`unpack`] would refuse it.
pub fn is_too_large(value: &Value) -> bool {
    fn count(value: &Value) -> usize {
        let items = value.as_array().filter(|_| as_point(value).is_none()).into_iter().flatten();
        1 + items.chain(value.as_object().into_iter().flat_map(Map::values)).map(count).sum::<usize>()
    }
    count(value) > MOST_VALUES
}

pub fn unpack(mut bytes: &[u8], base: &Value) -> Option<Value> {
    let mut next =
        || read_count(&mut bytes).and_then(|length| bytes.split_off(..usize::try_from(length).ok()?));
    let mut streams = Streams {
        structure: next()?,
        codes: next()?,
        digits: next()?,
        texts: next()?,
        axes: Default::default(),
    };
    streams.value(base, 0, &mut { MOST_VALUES })
}

impl Streams<Vec<u8>> {
    fn value(&mut self, value: &Value, base: &Value) {
        if same(value, base) {
            return self.structure.push(SAME);
        } else if let Some(point) = as_point(value) {
            self.structure.push(POINT);
            return self.point(point);
        }
        match value {
            Value::Null => self.structure.push(NULL),
            Value::Bool(on) => self.structure.push(if *on { TRUE } else { FALSE }),
            Value::Number(number) => {
                self.structure.push(NUMBER);
                self.codes.push(Run::default().write(number.as_f64().unwrap_or_default(), &mut self.digits));
            }
            Value::String(text) => {
                self.structure.push(TEXT);
                self.text(text);
            }
            Value::Array(items) => {
                // An outline with a few corners moved is shorter as a patch.
                let patched =
                    2 * (0..items.len()).filter(|&i| same(&items[i], &base[i])).count() > items.len();
                let points: Option<Vec<_>> = items.iter().map(as_point).collect();
                let points = points.filter(|_| !patched);
                self.structure.push(if points.is_some() { POINTS } else { LIST });
                write_count(items.len() as u64, &mut self.structure);
                match points {
                    Some(points) => points.into_iter().for_each(|point| self.point(point)),
                    None => items.iter().enumerate().for_each(|(i, item)| self.value(item, &base[i])),
                }
            }
            Value::Object(fields) => {
                if base.as_object().is_some_and(|base| base.keys().eq(fields.keys())) {
                    self.structure.push(SAME_KEYS);
                } else {
                    self.structure.push(OBJECT);
                    write_count(fields.len() as u64, &mut self.structure);
                    fields.keys().for_each(|key| self.text(key));
                }
                fields.iter().for_each(|(key, field)| self.value(field, &base[key]));
            }
        }
    }

    fn point(&mut self, point: [f64; 2]) {
        for (run, number) in self.axes.iter_mut().zip(point) {
            self.codes.push(run.write(number, &mut self.digits));
        }
    }

    /// An even count is a word's position, and an odd one a text's length.
    fn text(&mut self, text: &str) {
        let word = WORDS.split(' ').position(|word| word == text);
        write_count(word.map_or(2 * text.len() + 1, |word| 2 * word) as u64, &mut self.structure);
        self.texts.extend(text.bytes().filter(|_| word.is_none()));
    }
}

impl Streams<&[u8]> {
    fn value(&mut self, base: &Value, depth: usize, room: &mut usize) -> Option<Value> {
        *room = room.checked_sub(1).filter(|_| depth < DEEPEST)?;
        Some(match *self.structure.split_off_first()? {
            SAME => base.clone(),
            NULL => Value::Null,
            FALSE => false.into(),
            TRUE => true.into(),
            NUMBER => match Run::default().read(*self.codes.split_off_first()?, &mut self.digits)? {
                // A field that holds a count takes no 1.0.
                count if (count as u32 as f64).to_bits() == count.to_bits() => (count as u32).into(),
                number => number.into(),
            },
            TEXT => self.text()?.into(),
            POINT => self.point()?,
            POINTS => {
                let count = self.count()?;
                *room = room.checked_sub(count)?;
                (0..count).map(|_| self.point()).collect::<Option<_>>()?
            }
            LIST => {
                (0..self.count()?).map(|i| self.value(&base[i], depth + 1, room)).collect::<Option<_>>()?
            }
            tag @ (OBJECT | SAME_KEYS) => {
                let keys: Vec<String> = match tag {
                    OBJECT => (0..self.count()?).map(|_| self.text()).collect::<Option<_>>()?,
                    _ => base.as_object()?.keys().cloned().collect(),
                };
                let mut fields = Map::new();
                for key in keys {
                    let field = self.value(&base[&key], depth + 1, room)?;
                    // A key that came again and again would copy its part of the base each time.
                    fields.insert(key, field).is_none().then_some(())?;
                }
                fields.into()
            }
            _ => return None,
        })
    }

    fn count(&mut self) -> Option<usize> {
        read_count(&mut self.structure)?.try_into().ok()
    }

    fn point(&mut self) -> Option<Value> {
        self.axes.iter_mut().map(|run| run.read(*self.codes.split_off_first()?, &mut self.digits)).collect()
    }

    fn text(&mut self) -> Option<String> {
        let count = self.count()?;
        let text = match count % 2 {
            0 => WORDS.split(' ').nth(count / 2)?,
            _ => str::from_utf8(self.texts.split_off(..count / 2)?).ok()?,
        };
        Some(text.into())
    }
}
