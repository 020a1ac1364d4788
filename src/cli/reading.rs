//! The options that say how a level is read: the same choices as the page's import dialog.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use levelscope::InputError;
use levelscope::import::{Format, Imported, roles};
use levelscope::scene::{Barrier, Choices, Place, Role, Scene};

use crate::arguments::place;
use crate::files;

#[derive(Args)]
#[command(next_help_heading = "Reading the level")]
pub struct Reading {
    /// How far a walker's centre stays from walls, in the level's units [default: the scene's, or 0]
    #[arg(long, value_name = "R", allow_negative_numbers = true)]
    radius: Option<f64>,
    /// Walking speed in metres a second [default: the scene's, or 5]
    #[arg(long, value_name = "V", allow_negative_numbers = true)]
    speed: Option<f64>,
    /// Metres in one of the level's units; it decides times, and where a body fits in a 3D level [default: the file's, or 1]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    scale: Option<f64>,
    /// Set the scale from two points and the metres between them
    #[arg(long, value_name = "X,Y;X,Y=M", allow_hyphen_values = true, value_parser = measure, conflicts_with = "scale")]
    measure: Option<f64>,
    /// Open or close every door [default: as in the file]
    #[arg(long, ignore_case = true)]
    doors: Option<Doors>,
    /// What a layer means, such as Water=stops-walking or Notes=ignore; `info` lists the layers
    #[arg(long = "layer", value_name = "NAME=ROLE", value_parser = layer)]
    layers: Vec<(String, Role)>,
    /// Keep only the floor that leads to this point; give it once for each part
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = place)]
    floor_at: Vec<Place>,
    /// Close gaps up to this wide, in the level's units
    #[arg(long, value_name = "WIDTH", allow_negative_numbers = true)]
    gap: Option<f64>,
    /// Pictures: the lightness, from 0 to 1, above which a pixel is floor
    #[arg(long, allow_negative_numbers = true)]
    threshold: Option<f64>,
    /// Pictures: swap floor and walls
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    invert: Option<bool>,
    /// Pictures: all that is opaque is floor
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    alpha: Option<bool>,
    /// Pictures: the floor has this pixel's colour, give or take --threshold
    #[arg(long, value_name = "X,Y", value_parser = place, alias = "color-at")]
    colour_at: Option<Place>,
    /// How far outlines may stray: in pixels for pictures, and in the file's units for curves
    #[arg(long, allow_negative_numbers = true)]
    tolerance: Option<f64>,
    /// Read the level as a new revision of this scene, whose markers, settings and choices are kept
    #[arg(long, value_name = "SCENE")]
    revises: Option<PathBuf>,
    /// Put a layer of a flat file on a floor, such as Attic=1; the others lie on floor 0
    #[arg(long = "floor", value_name = "LAYER=N", value_parser = floor)]
    floors: Vec<(String, u16)>,
    /// Metres from one of those floors to the next [default: 3]
    #[arg(long, value_name = "M")]
    storey_height: Option<f64>,
    #[command(flatten)]
    space: crate::space::Space,
    #[command(flatten)]
    end: EndOfHeadings,
}

/// A heading of the help lasts until the next, and would take in a command's own options.
#[derive(Args)]
#[command(next_help_heading = None, about = None, long_about = None)]
struct EndOfHeadings {}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Doors {
    Open,
    Closed,
}

