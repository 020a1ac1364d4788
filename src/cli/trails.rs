//! The commands about playtest trails and sampled roadmaps.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use levelscope::InputError;
use levelscope::api::{
    Brief, ExportFormat, Request, RoadmapStudyRequest, SampledRoadmapRequest, Suite, TrailPart, TrailsRequest,
};
use levelscope::geometry::Point;
use levelscope::import::trails::{is_log, open_ground, read_among};
use levelscope::meter::{Meter, finish};
use levelscope::scene::{Alignment, Place, Scene, Simulation, TrailColumn, TrailFilter, Trails, Up};
use levelscope::trails::roadmap::{RoadmapMethod, SampledKind, Seeding, Selection};
use levelscope::trails::{Environment, EnvironmentKind, EnvironmentTrail};
use serde::de::{DeserializeOwned, IntoDeserializer};

use crate::arguments::{Common, missing, place};
use crate::{files, points};

/// A LEVEL that starts so names test environments.
const PAPER: &str = "samperi:";

#[derive(Subcommand)]
pub enum Playtests {
    /// Where players went: counts, heat maps, flow lines, clusters, and real times beside predicted ones
    Trails {
        #[command(flatten)]
        common: Common,
        /// Any of walkers, points, presence, events, flow, clusters, areas and coverage
        #[arg(long, value_name = "PART,PART", value_delimiter = ',', value_parser = word::<TrailPart>)]
        show: Vec<TrailPart>,
        /// Map only the events of this kind
        #[arg(long, value_name = "NAME")]
        event: Option<String>,
        /// List each walker's share of time in this named area
        #[arg(long, value_name = "NAME")]
        area: Option<String>,
        /// Put what this walker has seen beside the tours [default: the one who went farthest]
        #[arg(long, value_name = "NAME")]
        walker: Option<String>,
        /// The side of a heat map's cells, how near flow lines are bundled, and a cluster's radius
        #[arg(long, allow_negative_numbers = true)]
        spacing: Option<f64>,
        /// Write the level with its trails, as a scene file
        #[arg(long, value_name = "FILE.levelscope.json")]
        out: Option<PathBuf>,
        #[command(flatten)]
        sources: Sources,
    },
    /// A sampled roadmap, and its routes beside the shortest ones
    Roadmap {
        #[command(flatten)]
        common: Common,
        /// prm, loop-free, greedy-prm, rrt, greedy-rrt or rrt-connect, or in segments: grid, quadtree or voronoi
        #[arg(long, default_value = "prm", value_parser = word::<SampledKind>)]
        kind: SampledKind,
        /// Weights for random, grid, halton, gaussian, bridge, visibility, raw-trails, merged-trails and trail-bias
        /// [default: all merged trails and then halton, or random for a tree]
        #[arg(long, value_name = "WAY=WEIGHT,WAY", value_delimiter = ',', value_parser = weighted)]
        mix: Vec<(Selection, f64)>,
        /// Voronoi seeds: random, halton, clusters or mixed [default: halton]
        #[arg(long, value_parser = word::<Seeding>)]
        seeding: Option<Seeding>,
        /// A table with the columns x1, y1, x2, y2 [default: the scene's route, or two points far apart]
        #[arg(long, value_name = "FILE")]
        pairs: Option<PathBuf>,
        /// Add each route's points to the JSON
        #[arg(long)]
        routes: bool,
        /// Write the nodes and edges, as GraphML if the name ends in .graphml and else as JSON
        #[arg(long, value_name = "FILE")]
        graph: Option<PathBuf>,
        #[command(flatten)]
        figures: Figures,
        #[command(flatten)]
        sources: Sources,
    },
    /// Roadmap methods compared over seeded runs. LEVEL may be samperi:all, or such as samperi:zigzag,512
    RoadmapStudy {
        #[command(flatten)]
        common: Common,
        /// Any of points, trails, trees and segments [default: all]
        #[arg(long, value_name = "SUITE,SUITE", value_delimiter = ',', value_parser = word::<Suite>)]
        suite: Vec<Suite>,
        /// [default: 5]
        #[arg(long, value_name = "N")]
        runs: Option<u32>,
        #[command(flatten)]
        figures: Figures,
        #[command(flatten)]
        sources: Sources,
    },
}

