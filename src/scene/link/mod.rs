//! A scene as the fragment of a link: `v1.`, the packed scene in base64url, and its CRC-32 in hex.
//!
//! What is packed is the scene file's JSON tree, so a link has the scene file's own version and
//! migrations. The checksum comes last as Markdown would cut a final `_` off a link.
//!
//! ```
//! use levelscope::scene::link;
//!
//! let scene = levelscope::import::open("hall.wkt", b"POLYGON((0 0,8 0,8 2.5,0 2.5,0 0))")?.scene;
//! let fragment = link::write(&scene)?.fragment;
//! assert_eq!(link::read(&format!("https://example.org/#{fragment}"))?, scene);
//! # Ok::<(), levelscope::InputError>(())
//! ```

mod numbers;
mod tree;

use std::io::{Read, Write};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::{Compression, Crc, read::DeflateDecoder, write::DeflateEncoder};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Scene, file};
use crate::InputError;
use crate::error::refuse;
use crate::geometry::Point;

const VERSION: u64 = 1;
/// The most that a link unpacks to. Chromium opens no address longer than this either.
pub const MOST_BYTES: usize = 2 << 20;

/// The scenes that a link may be a patch on. Links in the wild depend on each: never change or
/// reorder one. Before a sample is edited, copy it here.
const BASES: [&str; 4] = [
    r#"{"format": "levelscope-scene", "version": 1, "name": "",
        "settings": {"metres_per_unit": 1, "speed": 5, "radius": 0, "y_down": false},
        "markers": {"cameras": [], "teams": [], "marks": []}, "level": {"shapes": [], "walls": [], "links": []}}"#,
    include_str!("../../../www/samples/barrow.levelscope.json"),
    include_str!("../../../www/samples/foundry.levelscope.json"),
    include_str!("../../../www/samples/manor.levelscope.json"),
];

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct SceneLink {
    /// What follows the `#`.
    pub fragment: String,
    /// The farthest that rounding has moved a point, in the level's units. 0 if nothing is lost.
    pub moved: f64,
    /// What the scene has and no link holds.
    pub left_out: Vec<String>,
}

/// Every number reads back to the bit. `api::link_within` makes shorter ones.
pub fn write(scene: &Scene) -> Result<SceneLink, InputError> {
    let mut scene = scene.clone();
    let baseline =
        scene.view.as_mut().and_then(|view| view.baseline.as_mut()).map(|baseline| &mut baseline.level);
    let geometry = [Some(&mut scene.level), baseline].map(|level| level?.terrain.as_mut()?.geometry.take());
    let geometry = geometry.into_iter().flatten().next();
    let left_out = [
        scene.picture.take().map(|_| "the background picture".into()),
        geometry.map(|_| "the level geometry that blocks sight".into()),
        scene.trails.as_mut().and_then(|trails| trails.shed_for_link().then(|| "the recorded trails".into())),
    ];
    let (left_out, value) = (left_out.into_iter().flatten().collect(), file::tree(scene));
    let named = BASES.iter().map(|text| base(text)).enumerate();
    let alike = named.filter(|(number, base)| {
        *number == 0 || tree::same(&base["level"]["shapes"][0]["name"], &value["level"]["shapes"][0]["name"])
    });
    let packed = alike.map(|(number, base)| [vec![number as u8], tree::pack(&value, &base)].concat());
    let packed = packed.min_by_key(Vec::len).expect("the first base suits every scene");
    if packed.len() > MOST_BYTES || tree::is_too_large(&value) {
        refuse!(
            "the scene is too large for a link, which holds {} MB. Share its scene file",
            MOST_BYTES >> 20
        );
    }
    let mut deflater = DeflateEncoder::new(Vec::new(), Compression::best());
    let bytes = deflater.write_all(&packed).and_then(|()| deflater.finish()).expect("memory takes any write");
    let text = format!("v{VERSION}.{}", URL_SAFE_NO_PAD.encode(bytes));
    Ok(SceneLink { fragment: format!("{text}{}", checksum(&text)), moved: 0.0, left_out })
}

/// The scene with each position at a multiple of 10^power, and the farthest that one has moved.
pub fn rounded(scene: &Scene, power: i32) -> Result<(Scene, f64), InputError> {
    let mut value = file::tree(scene.clone());
    let moved = round(&mut value, power);
    Ok((scene_of(&value)?, moved))
}

