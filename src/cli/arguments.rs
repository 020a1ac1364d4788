//! The command line, and the request that it stands for.

use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand, value_parser};
use levelscope::InputError;
use levelscope::api::{
    CoverageRequest, ExplorabilityRequest, FloodRequest, PathRequest, Request, Start, StudyRequest,
    ViewRequest,
};
use levelscope::geometry::Point;
use levelscope::scene::{Camera, Lens, Place, Scene, Team};

use crate::balance::Balance;
use crate::explore::{self, CameraOptions, LimitOptions, RoadmapOptions, TourOptions};
use crate::graphs::{Navigation, Paper};
use crate::reading::Reading;
use crate::stealth::Stealth;
use crate::trails::Playtests;

/// Who can see what, who gets where first, and how long a level takes to explore.
///
/// Points, lengths and areas are in the level's own coordinates and units.
#[derive(Parser)]
#[command(name = "levelscope", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Print one JSON object
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// The level's area, size and separate parts, and the repairs that it needed
    Info(Common),
    /// The area seen from each of several points
    View {
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        eyes: Eyes,
        /// Add each view's triangles to the JSON
        #[arg(long)]
        shapes: bool,
    },
    /// The share of the floor that several points see together, and their blind spots
    Coverage {
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        eyes: Eyes,
    },
    /// The shortest route between each of several pairs of points
    Path {
        #[command(flatten)]
        common: Common,
        /// A table with the columns x1, y1, x2, y2
        #[arg(long, value_name = "FILE")]
        pairs: PathBuf,
        /// Add each route's points to the output
        #[arg(long)]
        routes: bool,
    },
    /// Cameras that see the whole level
    Cameras {
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        options: CameraOptions,
    },
    /// A walk that sees all that can be reached
    Tour {
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        options: TourOptions,
    },
    /// The thesis' five strategies from every camera, and how their lengths are spread
    Study {
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        roadmap: RoadmapOptions,
        #[command(flatten)]
        limits: LimitOptions,
    },
    /// A few figures for comparing how hard levels are to explore, whatever their scale
    Explorability {
        #[command(flatten)]
        common: Common,
        /// Where the tours begin [default: the level's own start, or else centre]
        #[arg(long, value_name = "X,Y|centre|extreme", allow_hyphen_values = true, value_parser = explore::start)]
        start: Option<Start>,
        #[command(flatten)]
        limits: LimitOptions,
    },
    /// How far each team is from everywhere, and where the teams first meet
    Flood {
        #[command(flatten)]
        common: Common,
        /// A team and its spawn points; give it once for each team [default: the level's own teams]
        #[arg(long = "team", value_name = "NAME=X,Y;X,Y", value_parser = team)]
        teams: Vec<Team>,
        /// A table with the columns x, y: where to measure
        #[arg(long, value_name = "FILE")]
        points: Option<PathBuf>,
        /// Solve for N by N cells over the level's bounds
        #[arg(long, value_name = "N")]
        grid: Option<usize>,
        /// Write the cells that lie on the floor, as x,y,NAME...
        #[arg(long, value_name = "FILE", requires = "grid")]
        grid_out: Option<PathBuf>,
    },
    #[command(flatten)]
    Balance(Balance),
    #[command(flatten)]
    Stealth(Stealth),
    #[command(flatten)]
    Playtests(Box<Playtests>),
    #[command(flatten)]
    Navigation(Navigation),
    #[command(flatten)]
    Paper(Paper),
    /// Write the level, with its markers, settings and import choices, as a scene file
    Convert {
        #[command(flatten)]
        common: Common,
        #[arg(long, value_name = "FILE.levelscope.json")]
        out: PathBuf,
    },
    /// A link that holds the whole scene, and opens it in the page with no server
    Link {
        #[command(flatten)]
        common: Common,
        /// The address of your copy of the page [default: print only what goes after it]
        #[arg(long, value_name = "URL")]
        page: Option<String>,
        /// Round the points as little as brings the link down to this many characters
        #[arg(long, value_name = "LENGTH")]
        fit: Option<usize>,
        /// What the link opens on
        #[arg(long, ignore_case = true, value_parser = ["explore", "tour", "cameras", "study", "summary", "balance", "timings", "sight", "maps", "ruler", "rules", "stealth", "guards", "manifolds", "gaps", "sneak", "trails", "traffic", "areas", "seen", "roadmap", "trials", "graphs", "search", "costs", "clearance", "edit"])]
        workspace: Option<String>,
    },
}

#[derive(Args)]
#[command(next_display_order = 100)]
pub struct Common {
    /// A level in any format that the page opens, a scene file, or a link
    pub level: PathBuf,
    /// Share views, routes, teams or a study's tours between N threads [default: 1, and all cores for a study]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    /// Solve N times, and report the best time
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    pub repeat: u32,
    /// Write the answer's table, for a spreadsheet
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
    /// Which of the answer's tables --csv writes [default: the first]
    #[arg(long, value_name = "NAME", requires = "csv")]
    pub table: Option<String>,
    /// Write the answer's shapes, in the level's own coordinates
    #[arg(long, value_name = "FILE")]
    pub geojson: Option<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
#[command(next_display_order = 0)]
pub struct Eyes {
    /// A table with the columns x, y [default: the level's own cameras]
    #[arg(long, value_name = "FILE")]
    points: Option<PathBuf>,
    /// How far each sees
    #[arg(long, value_name = "R", allow_negative_numbers = true)]
    range: Option<f64>,
    /// The field of view
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true)]
    fov: Option<f64>,
    /// The middle of the field of view, from +x towards +y [default: 0]
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true)]
    heading: Option<f64>,
}