#[derive(Args)]
pub struct Figures {
    /// [default: 2000, and up to 20000 in a tree]
    #[arg(long, value_name = "N")]
    nodes: Option<usize>,
    /// How far apart two points may be joined, and a tree's step [default: one that holds about 18 points]
    #[arg(long, value_name = "R", allow_negative_numbers = true, alias = "neighbor-radius")]
    neighbour_radius: Option<f64>,
    /// How near trail points are merged [default: half the radius]
    #[arg(long, value_name = "D", allow_negative_numbers = true)]
    merge: Option<f64>,
    /// About how many segments there are [default: 36]
    #[arg(long, value_name = "N")]
    segments: Option<usize>,
}

#[derive(Args)]
#[command(next_help_heading = "Trails")]
pub struct Sources {
    /// CSV, TSV, JSON Lines or GeoJSON; give it once for each file. The scene's own trails are used too
    #[arg(long = "trails", value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The column, by name or number, for id, match, round, time, frame, x, y, z, team or event. No name means none
    #[arg(long = "column", value_name = "ROLE=NAME", value_parser = column)]
    columns: Vec<(TrailColumn, String)>,
    /// Frames, or units of the time column, in a second
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    frame_rate: Option<f64>,
    /// The recordings' axis that points up, y or z [default: the level's]
    #[arg(long, value_name = "AXIS", value_parser = word::<Up>)]
    trail_up: Option<Up>,
    #[arg(long, value_name = "x|y", value_delimiter = ',', ignore_case = true, value_parser = ["x", "y"], hide_possible_values = true)]
    flip: Vec<String>,
    /// From +x towards +y, after any flip
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true)]
    turn: Option<f64>,
    /// The level's units in one of the recordings'
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    trail_scale: Option<f64>,
    /// Added last
    #[arg(long, value_name = "X,Y[,HEIGHT]", allow_hyphen_values = true, value_parser = place)]
    offset: Option<Place>,
    /// Two points of the recordings, and where each lies in the level
    #[arg(long = "match", value_name = "X,Y=X,Y;X,Y=X,Y", allow_hyphen_values = true, value_parser = matches, conflicts_with_all = ["turn", "trail_scale"])]
    matches: Option<[[Point; 2]; 2]>,
    /// The floor that recordings without heights lie on
    #[arg(long, value_name = "N")]
    trail_floor: Option<u16>,
    /// Add a drawn trail, which takes the shortest route through these points
    #[arg(long, value_name = "X,Y;X,Y", allow_hyphen_values = true, value_parser = through)]
    draw: Vec<std::vec::Vec<Place>>,
    /// Add so many simulated walkers, who go from marker to marker
    #[arg(long, value_name = "N")]
    simulate: Option<u32>,
    /// For simulated walkers and for roadmaps [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// Keep only this team; give it once for each
    #[arg(long = "team", value_name = "NAME")]
    teams: Vec<String>,
    /// Keep only what is no earlier, in seconds from a recording's first row
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    since: Option<f64>,
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    until: Option<f64>,
    /// Keep only what is no lower, in the level's units
    #[arg(long, value_name = "HEIGHT", allow_negative_numbers = true)]
    lowest: Option<f64>,
    #[arg(long, value_name = "HEIGHT", allow_negative_numbers = true)]
    highest: Option<f64>,
    /// Keep only what lies on this floor
    #[arg(long, value_name = "N")]
    on_floor: Option<u16>,
    /// Split a trail where it is faster, in metres a second [default: far above its usual speed]
    #[arg(long, value_name = "V", allow_negative_numbers = true)]
    teleport_speed: Option<f64>,
    /// Start every walker's clock at its own first point
    #[arg(long)]
    together: bool,
}

fn word<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    let word = text.trim().to_lowercase().replace('_', "-");
    T::deserialize(word.into_deserializer())
        .map_err(|error: serde::de::value::Error| error.to_string().replace("variant", "word"))
}

fn weighted(text: &str) -> Result<(Selection, f64), String> {
    let (way, weight) = text.split_once('=').unwrap_or((text, "1"));
    Ok((
        word(way)?,
        weight.trim().trim_end_matches('%').parse().map_err(|_| format!("\"{weight}\" is not a number"))?,
    ))
}

fn column(text: &str) -> Result<(TrailColumn, String), String> {
    let (role, name) = text.split_once('=').ok_or("write a role and a column, such as x=east")?;
    Ok((word(role)?, name.into()))
}

fn through(text: &str) -> Result<Vec<Place>, String> {
    text.split(';').filter(|point| !point.trim().is_empty()).map(place).collect()
}

fn matches(text: &str) -> Result<[[Point; 2]; 2], String> {
    match through(&text.replace('=', ";"))?[..] {
        [a, b, c, d] => Ok([[a.at, b.at], [c.at, d.at]]),
        _ => Err("write two points and where each belongs, such as \"0,0=12,4;100,0=13,4\"".into()),
    }
}

