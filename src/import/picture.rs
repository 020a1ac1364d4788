//! PNG, JPEG and PGM pictures, in which a pixel is floor or is not. One unit is one pixel, with y down.

use std::io::Cursor;

use geo::Simplify;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};

use super::drawing::{Drawing, Traits};
use super::mask::Mask;
use crate::InputError;
use crate::error::refuse;
use crate::geometry::{Bounds, Point, convex};
use crate::scene::{Choices, Fill, Role};

/// In pixels. Half a pixel is as near as a picture places an edge.
const TOLERANCE: f64 = 0.5;
/// How far each channel may be from a picked colour, as a share of its range.
const COLOUR_RANGE: f64 = 0.15;

pub fn read(bytes: &[u8], drawing: &mut Drawing) -> Result<(), InputError> {
    let pixels = decode(bytes)?;
    let size = Point::new(pixels.width().into(), pixels.height().into());
    drawing.scene.settings.y_down = true;
    drawing.scene.level.frame = Some(Bounds { min: Point::default(), max: size });
    drawing.scene.level.cell = Some(1.0);
    trace(bytes, &pixels, classifier(&pixels, drawing.choices)?, |point| point, drawing)
}

pub fn decode(bytes: &[u8]) -> Result<RgbaImage, InputError> {
    let unreadable = |error: image::ImageError| match error {
        image::ImageError::Unsupported(_) => InputError::new("only PNG, JPEG and PGM pictures can be traced"),
        _ => InputError::new(format!("the picture is damaged or cut short: {error}")),
    };
    let format = image::guess_format(bytes).map_err(unreadable)?;
    let mut decoder =
        ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(unreadable)?;
    Mask::check_size(decoder.dimensions().0.into(), decoder.dimensions().1.into())?;
    let orientation = decoder.orientation().map_err(unreadable)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    picture.apply_orientation(orientation);
    Ok(picture.into_rgba8())
}

/// Adds the floor pixels' outline, and the picture behind it. `place` maps pixels into the level.
pub fn trace(
    bytes: &[u8],
    pixels: &RgbaImage,
    is_floor: impl Fn([u8; 4]) -> bool,
    place: impl Fn(Point) -> Point,
    drawing: &mut Drawing,
) -> Result<(), InputError> {
    let (width, height) = pixels.dimensions();
    let invert = drawing.choices.invert.unwrap_or_default();
    let mut mask = Mask::new(width.into(), height.into())?;
    for (y, row) in pixels.rows().enumerate() {
        mask.row_mut(y).iter_mut().zip(row).for_each(|(cell, pixel)| *cell = is_floor(pixel.0) != invert);
    }
    let tolerance = drawing.choices.tolerance.unwrap_or(TOLERANCE);
    let outline = |ring| simplified(ring, tolerance).into_iter().map(&place).collect();
    let traits = Traits { role: Role::Floor, name: Some("the outline".into()), ..Traits::default() };
    drawing.add_rings(mask.rings()?.into_iter().map(outline).collect(), Fill::EvenOdd, &traits)?;

    let corners = [[0, 0], [width, 0], [0, height]].map(|corner| place(corner.map(f64::from).into()));
    if bytes.starts_with(b"P") {
        // No browser shows PGM.
        let mut png = Cursor::new(Vec::new());
        pixels.write_to(&mut png, ImageFormat::Png).expect("writing to memory succeeds");
        drawing.set_picture(png.get_ref(), corners);
    } else {
        drawing.set_picture(bytes, corners);
    }
    Ok(())
}

/// The lightness of a pixel laid over white, by the weights of Rec. 601.
fn lightness([red, green, blue, alpha]: [u8; 4]) -> usize {
    let own = (77 * usize::from(red) + 150 * usize::from(green) + 29 * usize::from(blue)) >> 8;
    255 - (255 - own) * usize::from(alpha) / 255
}

