//! The commands about guards.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use levelscope::InputError;
use levelscope::api::{
    Brief, ExportFormat, GapsRequest, ManifoldRequest, ProwlRequest, Request, Response, read_patrol,
};
use levelscope::scene::{Guard, MarkKind, Place, Scene};

use crate::arguments::{Common, missing, place};
use crate::{files, points};

#[derive(Subcommand)]
pub enum Stealth {
    /// Each guard's round, or what is wrong with it. --csv writes them as patrol tables
    Patrols(Guarded),
    /// All that the guards see, as closed meshes in x, y and time
    Manifold {
        #[command(flatten)]
        guarded: Guarded,
        /// Write the meshes
        #[arg(long, value_name = "FILE.obj|FILE.gltf")]
        out: Option<PathBuf>,
        /// The most seconds between two views [default: 0.25]
        #[arg(long, value_name = "SECONDS")]
        time_step: Option<f64>,
        /// Find each change in the view to within this [default: 0.02]
        #[arg(long, value_name = "SECONDS")]
        change_threshold: Option<f64>,
        /// Keep to the step where the view changes fast
        #[arg(long)]
        even_step: bool,
        /// Keep the slivers on both sides of each change
        #[arg(long)]
        keep_slivers: bool,
    },
    /// The floor that is never seen, and for how long the rest goes unseen. --csv writes the samples
    Gaps {
        #[command(flatten)]
        guarded: Guarded,
        /// A table with the columns x, y: give these points' exact timelines instead
        #[arg(long, value_name = "FILE")]
        points: Option<PathBuf>,
    },
    /// The earliest route that no guard notices, at the player's --speed
    Sneak {
        #[command(flatten)]
        guarded: Guarded,
        #[command(flatten)]
        player: Player,
        /// [default: the scene's goal]
        #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = place)]
        to: Option<Place>,
    },
    /// Where the player can be, unnoticed, at a moment. --csv writes from when to when at each sample
    Prowl {
        #[command(flatten)]
        guarded: Guarded,
        #[command(flatten)]
        player: Player,
        #[arg(long, value_name = "SECONDS")]
        time: f64,
    },
}

#[derive(Args)]
pub struct Guarded {
    #[command(flatten)]
    common: Common,
    /// A table with the columns t, x, y, heading; give it once for each guard [default: the scene's guards, or else its patrol lines]
    #[arg(long = "patrol", value_name = "FILE", display_order = 0)]
    patrols: Vec<PathBuf>,
    /// Every guard's field of view [default: its own, or 70]
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true, display_order = 0)]
    fov: Option<f64>,
    /// How far every guard sees, in the level's units [default: its own range, or 12 m]
    #[arg(long, value_name = "R", allow_negative_numbers = true, display_order = 0)]
    range: Option<f64>,
    /// The time to cover [default: for a manifold the longest round, and else until the rounds fall into step]
    #[arg(long, value_name = "SECONDS", display_order = 0)]
    span: Option<f64>,
    /// The distance between samples, in the level's units
    #[arg(long, display_order = 0)]
    spacing: Option<f64>,
}

#[derive(Args)]
#[command(next_display_order = 0)]
pub struct Player {
    /// [default: the scene's entry]
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = place)]
    from: Option<Place>,
    /// For how long on end a guard must see the player to notice [default: the scene's, or 0]
    #[arg(long, value_name = "SECONDS")]
    notice: Option<f64>,
}