/// The test environments that a LEVEL names. It is all of any kind or size that is not named.
fn environments(level: &Path) -> Option<Result<Vec<Environment>, InputError>> {
    let words = level.to_str()?.strip_prefix(PAPER).filter(|_| !level.exists())?;
    let (mut kinds, mut sizes, mut trail) = (Vec::new(), Vec::new(), None);
    for text in words.split(',').filter(|&text| text != "all") {
        match (word(text), text.parse(), word(text)) {
            (Ok(kind), ..) => kinds.push(kind),
            (_, Ok(size), _) => sizes.push(size),
            (.., Ok(own)) if trail.is_none() => trail = Some(own),
            (.., Ok(_)) => {
                return Some(Err(InputError::new("a test environment has one trail. Name only one")));
            }
            _ => {
                return Some(Err(InputError::new(format!(
                    "\"{text}\" names no test environment. Use empty, gap, corridor, sparse, dense or zigzag; 256, 512, \
                     1024 or 2048; and none, quarter, half, three-quarters, full or misleading for its trail"
                ))));
            }
        }
    }
    let trail: EnvironmentTrail = trail.unwrap_or_default();
    let kinds = if kinds.is_empty() { EnvironmentKind::ALL.into() } else { kinds };
    let sizes = if sizes.is_empty() { Environment::SIZES.into() } else { sizes };
    Some(Ok(sizes
        .iter()
        .flat_map(|&size| kinds.iter().map(move |&kind| Environment { kind, size, trail }))
        .collect()))
}

/// The first of them, as a scene.
pub fn environment(level: &Path) -> Option<Result<Scene, InputError>> {
    Some(environments(level)?.and_then(|all| finish(all[0].scene(&Meter::default()))))
}

impl Sources {
    /// The scene's trails, with all that the options add and change.
    fn trails(&self, level: &Path, scene: &mut Scene) -> Result<Trails, InputError> {
        let (mut trails, columns) =
            (scene.trails.take().unwrap_or_default(), self.columns.iter().cloned().collect());
        let (mut names, flips) =
            (Vec::new(), |axis| self.flip.iter().any(|own| own.eq_ignore_ascii_case(axis)));
        let level_is_meant = self.files.is_empty() && !self.columns.is_empty();
        for path in self.files.iter().map(PathBuf::as_path).chain(level_is_meant.then_some(level)) {
            let bytes = if level_is_meant && !path.is_file() { Vec::new() } else { files::read(path)? };
            if level_is_meant && !is_log(&bytes) {
                return Err(InputError::new("--column needs a log, given with --trails or as LEVEL"));
            }
            let recording = read_among(&path.to_string_lossy(), &bytes, &columns, &trails.recordings)?;
            names.push(recording.name.clone());
            trails.put(recording);
        }
        if level_is_meant {
            scene.level.shapes = vec![open_ground(&trails)?];
        }
        for recording in
            trails.recordings.iter_mut().filter(|own| names.is_empty() || names.contains(&own.name))
        {
            let old = recording.alignment;
            recording.alignment = Alignment {
                up: self.trail_up.or(old.up),
                flip_x: if self.flip.is_empty() { old.flip_x } else { flips("x") },
                flip_y: if self.flip.is_empty() { old.flip_y } else { flips("y") },
                turn: self.turn.unwrap_or(old.turn),
                scale: self.trail_scale.unwrap_or(old.scale),
                offset: self.offset.map_or(old.offset, |offset| offset.at),
                rise: self.offset.and_then(|offset| offset.z).unwrap_or(old.rise),
                floor: self.trail_floor.unwrap_or(old.floor),
            };
            if let Some(matches) = self.matches {
                let now = recording.alignment.mapping();
                recording.alignment = recording
                    .alignment
                    .matched(matches.map(|[own, to]| [now(own.at_height(0.0)).plan(), to]))?;
            }
            if let Some(rate) = self.frame_rate.filter(|_| recording.tick.is_some()) {
                (recording.tick, recording.tick_is_guess) = (Some(rate.recip()), false);
            }
        }
        for places in &self.draw {
            trails.drawn.push(points::meant(places, scene)?);
        }
        trails.simulation = self
            .simulate
            .map(|walkers| Simulation { walkers, seed: self.seed.unwrap_or(1) })
            .or(trails.simulation);
        let old = trails.filter;
        trails.filter = TrailFilter {
            teams: Some(self.teams.clone()).filter(|teams| !teams.is_empty()).or(old.teams),
            from: self.since.or(old.from),
            until: self.until.or(old.until),
            lowest: self.lowest.or(old.lowest),
            highest: self.highest.or(old.highest),
            floor: self.on_floor.or(old.floor),
            teleport_speed: self.teleport_speed.or(old.teleport_speed),
            together: self.together.then_some(true).or(old.together),
        };
        trails.validate().map(|()| trails)
    }
}

