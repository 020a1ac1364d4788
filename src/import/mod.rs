//! Reads levels and tables. Each format has one importer, chosen by the file's content.

mod cells;
mod drawing;
mod geojson;
mod segments;
pub mod table;
mod wkt;

use std::borrow::Cow;

use serde::Serialize;

use crate::InputError;
use crate::error::refuse;
use crate::scene::{Repair, Scene};

pub const MOST_BYTES: usize = 128 << 20;

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Imported {
    pub scene: Scene,
    /// What reading mended or left out. Meshing adds its own.
    pub repairs: Vec<Repair>,
}

/// Reads a level. The name is for messages and for the scene's title.
pub fn open(name: &str, bytes: &[u8]) -> Result<Imported, InputError> {
    let read = || {
        let text = text(bytes)?;
        let mut imported = if text.trim_start().starts_with(['{', '[']) {
            geojson::read(&text)?
        } else if wkt::recognises(&text) {
            wkt::read(&text)?
        } else if let Some(imported) = segments::read(&text)? {
            imported
        } else {
            refuse!("this is not a level that Levelscope reads. It opens WKT, GeoJSON and M/OB segment CSV");
        };
        imported.scene.level.validate()?;
        if imported.scene.name.is_empty() {
            imported.scene.name =
                std::path::Path::new(name).file_stem().unwrap_or_default().to_string_lossy().into();
        }
        Ok(imported)
    };
    read().map_err(|error| error.within(name))
}

/// Refuses a file past the limit. Call it before reading one.
pub fn check_size(bytes: u64) -> Result<(), InputError> {
    if bytes > MOST_BYTES as u64 {
        refuse!("the file holds {} MB, and the limit is {} MB", bytes.div_ceil(1 << 20), MOST_BYTES >> 20);
    }
    Ok(())
}

fn text(bytes: &[u8]) -> Result<Cow<'_, str>, InputError> {
    check_size(bytes.len() as u64)?;
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if text.trim().is_empty() {
        refuse!("the file is empty");
    }
    Ok(text)
}

/// The start of a user's text, short enough to quote in a message.
fn excerpt(text: &str) -> String {
    let start: String = text.trim().chars().take(40).map(|c| if c.is_control() { ' ' } else { c }).collect();
    format!("\"{start}{}\"", if start.len() < text.trim().len() { "…" } else { "" })
}