impl Reading {
    pub fn open(&self, path: &Path) -> Result<Imported, InputError> {
        let old = self
            .revises
            .as_deref()
            .map(|path| files::level(path, &Choices::default()))
            .transpose()?
            .map(|old| old.scene);
        let kept = old.as_ref().and_then(|old| old.source.clone()).map(|source| source.choices);
        let choices = self.over(kept.unwrap_or_default());
        let unit = choices.metres_per_unit;
        let mut imported = files::level_with(
            path,
            &self.space.with,
            &Choices { metres_per_unit: self.scale.or(self.measure).or(unit), ..choices },
        )?;
        if imported.space.is_some_and(|space| space.cell.is_some()) && self.radius.is_some() {
            return Err(InputError::new(
                "3D geometry is baked for a body. Give its radius in metres, with --body-radius",
            ));
        }
        if imported.format == Format::Scene && self.over(Choices::default()) != Choices::default() {
            let advice = "import options do not apply to a scene. Convert its source again, with --revises";
            return Err(InputError::new(advice).within(files::name(path)));
        }
        let listed = |name: &str| imported.layers.iter().any(|layer| layer.name.eq_ignore_ascii_case(name));
        if let Some((name, _)) = self.layers.iter().find(|(name, _)| !listed(name)) {
            return Err(InputError::new(format!(
                "it has no layer named \"{name}\". `levelscope info` lists them"
            ))
            .within(files::name(path)));
        }
        if let Some(old) = old {
            imported.scene = old.revised(imported.scene);
        }
        self.adjust(&mut imported.scene);
        imported.scene.validate()?;
        Ok(imported)
    }

    fn over(&self, mut kept: Choices) -> Choices {
        kept.layers.retain(|old, _| !self.layers.iter().any(|(name, _)| name.eq_ignore_ascii_case(old)));
        let mut kept = self.space.over(kept);
        kept.floors.extend(self.floors.iter().cloned());
        Choices {
            storey_height: self.storey_height.or(kept.storey_height),
            layers: kept.layers.into_iter().chain(self.layers.iter().cloned()).collect(),
            floor_at: if self.floor_at.is_empty() {
                kept.floor_at
            } else {
                self.floor_at.iter().map(|place| place.at).collect()
            },
            gap: self.gap.or(kept.gap),
            threshold: self.threshold.or(kept.threshold),
            invert: self.invert.or(kept.invert),
            alpha: self.alpha.or(kept.alpha),
            colour_at: self.colour_at.map(|place| place.at).or(kept.colour_at),
            tolerance: self.tolerance.or(kept.tolerance),
            ..kept
        }
    }

    fn adjust(&self, Scene { settings, level, .. }: &mut Scene) {
        settings.metres_per_unit = self.scale.or(self.measure).unwrap_or(settings.metres_per_unit);
        settings.scale_is_guess &= self.scale.or(self.measure).is_none();
        settings.speed = self.speed.unwrap_or(settings.speed);
        settings.radius = self.radius.unwrap_or(settings.radius);
        self.space.adjust(settings, level);
        let Some(doors) = self.doors else { return };
        let barriers = level
            .shapes
            .iter_mut()
            .filter_map(|shape| shape.barrier.as_mut())
            .chain(level.walls.iter_mut().map(|wall| &mut wall.barrier));
        for door in barriers.filter(|barrier| matches!(barrier, Barrier::OpenDoor | Barrier::ClosedDoor)) {
            *door = if doors == Doors::Open { Barrier::OpenDoor } else { Barrier::ClosedDoor };
        }
    }
}

fn layer(text: &str) -> Result<(String, Role), String> {
    let (name, word) =
        text.rsplit_once('=').ok_or("write a layer's name and its role, such as Walls=solid")?;
    let role = roles::named(word).or(word.eq_ignore_ascii_case("auto").then_some(Role::Auto));
    Ok((
        name.trim().into(),
        role.ok_or_else(|| format!("the role must be one of: auto, {}", roles::names()))?,
    ))
}

fn floor(text: &str) -> Result<(String, u16), String> {
    let parts = text
        .rsplit_once('=')
        .and_then(|(name, floor)| Some((name.trim().into(), floor.trim().parse().ok()?)));
    parts.ok_or("write a layer's name and the number of its floor, such as Attic=1".into())
}

fn measure(text: &str) -> Result<f64, String> {
    let form = "write two different points and the metres between them, such as \"0,0;120,0=6\"";
    let (points, metres) = text.rsplit_once('=').ok_or(form)?;
    let (from, to) = points.split_once(';').ok_or(form)?;
    let scale = metres.trim().parse::<f64>().map_err(|_| form)? / place(from)?.at.distance(place(to)?.at);
    Some(scale).filter(|scale| scale.is_finite()).ok_or(form.into())
}