fn scene_of(value: &Value) -> Result<Scene, InputError> {
    file::read_with(file::Header::deserialize(value), || file::SceneFile::deserialize(value))
}

fn round(value: &mut Value, power: i32) -> f64 {
    if let Some([x, y]) = tree::as_point(value) {
        let [rx, ry] = [x, y].map(|number| numbers::rounded(number, power));
        *value = serde_json::json!([rx, ry]);
        return Point::new(x, y).distance(Point::new(rx, ry));
    }
    // These look like positions, and are none.
    let kept = |key: &str| ["side", "heights", "origin", "window", "terrain", "trails"].contains(&key);
    let children: Vec<&mut Value> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(fields) => {
            fields.iter_mut().filter(|field| !kept(field.0)).map(|field| field.1).collect()
        }
        _ => Vec::new(),
    };
    children.into_iter().map(|child| round(child, power)).fold(0.0, f64::max)
}

/// Whether a text is meant as a link or as its fragment, whole or not.
pub fn recognises(text: &str) -> bool {
    let start = text.split_whitespace().next().unwrap_or_default();
    let address = ["http://", "https://"].iter().any(|scheme| start.starts_with(scheme));
    // A file named v2.wkt is none, and nor is a comment such as #v2.1.
    let packed =
        |rest: &str| rest.len() >= 15 && rest.matches('.').count() <= 1 + usize::from(rest.ends_with('.'));
    address
        || (version(fragment(start)).is_some() && packed(fragment(start)) && !start.starts_with(['{', '<']))
}

fn fragment(link: &str) -> &str {
    link.split_once('#').map_or(link, |(_, fragment)| fragment)
}

fn version(fragment: &str) -> Option<u64> {
    fragment.strip_prefix('v')?.split_once('.')?.0.parse().ok()
}

/// Takes a whole link or its fragment. Line breaks and a sentence's last full stop do no harm.
pub fn read(link: &str) -> Result<Scene, InputError> {
    let text = fragment(link).split_whitespace().collect::<String>().replace("%20", "").replace("%0A", "");
    let text = text.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
    if text.starts_with("src=") {
        refuse!("this link only names a file on the web. Download that file, and open it");
    } else if !link.contains('#') && version(text).is_none() {
        refuse!("this address holds no level, as it has no part after a #");
    } else if let Some(newer) = version(text).filter(|&version| version > VERSION) {
        refuse!(
            "it is a version {newer} link, and this Levelscope reads up to version {VERSION}. Use a newer one"
        );
    }
    let damaged = || {
        InputError::new(
            "the link is cut short or damaged: what follows its # does not match its checksum. \
             Chat tools cut long links, so ask for it again or for the scene file",
        )
    };
    let (body, sum) = text.split_at_checked(text.len().saturating_sub(8)).ok_or_else(damaged)?;
    let data = body.strip_prefix("v1.").filter(|_| sum == checksum(body)).ok_or_else(damaged)?;
    let unreadable = || InputError::new("the link's checksum is right, but it holds no scene");
    let bytes = URL_SAFE_NO_PAD.decode(data).map_err(|_| unreadable())?;
    let mut packed = Vec::new();
    DeflateDecoder::new(&bytes[..])
        .take(MOST_BYTES as u64 + 1)
        .read_to_end(&mut packed)
        .map_err(|_| unreadable())?;
    if packed.len() > MOST_BYTES {
        refuse!("the link unpacks to over {} MB, which is the limit", MOST_BYTES >> 20);
    }
    let (&number, packed) = packed.split_first().ok_or_else(unreadable)?;
    let Some(text) = BASES.get(usize::from(number)) else {
        refuse!("the link builds on a sample that this Levelscope does not have. Use a newer one");
    };
    scene_of(&tree::unpack(packed, &base(text)).ok_or_else(unreadable)?)
}

fn base(text: &str) -> Value {
    serde_json::from_str(text).expect("the bases are JSON")
}

fn checksum(text: &str) -> String {
    let mut crc = Crc::new();
    crc.update(text.as_bytes());
    format!("{:08x}", crc.sum())
}
