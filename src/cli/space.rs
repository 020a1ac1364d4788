//! The options for 3D files, and for sight in any level with heights.

use std::path::PathBuf;

use clap::Args;
use levelscope::scene::{Body, Choices, Level, Settings, Up};

#[derive(Args)]
#[command(next_help_heading = "Levels with heights")]
pub struct Space {
    /// Another part of a 3D level: its navmesh, its geometry or its spawns. Give it once for each
    #[arg(long, value_name = "FILE")]
    pub with: Vec<PathBuf>,
    /// The axis that points up in the file [default: guessed]
    #[arg(long, value_name = "y|z", value_parser = up)]
    up: Option<Up>,
    /// In metres, as are the next four [default: 0.3]
    #[arg(long, value_name = "M")]
    body_radius: Option<f64>,
    /// [default: 1.8]
    #[arg(long, value_name = "M")]
    body_height: Option<f64>,
    /// The highest step that can be walked up [default: 0.45]
    #[arg(long, value_name = "M")]
    step: Option<f64>,
    /// The deepest drop; 0 for none [default: 3]
    #[arg(long, value_name = "M")]
    drop: Option<f64>,
    /// The widest gap that can be jumped; 0 for none [default: 1.5]
    #[arg(long, value_name = "M")]
    jump: Option<f64>,
    /// The steepest slope that can be walked on [default: 45]
    #[arg(long, value_name = "DEGREES")]
    slope: Option<f64>,
    /// The side of a cell of the bake [default: half the radius, or more in a large level]
    #[arg(long, value_name = "M")]
    cell: Option<f64>,
    /// Leave out islands that no spawn reaches, or with no spawn, that the largest part does not
    #[arg(long)]
    reachable_only: bool,
    /// With no level geometry, whether a navmesh's edges block sight [default: walls]
    #[arg(long, value_parser = ["walls", "open"])]
    edges: Option<String>,
    /// How high a watcher's eye is [default: standing, 1.6 m; crouching is 1 m]
    #[arg(long, value_name = "standing|crouching|M", value_parser = stance)]
    eye: Option<f64>,
    /// How high the point of a player is that must be seen [default: standing]
    #[arg(long, value_name = "standing|crouching|M", value_parser = stance)]
    target: Option<f64>,
    /// How many rays the share of an area rests on [default: 256]
    #[arg(long, value_name = "N")]
    rays: Option<u32>,
    /// Cast no more rays for a share once the first 32 agree
    #[arg(long)]
    adaptive: bool,
}

impl Space {
    pub fn over(&self, kept: Choices) -> Choices {
        let old = kept.body.unwrap_or_default();
        let body = Body {
            radius: self.body_radius.unwrap_or(old.radius),
            height: self.body_height.unwrap_or(old.height),
            step: self.step.unwrap_or(old.step),
            slope: self.slope.unwrap_or(old.slope),
            drop: self.drop.unwrap_or(old.drop),
            jump: self.jump.unwrap_or(old.jump),
        };
        Choices {
            up: self.up.or(kept.up),
            body: Some(body).filter(|body| *body != Body::default()),
            cell: self.cell.or(kept.cell),
            reachable_only: self.reachable_only.then_some(true).or(kept.reachable_only),
            ..kept
        }
    }

    pub fn adjust(&self, settings: &mut Settings, level: &mut Level) {
        settings.eye_height = self.eye.or(settings.eye_height);
        settings.target_height = self.target.or(settings.target_height);
        settings.rays = self.rays.or(settings.rays);
        settings.adaptive |= self.adaptive;
        if let (Some(terrain), Some(edges)) = (&mut level.terrain, &self.edges) {
            terrain.open_edges = edges == "open";
        }
    }
}

fn up(text: &str) -> Result<Up, String> {
    serde_json::from_value(text.to_lowercase().into()).map_err(|_| "write y or z".into())
}

fn stance(text: &str) -> Result<f64, String> {
    match &*text.to_lowercase() {
        "standing" => Ok(Settings::STANDING),
        "crouching" => Ok(Settings::CROUCHING),
        metres => metres.parse().map_err(|_| "write standing, crouching or a height in metres".into()),
    }
}
