//! Answers as files for other programs: CSV for spreadsheets, and GeoJSON for engines and GIS tools.
//!
//! Points are in the level's own coordinates. A column or a property with a unit says so in its name.

mod balance;
mod features;
mod graphs;
mod network;
mod solids;
mod stealth;
mod table;
mod tables;
mod trails;

use serde::Deserialize;

use super::job::Started;
use super::{
    Engine, FieldRequest, FloodRequest, GapsRequest, Job, ManifoldRequest, PathRequest, ProwlRequest,
    Request, Response, Status,
};
use crate::InputError;
use crate::error::refuse;
use crate::scene::Settings;
pub use network::Network;
pub use table::{Cell, write_csv};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub enum ExportFormat {
    Csv,
    GeoJson,
    /// Of manifolds, as is glTF.
    Obj,
    Gltf,
    /// A navigation graph's nodes and edges.
    Json,
    GraphMl,
}

/// Answers other requests, and writes their answers as one file.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct ExportRequest {
    pub format: ExportFormat,
    pub requests: Vec<Request>,
    /// Which of the answers' tables a CSV holds. If absent, the first.
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub table: Option<String>,
    /// Gives the metres and seconds.
    pub settings: Settings,
}

impl ExportFormat {
    /// The request, with all asked for that a file of this format holds.
    pub fn detailed(self, request: Request) -> Request {
        match (self, request) {
            (Self::GeoJson, Request::Path(path)) => Request::Path(PathRequest { routes: true, ..path }),
            (Self::Csv, Request::Flood(flood)) => Request::Flood(FloodRequest { picture: true, ..flood }),
            (Self::Csv, Request::Field(field)) => {
                Request::Field(Box::new(FieldRequest { samples: Some(true), ..*field }))
            }
            (Self::Csv, Request::Gaps(gaps)) => Request::Gaps(GapsRequest { samples: Some(true), ..gaps }),
            (Self::Csv, Request::Prowl(prowl)) => {
                Request::Prowl(ProwlRequest { samples: Some(true), ..prowl })
            }
            (Self::Obj | Self::Gltf, Request::Manifold(manifold)) => {
                Request::Manifold(ManifoldRequest { mesh: Some(true), ..manifold })
            }
            (Self::GeoJson, Request::Abstract(graph)) => {
                Request::Abstract(Box::new(super::AbstractRequest { routes: Some(true), ..*graph }))
            }
            (format, Request::SampledRoadmap(mut roadmap)) => {
                roadmap.routes = (format == Self::GeoJson).then_some(true).or(roadmap.routes);
                roadmap.graph =
                    matches!(format, Self::Json | Self::GraphMl).then_some(true).or(roadmap.graph);
                Request::SampledRoadmap(roadmap)
            }
            (_, request) => request,
        }
    }
}

impl ExportRequest {
    /// The file, from the responses to [`ExportFormat::detailed`] forms of the requests.
    pub fn write(&self, engine: &Engine, responses: &[Response]) -> Result<String, InputError> {
        if matches!(self.format, ExportFormat::Json | ExportFormat::GraphMl) {
            let network = match (&self.requests[..], responses) {
                ([Request::Abstract(request)], _) => super::graphs::network(engine, request)?,
                (_, [Response::SampledRoadmap(found)]) => trails::network(&engine.surfaces().walk, found)?,
                _ => refuse!("only one navigation graph can be written as JSON or GraphML"),
            };
            let network = Network { metres_per_unit: self.settings.metres_per_unit, ..network };
            return Ok(if self.format == ExportFormat::Json { network.json() } else { network.graphml() });
        }
        let answers = self.requests.iter().zip(responses);
        if matches!(self.format, ExportFormat::Obj | ExportFormat::Gltf) {
            return solids::write(self.format, responses, &self.settings);
        }
        if self.format == ExportFormat::GeoJson {
            let each =
                answers.map(|(request, response)| features::of(engine, request, response, &self.settings));
            let Some(features) = each.flatten().reduce(|all, more| [all, more].concat()) else {
                refuse!("this answer has no shapes to write as GeoJSON");
            };
            return Ok(features::collection(&features));
        }
        let tables: Vec<_> = answers
            .flat_map(|(request, response)| {
                tables::of(&engine.surfaces().sight, request, response, &self.settings)
            })
            .collect();
        let wanted = |table: &&table::Table| {
            self.table.as_ref().is_none_or(|name| name.eq_ignore_ascii_case(table.name))
        };
        let Some(first) = tables.iter().find(wanted) else {
            let names: Vec<_> = tables.iter().map(|table| table.name).collect();
            refuse!("this answer has no such table. It has: {}", names.join(", "));
        };
        let parts =
            tables.iter().filter(|table| (table.name, &table.columns) == (first.name, &first.columns));
        let mut bytes = Vec::new();
        write_csv(&mut bytes, &first.columns, parts.flat_map(|part| &part.rows))
            .expect("memory takes any write");
        let text = String::from_utf8(bytes).expect("the cells are text");
        // Without the mark, Excel takes the file for its own code page.
        Ok(if text.is_ascii() { text } else { format!("\u{feff}{text}") })
    }
}

pub(super) fn export(engine: &Engine, request: &ExportRequest) -> Started {
    request.settings.validate()?;
    let (engine, request) = (engine.clone(), request.clone());
    let (mut responses, mut running) = (Vec::new(), None);
    Ok(Job::new(move || {
        let Some(next) = request.requests.get(responses.len()) else {
            return Ok(Response::Export { text: request.write(&engine, &responses)? }.into());
        };
        let mut job =
            running.take().map_or_else(|| engine.start(&request.format.detailed(next.clone())), Ok)?;
        let mut share = 0.0;
        match job.step(1)? {
            Status::Done(response) => responses.push(*response),
            Status::Working(done) => (share, running) = (done, Some(job)),
        }
        Ok(Status::Working((responses.len() as f64 + share) / request.requests.len() as f64))
    }))
}
