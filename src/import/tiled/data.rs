//! Decodes the tiles of a layer. The `tiled` crate would inflate them without a limit, trust their
//! count, and refuse zstd.

use std::io::Read;

use base64::Engine;

use super::element::Element;
use crate::InputError;
use crate::error::refuse;
use crate::import::excerpt;
use crate::import::mask::{MOST_CELLS, Mask};

/// A block of global tile ids, with their flip bits. A finite layer is one chunk.
pub struct Chunk {
    corner: [i64; 2],
    width: usize,
    gids: Vec<u32>,
}

/// The column, row and id of each cell that is not empty.
pub fn tiles(chunks: &[Chunk]) -> impl Iterator<Item = ([i64; 2], u32)> {
    chunks.iter().flat_map(|Chunk { corner: [left, top], width, gids }| {
        let filled = gids.iter().enumerate().filter(|(_, gid)| **gid != 0);
        filled.map(move |(i, &gid)| ([left + (i % width) as i64, top + (i / width) as i64], gid))
    })
}

/// `cells` counts those of all layers, against the limit.
pub fn chunks(layer: &Element, infinite: bool, cells: &mut usize) -> Result<Vec<Chunk>, InputError> {
    let Some(data) = layer.all("data").next() else { return Ok(Vec::new()) };
    let mut read = |sized: &Element, content: &Element, corner| {
        let (width, height) = (sized.whole_number("width")?, sized.whole_number("height")?);
        Mask::check_size(width, height)?;
        let count = (width * height) as usize;
        *cells += count;
        if *cells > MOST_CELLS {
            refuse!("the layers have over {MOST_CELLS} cells together, which is the limit");
        }
        let gids = decode(data, content, count)?;
        if gids.len() != count {
            let amount = if gids.len() > count { "more".into() } else { gids.len().to_string() };
            refuse!("it is {width} by {height} and so needs {count} tiles, but its data has {amount}");
        }
        Ok(Chunk { corner, width: width as usize, gids })
    };
    if data.all("chunk").next().is_none() && !(infinite && data.text.trim().is_empty()) {
        return Ok(vec![read(layer, data, [0, 0])?]);
    }
    let chunk = |chunk: &Element| {
        let (x, y): (i32, i32) = (chunk.whole_number("x")?, chunk.whole_number("y")?);
        read(chunk, chunk, [x.into(), y.into()])
            .map_err(|error| error.within(format!("the chunk at {x}, {y}")))
    };
    data.all("chunk").map(chunk).collect()
}

/// Stops one tile past `count`.
fn decode(data: &Element, content: &Element, count: usize) -> Result<Vec<u32>, InputError> {
    let gid = |text: &str| {
        text.parse().map_err(|_| InputError::new(format!("{} is not a tile's number", excerpt(text))))
    };
    match data.get("encoding") {
        None => content.all("tile").map(|tile| gid(tile.get("gid").unwrap_or("0"))).collect(),
        Some("csv") => {
            let words = content.text.split(|c: char| c == ',' || c.is_whitespace());
            words.filter(|word| !word.is_empty()).take(count + 1).map(gid).collect()
        }
        Some("base64") => {
            let packed = base64::prelude::BASE64_STANDARD
                .decode(content.text.split_whitespace().collect::<String>())
                .map_err(|error| InputError::new(format!("its data is not valid base64: {error}")))?;
            let bytes =
                inflate(&packed, data.get("compression").unwrap_or_default(), 4 * (count as u64 + 1))?;
            Ok(bytes.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes)).collect())
        }
        Some(other) => refuse!("its encoding is {}. Save it as CSV or base64", excerpt(other)),
    }
}

fn inflate(packed: &[u8], compression: &str, most_bytes: u64) -> Result<Vec<u8>, InputError> {
    let damaged = |error: String| InputError::new(format!("its {compression} data is damaged: {error}"));
    let source: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        "zlib" => Box::new(flate2::bufread::ZlibDecoder::new(packed)),
        "gzip" => Box::new(flate2::bufread::GzDecoder::new(packed)),
        "zstd" => Box::new(
            ruzstd::decoding::StreamingDecoder::new(packed).map_err(|error| damaged(error.to_string()))?,
        ),
        other => refuse!("its compression is {}. Save it with zlib, gzip or zstd", excerpt(other)),
    };
    let mut bytes = Vec::new();
    source.take(most_bytes).read_to_end(&mut bytes).map_err(|error| damaged(error.to_string()))?;
    Ok(bytes)
}