impl Eyes {
    fn cameras(&self, scene: &Scene) -> Result<Vec<Camera>, InputError> {
        let mut cameras = match &self.points {
            Some(path) => crate::points::table(path, scene)?.into_iter().map(Camera::from).collect(),
            None if scene.markers.cameras.is_empty() => return Err(missing("cameras", "--points FILE")),
            None => scene.markers.cameras.clone(),
        };
        for Camera { lens, .. } in &mut cameras {
            *lens = Lens {
                range: self.range.or(lens.range),
                fov: self.fov.or(lens.fov),
                heading: self.heading.or(lens.heading),
            };
        }
        Ok(cameras)
    }
}

impl Command {
    pub fn common(&self) -> &Common {
        match self {
            Self::Balance(command) => command.common(),
            Self::Stealth(command) => command.common(),
            Self::Navigation(command) => command.common(),
            Self::Paper(_) => unreachable!("it takes no level, and has been run"),
            Self::Playtests(command) => command.common(),
            Self::Info(common)
            | Self::View { common, .. }
            | Self::Coverage { common, .. }
            | Self::Path { common, .. }
            | Self::Cameras { common, .. }
            | Self::Tour { common, .. }
            | Self::Study { common, .. }
            | Self::Explorability { common, .. }
            | Self::Convert { common, .. }
            | Self::Link { common, .. }
            | Self::Flood { common, .. } => common,
        }
    }

    pub fn threads(&self) -> usize {
        let cores = std::thread::available_parallelism().ok().filter(|_| matches!(self, Self::Study { .. }));
        self.common().threads.map(usize::from).or(cores.map(usize::from)).unwrap_or(1)
    }

    pub fn grid_out(&self) -> Option<&Path> {
        if let Self::Flood { grid_out, .. } = self { grid_out.as_deref() } else { None }
    }

    pub fn request(&self, scene: &mut Scene) -> Result<Request, InputError> {
        Ok(match self {
            Self::Balance(command) => command.request(scene)?,
            Self::Playtests(command) => command.request(scene)?,
            Self::Stealth(command) => command.request(scene)?,
            Self::Navigation(command) => command.request(scene)?,
            Self::Info(_) | Self::Convert { .. } | Self::Link { .. } | Self::Paper(_) => Request::Info,
            Self::View { eyes, shapes, .. } => {
                Request::View(ViewRequest { cameras: eyes.cameras(scene)?, shapes: *shapes })
            }
            Self::Coverage { eyes, .. } => {
                Request::Coverage(CoverageRequest { cameras: eyes.cameras(scene)?, moving: None })
            }
            Self::Path { pairs, routes, .. } => {
                Request::Path(PathRequest { pairs: crate::points::pairs(pairs, scene)?, routes: *routes })
            }
            Self::Cameras { options, .. } => Request::Cameras(options.request(scene)?),
            Self::Tour { options, .. } => Request::Tour(options.request(scene)?),
            Self::Study { roadmap, limits, .. } => Request::Study(StudyRequest {
                limits: limits.limits(scene)?,
                roadmap: roadmap.request(scene)?,
                part: None,
            }),
            Self::Explorability { start, limits, .. } => Request::Explorability(ExplorabilityRequest {
                start: explore::start_in(*start, scene)?,
                limits: limits.limits(scene)?,
            }),
            Self::Flood { teams, points, grid, .. } => {
                let given = teams.iter().map(|team| {
                    Ok(Team { spawns: crate::points::meant(&team.spawns, scene)?, ..team.clone() })
                });
                let teams = if teams.is_empty() {
                    scene.markers.teams.clone()
                } else {
                    given.collect::<Result<_, InputError>>()?
                };
                if teams.is_empty() {
                    return Err(missing("spawn points", "--team NAME=X,Y"));
                }
                let points = points
                    .as_deref()
                    .map(|path| crate::points::table(path, scene))
                    .transpose()?
                    .unwrap_or_default();
                Request::Flood(FloodRequest { teams, points, grid: *grid, picture: false })
            }
        })
    }
}

pub fn missing(what: &str, option: &str) -> InputError {
    InputError::new(format!("the level has no {what} of its own, so give {option}"))
}

pub fn place(text: &str) -> Result<Place, String> {
    let numbers = text
        .trim()
        .trim_matches(['(', ')', '[', ']'])
        .split(',')
        .map(|n| n.trim().parse().ok().filter(|n: &f64| n.is_finite()));
    match numbers.collect::<Vec<_>>()[..] {
        [Some(x), Some(y)] => Ok(Point::new(x, y).into()),
        [Some(x), Some(y), Some(z)] => Ok(Point::new(x, y).at_height(z).into()),
        _ => Err(format!(
            "\"{text}\" is not a point. Write X,Y, such as 12.5,-3, or X,Y,Z in a level with heights"
        )),
    }
}

fn team(text: &str) -> Result<Team, String> {
    let Some((name, spawns)) = text.rsplit_once('=').filter(|(name, _)| !name.trim().is_empty()) else {
        return Err("write a name and its spawn points, such as \"red=3,4;5,6\"".into());
    };
    let spawns = spawns.split(';').filter(|spawn| !spawn.trim().is_empty()).map(place);
    Ok(Team { name: name.trim().into(), spawns: spawns.collect::<Result<_, _>>()? })
}
