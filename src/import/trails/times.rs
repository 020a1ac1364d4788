//! Times that are not plain numbers, and frame rates in comments.

/// The seconds in `mm:ss`, `hh:mm:ss` or an ISO 8601 date and time, each with any fraction.
pub fn seconds(text: &str) -> Option<f64> {
    let Some((date, time)) = text.split_once(['T', ' ']) else { return on_the_clock(text) };
    let mut fields = date.split(['-', '/']).map(|field| field.parse::<u16>().ok().map(i64::from));
    let [year, month, day] = [fields.next()??, fields.next()??, fields.next()??];
    if year < 1000 || !(1..=12).contains(&month) || !(1..=31).contains(&day) {
        return None;
    }
    // Counting from March puts the leap day last.
    let (year, month) = if month > 2 { (year, month - 3) } else { (year - 1, month + 9) };
    let days = 365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day - 719_469;
    let time = time.trim_end_matches("UTC").trim_end_matches(['Z', 'z', ' ']);
    let (time, zone) = time.find(['+', '-']).map_or((time, "+0000"), |sign| time.split_at(sign));
    let zone: i32 = format!("{:0<5}", zone.replace(':', "")).parse().ok()?;
    let time = on_the_clock(time.trim())? * if time.matches(':').count() == 1 { 60.0 } else { 1.0 };
    Some(
        (86_400 * days - i64::from(3600 * (zone / 100) + 60 * (zone % 100)).clamp(-86_400, 86_400)) as f64
            + time,
    )
}

/// Counts the days of a clock that shows no date.
#[derive(Default)]
pub struct Calendar {
    last: Option<f64>,
    days: f64,
}

impl Calendar {
    /// Midnight lies between two readings if that brings them within six hours of each other.
    pub fn dated(&mut self, seconds: f64) -> f64 {
        const DAY: f64 = 86_400.0;
        if let Some(last) = self.last.replace(seconds)
            && last.max(seconds) < DAY
            && (last - seconds).abs() > 0.75 * DAY
        {
            self.days += (last - seconds).signum();
        }
        seconds + DAY * self.days
    }
}

fn on_the_clock(text: &str) -> Option<f64> {
    let field =
        |field: &str| field.replace(',', ".").parse::<f64>().ok().filter(|value| (0.0..1e9).contains(value));
    let colons = text.matches(':').count();
    text.split(':')
        .try_fold(0.0, |sum, next| Some(60.0 * sum + field(next)?))
        .filter(|_| matches!(colons, 1 | 2))
}

/// From a line such as `# framerate: 25 fps`, or `recorded at 30 fps`.
pub fn frame_rate(line: &str) -> Option<f64> {
    let line = line.to_lowercase().replace("frame rate", "framerate").replace("tick rate", "tickrate");
    let number = |text: &str| text.trim_matches(['.', ',']).replace(',', ".").parse::<f64>().ok();
    let is_digit = |c: char| c.is_ascii_digit() || c == '.' || c == ',';
    let after = |word| {
        let rest = line.split_once(word)?.1.trim_start_matches([':', '=', ' ', '\t', ',', ';', '"']);
        number(rest.split(|c| !is_digit(c)).next()?)
    };
    let before = || number(line.split_once("fps")?.0.trim_end().rsplit(|c| !is_digit(c)).next()?);
    let named = ["framerate", "frame_rate", "tickrate", "tick_rate"].into_iter().find_map(after);
    named.or_else(before).or_else(|| after("fps")).filter(|rate| (1e-3..=1e6).contains(rate))
}
