//! The options of the commands for cameras, tours and studies.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use levelscope::InputError;
use levelscope::api::{
    Area, CameraChoice, CameraMethod, CamerasRequest, Limits, NamedStart, RoadmapRequest, Start, TourRequest,
};
use levelscope::explore::{Granularity, Objective, RoadmapKind, Strategy, Targets};
use levelscope::scene::{Camera, MarkKind, Scene};
use serde::de::DeserializeOwned;

use crate::arguments::{missing, place};

#[derive(Args)]
pub struct LimitOptions {
    /// The share of the floor to see, above 0 and up to 1 [default: 1]
    #[arg(long, value_name = "SHARE", allow_negative_numbers = true)]
    coverage: Option<f64>,
    /// How far a camera or a walker sees
    #[arg(long, value_name = "R", allow_negative_numbers = true)]
    range: Option<f64>,
    /// The field of view
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true)]
    fov: Option<f64>,
    /// See only this: one of the level's areas, or a polygon. Give it once for each
    #[arg(long = "area", value_name = "NAME|X,Y;X,Y;X,Y", allow_hyphen_values = true)]
    areas: Vec<String>,
    /// Scales the work of a search, from 0 for its first answer to 100 [default: 1]
    #[arg(long, value_name = "TIMES", allow_negative_numbers = true)]
    effort: Option<f64>,
    /// Another seed gives another search [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
}

impl LimitOptions {
    pub fn limits(&self, scene: &Scene) -> Result<Limits, InputError> {
        let marks = || scene.markers.marks.iter().filter(|mark| mark.kind == MarkKind::Area);
        let mut areas = Vec::new();
        for text in &self.areas {
            let known = areas.len();
            let named = marks().filter(|mark| mark.name.eq_ignore_ascii_case(text));
            areas.extend(named.map(|mark| Area {
                points: mark.points.clone(),
                floor: mark.floor,
                z: mark.z,
            }));
            if areas.len() > known {
                continue;
            }
            let corners = text.split(';').filter(|corner| !corner.trim().is_empty());
            let points = corners.map(|corner| place(corner).map(|place| place.at)).collect::<Result<_, _>>().map_err(|_| {
                let names: Vec<_> = marks().map(|mark| &*mark.name).collect();
                let names = if names.is_empty() { "it has none".into() } else { names.join(", ") };
                InputError::new(format!("\"{text}\" is neither a polygon, such as \"0,0;4,0;4,3\", nor one of the level's areas: {names}"))
            })?;
            areas.push(Area { points, ..Area::default() });
        }
        let &Self { coverage, range, fov, effort, seed, .. } = self;
        Ok(Limits { range, fov, coverage, areas, effort, seed })
    }
}

#[derive(Args)]
pub struct CameraOptions {
    #[arg(long, default_value = "optimised", ignore_case = true, value_parser = one_of::<CameraMethod>(["optimised", "fisk"]))]
    method: CameraMethod,
    #[command(flatten)]
    limits: LimitOptions,
    /// Place at most N cameras, which see as much as they can
    #[arg(long, value_name = "N")]
    count: Option<usize>,
    /// Put new cameras on solid walls only
    #[arg(long)]
    walls_only: bool,
    /// Keep a camera here that sees all round, besides the level's pinned ones. Give it once for each
    #[arg(long = "pin", value_name = "X,Y", allow_hyphen_values = true, value_parser = place)]
    pins: Vec<levelscope::scene::Place>,
    /// Add the cuts, triangulation and colours of Fisk's method to the JSON
    #[arg(long)]
    steps: bool,
    /// Add the triangles of floor that are not seen to the JSON
    #[arg(long)]
    leftovers: bool,
}

impl CameraOptions {
    pub fn request(&self, scene: &Scene) -> Result<CamerasRequest, InputError> {
        let &Self { method, count, walls_only, steps, leftovers, .. } = self;
        let own =
            scene.markers.cameras.iter().filter(|camera| camera.pinned && method == CameraMethod::Optimised);
        let pinned = own
            .copied()
            .chain(crate::points::meant(&self.pins, scene)?.into_iter().map(Camera::from))
            .collect();
        Ok(CamerasRequest {
            method,
            limits: self.limits.limits(scene)?,
            pinned,
            walls_only,
            count,
            steps,
            leftovers,
        })
    }
}

