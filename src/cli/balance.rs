//! The commands about a competitive map.

use std::path::{Path, PathBuf};

use clap::Subcommand;
use levelscope::InputError;
use levelscope::api::{
    Avoid, Brief, CompareRequest, FieldRequest, Request, RulerRequest, SharesRequest, Watchers,
};
use levelscope::scene::{Choices, Formula, Place, Recipe, Revision, Scene};

use crate::arguments::{Common, place};
use crate::files;

#[derive(Subcommand)]
pub enum Balance {
    /// When each team gets to each named area, rotation times, and first sight and touch
    Timings(Common),
    /// The longest and the narrowest sightlines, or the share of a source that sees each of several points
    #[command(group(clap::ArgGroup::new("source").requires("points")))]
    Sightlines {
        #[command(flatten)]
        common: Common,
        /// The source: the floor under the polygons of a level file, such as WKT
        #[arg(long, value_name = "FILE", group = "source")]
        from_area: Option<PathBuf>,
        /// The source: one of the scene's teams, marks or regions
        #[arg(long, value_name = "NAME", group = "source")]
        from: Option<String>,
        /// A table with the columns x, y
        #[arg(long, value_name = "FILE", requires = "source")]
        points: Option<PathBuf>,
    },
    /// The narrowest passages, and when each team gets to them
    Chokes(Common),
    /// The shortest route through several points, and the one that an enemy sees least of
    Ruler {
        #[command(flatten)]
        common: Common,
        /// [default: the scene's ruler]
        #[arg(long, value_name = "X,Y;X,Y", allow_hyphen_values = true, value_delimiter = ';', value_parser = place)]
        through: Vec<Place>,
        /// The team, mark or region to stay out of sight of
        #[arg(long, value_name = "NAME")]
        avoid: Option<String>,
        /// How much being seen weighs against walking
        #[arg(long, default_value_t = 20.0, requires = "avoid")]
        caution: f64,
    },
    /// A heat map's figures. --csv writes its samples
    #[command(group(clap::ArgGroup::new("which").required(true)))]
    Field {
        #[command(flatten)]
        common: Common,
        /// One of the scene's fields or regions, or openness, exposure, perimeter, longest-line or compactness
        #[arg(long, group = "which")]
        name: Option<String>,
        /// The share of this team, mark or region that sees each spot
        #[arg(long, value_name = "NAME", group = "which")]
        seen_from: Option<String>,
        /// The timeline's moment, for a formula that follows it
        #[arg(long, value_name = "SECONDS")]
        time: Option<f64>,
        /// The distance between samples, in the level's units
        #[arg(long)]
        spacing: Option<f64>,
        /// A table with the columns x, y: where to read the nearest sample
        #[arg(long, value_name = "FILE")]
        points: Option<PathBuf>,
    },
    /// Check the scene's rules. The status is 1 if one fails, and 2 if one cannot be checked
    Check {
        #[command(flatten)]
        common: Common,
        /// Write the results as JUnit XML
        #[arg(long, value_name = "FILE")]
        junit: Option<PathBuf>,
    },
    /// What has changed from LEVEL to AFTER, as Markdown
    Compare {
        #[command(flatten)]
        common: Common,
        /// The later revision. If it has no markers or rules of its own, it gets LEVEL's
        after: PathBuf,
    },
}

impl Balance {
    pub fn common(&self) -> &Common {
        match self {
            Self::Timings(common)
            | Self::Chokes(common)
            | Self::Sightlines { common, .. }
            | Self::Ruler { common, .. }
            | Self::Field { common, .. }
            | Self::Check { common, .. }
            | Self::Compare { common, .. } => common,
        }
    }

    pub fn junit(&self) -> Option<&Path> {
        if let Self::Check { junit, .. } = self { junit.as_deref() } else { None }
    }

    /// A comparison swaps the scene for the later one, which is what the engine must hold.
    pub fn request(&self, scene: &mut Scene) -> Result<Request, InputError> {
        let mut brief = Brief::from(&*scene);
        Ok(match self {
            Self::Timings(_) if scene.markers.teams.is_empty() && scene.markers.marks.is_empty() => {
                return Err(InputError::new(
                    "the level has no teams and no named areas. Add them in the page, and save the scene",
                ));
            }
            Self::Timings(_) => Request::Timings { brief },
            Self::Chokes(_) => Request::Chokes { brief },
            Self::Sightlines { points: None, .. } => Request::Sightlines,
            Self::Sightlines { from_area, from, points: Some(points), .. } => {
                let from = match from_area {
                    Some(path) => Watchers::Area(files::level(path, &Choices::default())?.scene.level.shapes),
                    None => {
                        Watchers::Named { name: from.clone().unwrap_or_default(), brief: Box::new(brief) }
                    }
                };
                Request::Shares(SharesRequest { from, points: crate::points::table(points, scene)? })
            }
            Self::Ruler { through, avoid, caution, .. } => {
                let points = if through.is_empty() {
                    scene.questions.ruler.clone()
                } else {
                    crate::points::meant(through, scene)?
                };
                Request::Ruler(RulerRequest {
                    brief,
                    points,
                    avoid: avoid.clone().map(|enemy| Avoid { enemy, caution: *caution }),
                })
            }
            Self::Field { name, seen_from, time, spacing, points, .. } => {
                let name = name
                    .clone()
                    .unwrap_or_else(|| format!("seen from {}", seen_from.as_deref().unwrap_or_default()));
                if let Some(from) = seen_from.clone() {
                    brief.questions.formulas.retain(|formula| formula.name != name);
                    brief
                        .questions
                        .formulas
                        .push(Formula { name: name.clone(), recipe: Recipe::Visibility { from } });
                }
                brief.questions.spacing = spacing.or(brief.questions.spacing);
                let points = points.as_deref().map(|path| crate::points::table(path, scene)).transpose()?;
                Request::Field(Box::new(FieldRequest {
                    brief,
                    name,
                    now: *time,
                    points,
                    ..FieldRequest::default()
                }))
            }
            Self::Check { .. } if scene.questions.rules.is_empty() => {
                return Err(InputError::new(
                    "the level has no rules, so nothing was checked. Add some under Balance in the page, and save the scene",
                ));
            }
            Self::Check { .. } => Request::Check { brief },
            Self::Compare { common, after } => {
                let mut later = common.reading.open(after)?.scene;
                if later.markers == Default::default() {
                    (later.markers, later.settings) = (scene.markers.clone(), scene.settings);
                }
                if later.questions.rules.is_empty() {
                    later.questions = scene.questions.clone();
                }
                let Scene { level, markers, settings, questions, .. } = std::mem::replace(scene, later);
                let before = Revision {
                    name: files::name(&common.level),
                    level,
                    markers,
                    settings,
                    rules: questions.rules,
                };
                Request::Compare(Box::new(CompareRequest { brief: Brief::from(&*scene), before }))
            }
        })
    }
}
