//! Numbers as scaled deltas. A drawn coordinate is a short decimal, and a short step from the last.
//!
//! Each number has a code, which says how it is written, and digits. They go to separate streams,
//! which compress better apart.

/// The codes below this one are a step from the last number, in units of `10^(COARSEST - code)`.
const STEPS: u8 = 24;
const COARSEST: i32 = 6;
const UNCHANGED: u8 = STEPS;
const SINGLE: u8 = STEPS + 1;
const DOUBLE: u8 = STEPS + 2;
/// A step with more digits than this is no shorter than the number's own bits.
const LARGEST_STEP: u128 = 1 << 47;

/// The shortest decimal that reads back as this number, as digits and a power of ten.
fn decimal(number: f64) -> Option<(i128, i32)> {
    let text = format!("{number:e}");
    let (digits, power) = text.split_once('e')?;
    let decimals = digits.split_once('.').map_or(0, |(_, rest)| rest.len() as i32);
    Some((digits.replace('.', "").parse().ok()?, power.parse::<i32>().ok()? - decimals))
}

fn nearest(digits: i128, power: i32) -> Option<f64> {
    format!("{digits}e{power}").parse().ok()
}

/// The nearest multiple of 10^power.
pub fn rounded(number: f64, power: i32) -> f64 {
    nearest((number / libm::pow(10.0, power.into())).round() as i128, power).unwrap_or(number)
}

/// The exact sum of two decimals, with no trailing zeros.
fn sum((a, p): (i128, i32), (b, q): (i128, i32)) -> Option<(i128, i32)> {
    let mut power = p.min(q);
    let scaled = |digits: i128, own: i32| digits.checked_mul(10i128.checked_pow((own - power) as u32)?);
    let mut digits = scaled(a, p)?.checked_add(scaled(b, q)?)?;
    while digits != 0 && digits % 10 == 0 && power < COARSEST {
        (digits, power) = (digits / 10, power + 1);
    }
    Some((digits, power))
}

/// A run of numbers that lie near each other, such as all x coordinates.
#[derive(Clone, Copy, Default)]
pub struct Run {
    last: f64,
    /// The last number that was written as a step. One with all 17 digits would spoil the next step.
    from: (i128, i32),
}

impl Run {
    /// Appends the digits, and returns the code.
    pub fn write(&mut self, number: f64, digits: &mut Vec<u8>) -> u8 {
        let unchanged = std::mem::replace(&mut self.last, number).to_bits() == number.to_bits();
        let single = f64::from(number as f32) == number;
        let step = || {
            let (step, power) = sum(decimal(number)?, (-self.from.0, self.from.1))?;
            let code = u8::try_from(COARSEST - power).ok().filter(|&code| code < STEPS)?;
            let short = step.unsigned_abs() < if single { 1 << 27 } else { LARGEST_STEP };
            let (from, back) = self.stepped(step, code).filter(|_| short)?;
            (back.to_bits() == number.to_bits()).then_some((step as i64, code, from))
        };
        if unchanged {
            UNCHANGED
        } else if let Some((step, code, from)) = step() {
            self.from = from;
            write_count((step << 1 ^ step >> 63) as u64, digits);
            code
        } else if single {
            digits.extend((number as f32).to_le_bytes());
            SINGLE
        } else {
            digits.extend(number.to_le_bytes());
            DOUBLE
        }
    }

    pub fn read(&mut self, code: u8, digits: &mut &[u8]) -> Option<f64> {
        self.last = match code {
            UNCHANGED => self.last,
            SINGLE => f32::from_le_bytes(digits.split_off(..4)?.try_into().ok()?).into(),
            DOUBLE => f64::from_le_bytes(digits.split_off(..8)?.try_into().ok()?),
            ..STEPS => {
                let zigzag = read_count(digits)?;
                let number;
                (self.from, number) =
                    self.stepped(((zigzag >> 1) as i64 ^ -((zigzag & 1) as i64)).into(), code)?;
                number
            }
            _ => return None,
        };
        self.last.is_finite().then_some(self.last)
    }

    fn stepped(&self, step: i128, code: u8) -> Option<((i128, i32), f64)> {
        let (digits, power) = sum(self.from, (step, COARSEST - i32::from(code)))?;
        Some(((digits, power), nearest(digits, power)?))
    }
}

/// LEB128.
pub fn write_count(mut count: u64, bytes: &mut Vec<u8>) {
    while count >= 0x80 {
        bytes.push(count as u8 | 0x80);
        count >>= 7;
    }
    bytes.push(count as u8);
}

pub fn read_count(bytes: &mut &[u8]) -> Option<u64> {
    let length = bytes.iter().take(9).position(|&byte| byte < 0x80)? + 1;
    Some(bytes.split_off(..length)?.iter().rev().fold(0, |count, &byte| count << 7 | u64::from(byte & 0x7f)))
}