#[derive(Args)]
pub struct RoadmapOptions {
    /// What the thesis' strategies walk on [default: shortest-path]
    #[arg(long, ignore_case = true, value_parser = one_of::<RoadmapKind>(["shortest-path", "triangulation"]))]
    roadmap: Option<RoadmapKind>,
    /// Which of its nodes they head for [default: cameras]
    #[arg(long, ignore_case = true, value_parser = one_of::<Targets>(["cameras", "all"]))]
    targets: Option<Targets>,
    /// How often they look along its lines [default: regular]
    #[arg(long, ignore_case = true, value_parser = one_of::<Granularity>(["regular", "double", "triple"]))]
    granularity: Option<Granularity>,
    /// The cameras that they visit: fisk, optimised, the level's own, or a table with the columns x, y [default: fisk]
    #[arg(long, value_name = "fisk|optimised|own|FILE")]
    cameras: Option<PathBuf>,
}

impl RoadmapOptions {
    pub fn request(&self, scene: &Scene) -> Result<RoadmapRequest, InputError> {
        let own = &scene.markers.cameras;
        let cameras = self.cameras.as_deref().map(|choice| match &*choice.to_string_lossy().to_lowercase() {
            "fisk" => Ok(CameraChoice::Method(CameraMethod::Fisk)),
            "optimised" => Ok(CameraChoice::Method(CameraMethod::Optimised)),
            "own" if own.is_empty() => Err(missing("cameras", "--cameras FILE")),
            "own" => Ok(CameraChoice::Places(own.iter().map(|camera| camera.place).collect())),
            _ => crate::points::table(choice, scene).map(CameraChoice::Places),
        });
        let &Self { roadmap, targets, granularity, .. } = self;
        Ok(RoadmapRequest { roadmap, targets, granularity, cameras: cameras.transpose()? })
    }
}

#[derive(Args)]
pub struct TourOptions {
    /// Where to begin: a point, or the thesis' centre or extreme camera [default: the level's own start]
    #[arg(long, value_name = "X,Y|centre|extreme", allow_hyphen_values = true, value_parser = start)]
    start: Option<Start>,
    #[arg(long, default_value = "optimised", ignore_case = true, value_parser = one_of::<Strategy>(Strategy::ALL.map(Strategy::name)))]
    strategy: Strategy,
    /// What an optimised tour is best at: its length, or seeing the most floor early
    #[arg(long, default_value = "shortest", ignore_case = true, value_parser = one_of::<Objective>(["shortest", "soonest"]))]
    objective: Objective,
    /// End an optimised tour at its start
    #[arg(long)]
    returning: bool,
    /// Split an optimised tour between N walkers who set out together
    #[arg(long, value_name = "N")]
    walkers: Option<usize>,
    #[command(flatten)]
    limits: LimitOptions,
    #[command(flatten)]
    roadmap: RoadmapOptions,
    /// A table with the columns x, y: say how far along the tour each is first seen
    #[arg(long, value_name = "FILE")]
    points: Option<PathBuf>,
    /// Add triangles of floor to the JSON: when each is first seen, and those that are not
    #[arg(long)]
    playback: bool,
}

impl TourOptions {
    pub fn request(&self, scene: &Scene) -> Result<TourRequest, InputError> {
        let &Self { start, strategy, objective, returning, walkers, playback, .. } = self;
        Ok(TourRequest {
            start: start_in(start, scene)?.ok_or_else(|| missing("start", "--start X,Y"))?,
            strategy,
            limits: self.limits.limits(scene)?,
            roadmap: self.roadmap.request(scene)?,
            objective,
            returning,
            walkers,
            playback,
            points: self
                .points
                .as_deref()
                .map(|path| crate::points::table(path, scene))
                .transpose()?
                .unwrap_or_default(),
        })
    }
}

/// The start that was given, or else the level's own.
pub fn start_in(given: Option<Start>, scene: &Scene) -> Result<Option<Start>, InputError> {
    Ok(match given {
        Some(Start::At(place)) => Some(Start::At(crate::points::meant(&[place], scene)?[0])),
        _ => given.or(scene.markers.start.map(Start::At)),
    })
}

pub fn start(text: &str) -> Result<Start, String> {
    match &*text.trim().to_lowercase() {
        "centre" | "center" => Ok(Start::Named(NamedStart::Centre)),
        "extreme" => Ok(Start::Named(NamedStart::Extreme)),
        _ => place(text).map(Start::At),
    }
}

/// Reads one of the names by which a request spells a choice.
fn one_of<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    names: impl Into<PossibleValuesParser>,
) -> impl TypedValueParser<Value = T> {
    names.into().try_map(|name| serde_json::from_value(name.to_lowercase().into()))
}