impl Guarded {
    fn brief(&self, scene: &Scene) -> Result<Brief, InputError> {
        let mut brief = Brief::from(scene);
        let stealth = &mut brief.markers.stealth;
        if !self.patrols.is_empty() {
            let read = |path: &PathBuf| read_patrol(&path.to_string_lossy(), &files::read(path)?, scene);
            stealth.guards = self.patrols.iter().map(read).collect::<Result<Vec<_>, _>>()?.concat();
        } else if stealth.guards.is_empty() {
            let lines = scene.markers.marks.iter().filter(|mark| mark.kind == MarkKind::Patrol);
            stealth.guards = lines.map(|mark| Guard::along(mark, &scene.settings)).collect();
        }
        if stealth.guards.is_empty() {
            return Err(missing("guards", "--patrol FILE"));
        }
        for guard in &mut stealth.guards {
            (guard.fov, guard.range) = (self.fov.unwrap_or(guard.fov), self.range.or(guard.range));
        }
        stealth.span = self.span.or(stealth.span);
        brief.questions.spacing = self.spacing.or(brief.questions.spacing);
        Ok(brief)
    }
}

impl Player {
    fn among(&self, mut brief: Brief, scene: &Scene) -> Result<Brief, InputError> {
        let stealth = &mut brief.markers.stealth;
        stealth.entry =
            Some(given(self.from, scene)?.or(stealth.entry).ok_or_else(|| missing("entry", "--from X,Y"))?);
        stealth.notice = self.notice.or(stealth.notice);
        Ok(brief)
    }
}

fn given(place: Option<Place>, scene: &Scene) -> Result<Option<Place>, InputError> {
    Ok(points::meant(place.as_slice(), scene)?.pop())
}

impl Stealth {
    fn guarded(&self) -> &Guarded {
        match self {
            Self::Patrols(guarded)
            | Self::Manifold { guarded, .. }
            | Self::Gaps { guarded, .. }
            | Self::Sneak { guarded, .. }
            | Self::Prowl { guarded, .. } => guarded,
        }
    }

    pub fn common(&self) -> &Common {
        &self.guarded().common
    }

    pub fn mesh_out(&self) -> Result<Option<(ExportFormat, &Path)>, InputError> {
        let Self::Manifold { out: Some(path), .. } = self else { return Ok(None) };
        match path.extension().map(|ending| ending.to_string_lossy().to_lowercase()).as_deref() {
            Some("obj") => Ok(Some((ExportFormat::Obj, path))),
            Some("gltf") => Ok(Some((ExportFormat::Gltf, path))),
            _ => Err(InputError::new("a manifold is written as .obj or as .gltf").within(path.display())),
        }
    }

    pub fn request(&self, scene: &Scene) -> Result<Request, InputError> {
        let brief = self.guarded().brief(scene)?;
        Ok(match self {
            Self::Patrols(_) => Request::Patrols { brief },
            Self::Manifold { guarded, time_step, change_threshold, even_step, keep_slivers, .. } => {
                Request::Manifold(ManifoldRequest {
                    guards: brief.markers.stealth.guards,
                    settings: brief.settings,
                    until: guarded.span,
                    step: *time_step,
                    threshold: *change_threshold,
                    adaptive: Some(!even_step),
                    simplify: Some(!keep_slivers),
                    ..ManifoldRequest::default()
                })
            }
            Self::Gaps { points: Some(path), .. } => {
                Request::Seen { brief, points: points::table(path, scene)? }
            }
            Self::Gaps { .. } => Request::Gaps(GapsRequest { brief, ..GapsRequest::default() }),
            Self::Sneak { player, to, .. } => {
                let mut brief = player.among(brief, scene)?;
                let goal = &mut brief.markers.stealth.goal;
                *goal = Some(given(*to, scene)?.or(*goal).ok_or_else(|| missing("goal", "--to X,Y"))?);
                Request::Sneak { brief }
            }
            Self::Prowl { player, time, .. } => Request::Prowl(ProwlRequest {
                brief: player.among(brief, scene)?,
                time: *time,
                ..ProwlRequest::default()
            }),
        })
    }
}

/// What was worked out only for a file is not printed too.
pub fn drop_bulk(response: &mut Response) {
    match response {
        Response::Manifold(found) => {
            found.manifolds.iter_mut().for_each(|each| (each.vertices, each.triangles) = (None, None))
        }
        Response::Gaps(found) => found.samples = None,
        Response::Prowl(found) => found.stays = None,
        _ => {}
    }
}