impl Figures {
    fn method(&self, seed: Option<u32>) -> RoadmapMethod {
        let Self { nodes, neighbour_radius, merge, segments } = *self;
        RoadmapMethod { nodes, neighbour_radius, merge, segments, seed, ..RoadmapMethod::default() }
    }
}

impl Playtests {
    pub fn common(&self) -> &Common {
        let (Self::Trails { common, .. } | Self::Roadmap { common, .. } | Self::RoadmapStudy { common, .. }) =
            self;
        common
    }

    pub fn graph_file(&self) -> Option<(ExportFormat, &Path)> {
        let Self::Roadmap { graph: Some(path), .. } = self else { return None };
        let is_xml = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("graphml"));
        Some((if is_xml { ExportFormat::GraphMl } else { ExportFormat::Json }, path))
    }

    pub fn request(&self, scene: &mut Scene) -> Result<Request, InputError> {
        let (Self::Trails { sources, .. }
        | Self::Roadmap { sources, .. }
        | Self::RoadmapStudy { sources, .. }) = self;
        let level = &self.common().level;
        let (trails, brief) = (sources.trails(level, scene)?, Brief::from(&*scene));
        let environments = environments(level).transpose()?;
        match (self, environments.as_deref()) {
            (Self::RoadmapStudy { .. }, Some([first, ..])) => {
                let plain = finish(first.scene(&Meter::default()))?;
                if (&plain.level, plain.settings, plain.trails.as_ref())
                    != (&scene.level, scene.settings, Some(&trails))
                {
                    return Err(InputError::new(
                        "a study takes test environments as they are, with no other body radius, scale, speed, trails or \
                         filter. Save one with `levelscope convert`, and study that file",
                    ));
                }
            }
            (_, Some(all @ [_, _, ..])) => {
                return Err(InputError::new(format!(
                    "{} names {} environments, and only roadmap-study takes several. Name a kind and a size, as in \
                     {PAPER}zigzag,512",
                    level.display(),
                    all.len()
                )));
            }
            _ => {}
        }
        Ok(match self {
            Self::Trails { .. } if trails.is_empty() => {
                return Err(missing("trails", "--trails FILE, --draw or --simulate N"));
            }
            Self::Trails { common, show, event, area, walker, spacing, out, .. } => {
                if let Some(out) = out {
                    files::write_scene(out, Scene { trails: Some(trails.clone()), ..scene.clone() })?;
                }
                let implied = [
                    (event.is_some(), TrailPart::Events),
                    (area.is_some(), TrailPart::Areas),
                    (walker.is_some(), TrailPart::Coverage),
                    (show.is_empty() && common.geojson.is_some(), TrailPart::Points),
                    (show.is_empty() || show.contains(&TrailPart::Points), TrailPart::Walkers),
                ];
                let implied = implied.into_iter().filter(|(wanted, part)| *wanted && !show.contains(part));
                Request::Trails(Box::new(TrailsRequest {
                    parts: show.iter().copied().chain(implied.map(|(_, part)| part)).collect(),
                    event: event.clone(),
                    area: area.clone(),
                    walker: walker.clone(),
                    spacing: *spacing,
                    brief,
                    trails,
                    ..TrailsRequest::default()
                }))
            }
            Self::Roadmap { kind, mix, seeding, pairs, routes, figures, .. } => {
                let mix = (!mix.is_empty()).then(|| mix.iter().copied().collect());
                Request::SampledRoadmap(Box::new(SampledRoadmapRequest {
                    method: RoadmapMethod {
                        kind: *kind,
                        mix,
                        seeding: *seeding,
                        ..figures.method(sources.seed)
                    },
                    pairs: pairs.as_deref().map(|path| points::pairs(path, scene)).transpose()?,
                    routes: Some(*routes),
                    brief,
                    trails,
                    ..SampledRoadmapRequest::default()
                }))
            }
            Self::RoadmapStudy { suite, runs, figures, .. } => {
                Request::RoadmapStudy(Box::new(RoadmapStudyRequest {
                    suites: Some(suite.clone()).filter(|suites| !suites.is_empty()),
                    environments,
                    runs: *runs,
                    method: Some(figures.method(sources.seed)),
                    brief,
                    trails,
                }))
            }
        })
    }
}