fn classifier(pixels: &RgbaImage, choices: &Choices) -> Result<impl Fn([u8; 4]) -> bool + use<>, InputError> {
    let picked = choices.colour_at.map(|at| match pixels.get_pixel_checked(at.x as u32, at.y as u32) {
        Some(pixel) if at.x >= 0.0 && at.y >= 0.0 => Ok(pixel.0),
        _ => refuse!("the point with the floor's colour, {at}, is outside the picture"),
    });
    let (picked, range) = (picked.transpose()?, (255.0 * choices.threshold.unwrap_or(COLOUR_RANGE)) as u8);
    let mut opaque = [0u64; 256];
    pixels.pixels().filter(|pixel| pixel[3] >= 128).for_each(|pixel| opaque[lightness(pixel.0)] += 1);
    let (all, solid): (u64, u64) = (pixels.len() as u64 / 4, opaque.iter().sum());
    // A cut-out is a floor on a clear ground. Dark strokes on a clear ground are walls instead.
    let is_cut_out = 100 * (all - solid) > all && 2 * opaque[64..].iter().sum::<u64>() > solid;
    let (only_alpha, needs_alpha) = (choices.alpha == Some(true), choices.alpha.unwrap_or(is_cut_out));
    opaque[255] += all - solid;
    let split = match choices.threshold {
        Some(threshold) => (255.0 * threshold) as usize,
        None if needs_alpha => 63,
        None => otsu(&opaque),
    };
    Ok(move |pixel: [u8; 4]| match picked {
        Some(colour) if colour[3] < 128 => pixel[3] < 128,
        Some(colour) => {
            pixel[3] >= 128 && (0..3).all(|channel| pixel[channel].abs_diff(colour[channel]) <= range)
        }
        None => (pixel[3] >= 128 || !needs_alpha) && (only_alpha || lightness(pixel) > split),
    })
}

/// Otsu's threshold (1979): the split with the most variance between its two classes.
fn otsu(counts: &[u64; 256]) -> usize {
    let class = |from: usize, to: usize| {
        let weight: f64 = counts[from..to].iter().map(|&count| count as f64).sum();
        (weight, (from..to).map(|level| level as f64 * counts[level] as f64).sum::<f64>() / weight.max(1.0))
    };
    let spread = |split: usize| {
        let ((dark, dark_mean), (light, light_mean)) = (class(0, split + 1), class(split + 1, 256));
        (dark * light * (light_mean - dark_mean) * (light_mean - dark_mean)).to_bits()
    };
    // Between two pure shades every split is as good, so the middle one is taken.
    let best = (0..255).map(spread).max();
    let ties: Vec<usize> = (0..255).filter(|&split| Some(spread(split)) == best).collect();
    ties[ties.len() / 2]
}

/// Each one-pixel step of a staircase becomes its middle, which lies on the edge that was drawn, and
/// Douglas–Peucker then joins those. Square corners stay square. A tolerance of 0 keeps every pixel.
fn simplified(ring: Vec<Point>, tolerance: f64) -> Vec<Point> {
    if tolerance == 0.0 {
        return ring;
    }
    let corner = |i: usize| ring[i % ring.len()];
    let turn = |i: usize| (corner(i) - corner(i + ring.len() - 1)).cross(corner(i + 1) - corner(i)) > 0.0;
    let is_step = |i: usize| corner(i).distance(corner(i + 1)) == 1.0 && turn(i) != turn(i + 1);
    let kept = (ring.len()..2 * ring.len()).filter(|&i| is_step(i) || !is_step(i - 1));
    let mut smooth: Vec<Point> =
        kept.map(|i| if is_step(i) { corner(i).towards(corner(i + 1), 0.5) } else { corner(i) }).collect();
    // The first point is always kept, so make it one that would be.
    let first = (0..smooth.len())
        .min_by(|&a, &b| (smooth[a].x + smooth[a].y).total_cmp(&(smooth[b].x + smooth[b].y)));
    smooth.rotate_left(first.unwrap_or_default());
    let line: geo::LineString = smooth.iter().chain(smooth.first()).copied().collect();
    let simple: Vec<Point> = line.simplify(tolerance).lines().map(|side| side.start.into()).collect();
    // A thin wall or a speck must not be simplified away.
    if convex::area(&simple) / convex::area(&smooth) > 0.7 { simple } else { smooth }
}
