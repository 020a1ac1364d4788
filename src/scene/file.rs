//! The scene file, `NAME.levelscope.json`.

use std::fmt::{Display, Write};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Level, Markers, Picture, Questions, Rule, Scene, Settings, Source, Trails, Viewing};
use crate::InputError;
use crate::error::refuse;

pub const FORMAT: &str = "levelscope-scene";
/// Raise it whenever an older reader would miss something, migrate in [`read`], and add a file of
/// the new version to `tests/scenes`.
pub const VERSION: u64 = 2;

/// A value that fits in this many characters stays on one line.
const LINE: usize = 100;

/// A Levelscope scene: a level with its markers and settings.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "bindings", derive(schemars::JsonSchema))]
pub struct SceneFile {
    #[serde(rename = "$schema", default, skip_serializing_if = "Option::is_none")]
    schema: Option<String>,
    #[cfg_attr(feature = "bindings", schemars(extend("const" = FORMAT)))]
    format: String,
    #[cfg_attr(feature = "bindings", schemars(range(min = 1, max = VERSION)))]
    version: u64,
    #[serde(default)]
    name: String,
    #[serde(default)]
    settings: Settings,
    #[serde(default)]
    markers: Markers,
    #[serde(default, skip_serializing_if = "super::is_default")]
    questions: Questions,
    level: Level,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    source: Option<Source>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    picture: Option<Picture>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    view: Option<Viewing>,
    #[cfg_attr(not(page_only), serde(default, skip_serializing_if = "Option::is_none"))]
    #[cfg_attr(page_only, serde(skip))]
    trails: Option<Trails>,
}

/// The keys that every version has, and that are read before any other.
#[derive(Serialize, Deserialize)]
pub struct Header {
    format: String,
    version: u64,
}

impl Header {
    pub fn current() -> Self {
        Self { format: FORMAT.into(), version: VERSION }
    }
}

/// Reads the whole scene or none of it.
pub fn read(text: &str) -> Result<Scene, InputError> {
    read_with(serde_json::from_str(text), || serde_json::from_str(text))
}

/// The same, from any source that can be parsed twice.
pub fn read_with<E: Display>(
    header: Result<Header, E>,
    whole: impl FnOnce() -> Result<SceneFile, E>,
) -> Result<Scene, InputError> {
    let damaged = |error| InputError::new(format!("the scene is damaged: {error}"));
    let Header { format, version } = header.map_err(damaged)?;
    if format != FORMAT || version == 0 {
        refuse!("it is not a Levelscope scene");
    } else if version > VERSION {
        refuse!(
            "it is a version {version} scene, and this Levelscope reads up to version {VERSION}. Use a newer one"
        );
    }
    let SceneFile { name, settings, markers, questions, level, source, picture, view, trails, .. } =
        whole().map_err(damaged)?;
    let scene = Scene { name, level, markers, settings, questions, source, picture, view, trails };
    scene.validate()?;
    Ok(scene)
}

/// Every number reads back to the bit. A long outline has a point on each line, so that it diffs well.
pub fn write(scene: Scene) -> String {
    let mut text = String::new();
    lay_out(&tree(scene), 0, &mut text);
    text + "\n"
}

pub(super) fn tree(
    Scene { name, level, markers, settings, questions, source, picture, view, trails }: Scene,
) -> Value {
    // A scene has the oldest version that holds it, so that embeds which are not updated still open it.
    let is_new = |markers: &Markers, rules: &[Rule]| {
        !super::is_default(&markers.stealth)
            || rules.iter().any(|rule| matches!(rule, Rule::UnseenRoute { .. } | Rule::Watched { .. }))
    };
    let baseline = view.as_ref().and_then(|view| view.baseline.as_ref());
    let is_new = trails.is_some()
        || level.cell.is_some()
        || is_new(&markers, &questions.rules)
        || baseline.is_some_and(|old| old.level.cell.is_some() || is_new(&old.markers, &old.rules));
    let file = SceneFile {
        schema: None,
        format: FORMAT.into(),
        version: if is_new { 2 } else { 1 },
        name,
        settings,
        markers,
        questions,
        level,
        source,
        picture,
        view,
        trails,
    };
    serde_json::to_value(file).expect("a scene has only string keys")
}

fn lay_out(value: &Value, depth: usize, text: &mut String) {
    let start = text.len();
    if on_one_line(value, start + LINE, text) {
        return;
    }
    text.truncate(start);
    let (brackets, entries) = entries(value);
    text.push(brackets[0]);
    for (i, (key, entry)) in entries.enumerate() {
        _ = write!(text, "{}\n{:indent$}{key}", if i > 0 { "," } else { "" }, "", indent = 2 * depth + 2);
        lay_out(entry, depth + 1, text);
    }
    _ = write!(text, "\n{:indent$}{}", "", brackets[1], indent = 2 * depth);
}

/// Gives up once a list or an object runs past the limit.
fn on_one_line(value: &Value, limit: usize, text: &mut String) -> bool {
    match value {
        Value::Array(_) | Value::Object(_) => {
            let (brackets, entries) = entries(value);
            text.push(brackets[0]);
            let fits = entries.enumerate().all(|(i, (key, entry))| {
                _ = write!(text, "{}{key}", if i > 0 { ", " } else { "" });
                on_one_line(entry, limit, text) && text.len() < limit
            });
            text.push(brackets[1]);
            fits
        }
        Value::Number(number) => write!(text, "{}", number.to_string().trim_end_matches(".0")).is_ok(),
        _ => write!(text, "{value}").is_ok(),
    }
}

/// The brackets of a list or an object, and its entries with their keys as they are written.
fn entries(value: &Value) -> ([char; 2], impl Iterator<Item = (String, &Value)>) {
    let items = value.as_array().into_iter().flatten().map(|item| (String::new(), item));
    let fields = value
        .as_object()
        .into_iter()
        .flatten()
        .map(|(key, field)| (format!("{}: ", Value::from(key.as_str())), field));
    (if value.is_array() { ['[', ']'] } else { ['{', '}'] }, items.chain(fields))
}
