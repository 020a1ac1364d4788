//! The commands about navigation graphs.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Subcommand};
use levelscope::InputError;
use levelscope::abstraction::{Design, MapKind, PaperMap};
use levelscope::api::{
    AbstractRequest, ClaimRequest, ClearanceMap, ClearanceRequest, Engine, ExportFormat, ExportRequest,
    GraphChoices, GraphMethod, GraphsRequest, Queries, Request, Response,
};
use levelscope::import;
use levelscope::scene::{Place, Scene};

use crate::arguments::{Common, place};
use crate::{files, graphs_report, points};

#[derive(Subcommand)]
pub enum Navigation {
    /// Build one navigation graph, find routes on it, and export it
    Abstract {
        #[command(flatten)]
        common: Common,
        /// `none` is the plain grid
        #[arg(long, default_value = "frame", ignore_case = true, value_parser = one_of(GraphMethod::ALL, GraphMethod::name))]
        method: GraphMethod,
        #[command(flatten)]
        options: GraphOptions,
        /// Add each route's points to the output
        #[arg(long)]
        routes: bool,
        /// Write the graph
        #[arg(long, value_name = "FILE.json|FILE.graphml", value_parser = graph_file)]
        out: Option<(ExportFormat, PathBuf)>,
    },
    /// Compare the grid, its four abstractions, the triangle mesh and the corner graph
    Graphs {
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        options: GraphOptions,
    },
    /// A grid's minimal clearance, and the frame size that follows from it
    Clearance {
        #[command(flatten)]
        common: Common,
        /// The side of a grid cell [default: a grid file's own, or else 256 or more along the level]
        #[arg(long, value_name = "SIZE", allow_negative_numbers = true)]
        cell_size: Option<f64>,
        /// Count cells by the widest agent that fits, and not by the paper's free runs
        #[arg(long)]
        room: bool,
    },
}

#[derive(Args)]
#[command(next_display_order = 10)]
pub struct GraphOptions {
    /// The side of a grid cell [default: a grid file's own, or else 256 or more along the level]
    #[arg(long, value_name = "SIZE", allow_negative_numbers = true)]
    cell_size: Option<f64>,
    /// How many times the abstraction is applied, from 1 to 8 [default: 1]
    #[arg(long, value_name = "N")]
    levels: Option<u32>,
    #[command(flatten)]
    shapes: Shapes,
    /// Give all frames the paper's single size
    #[arg(long)]
    single_size: bool,
    /// The side of a square agent [default: 1]
    #[arg(long, value_name = "CELLS")]
    agent: Option<u32>,
    /// Queries between cells: a table of columns and rows named x1, y1, x2, y2, or a MovingAI .scen file
    #[arg(long, visible_alias = "scen", value_name = "FILE")]
    pairs: Option<PathBuf>,
    /// Queries between points of the level: a table with the columns x1, y1, x2, y2
    #[arg(long, value_name = "FILE")]
    point_pairs: Option<PathBuf>,
    /// One query between points of the level
    #[arg(long, value_name = "X,Y", requires = "to", allow_hyphen_values = true, value_parser = place)]
    from: Option<Place>,
    #[arg(long, value_name = "X,Y", requires = "from", allow_hyphen_values = true, value_parser = place)]
    to: Option<Place>,
    /// Queries between random cells [default for `graphs`: up to 200, if there are no others]
    #[arg(long, value_name = "N")]
    random: Option<u32>,
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
}

#[derive(Args)]
pub struct Shapes {
    /// The line abstraction's k, from 2 to 6 [default: 3]
    #[arg(long, value_name = "K")]
    line_length: Option<u32>,
    /// The star abstraction's radius [default: 1]
    #[arg(long, value_name = "EDGES")]
    star_radius: Option<u32>,
}

impl GraphOptions {
    fn choices(&self) -> GraphChoices {
        let Shapes { line_length, star_radius } = self.shapes;
        let design =
            Design { levels: self.levels, line_length, star_radius, single_size: Some(self.single_size) };
        GraphChoices { cell: self.cell_size, agent: self.agent, design }
    }

    fn queries(&self, scene: &Scene) -> Result<Queries, InputError> {
        let read = |path: &Path| import::scenario::read(&path.to_string_lossy(), &files::read(path)?);
        let mut pairs = self
            .point_pairs
            .as_deref()
            .map(|path| points::pairs(path, scene))
            .transpose()?
            .unwrap_or_default();
        if let Some(ends) = self.from.zip(self.to) {
            pairs.extend(points::meant(&<[Place; 2]>::from(ends), scene)?.as_chunks().0);
        }
        Ok(Queries {
            scenario: self.pairs.as_deref().map(read).transpose()?,
            pairs: Some(pairs),
            random: self.random,
            seed: self.seed,
        })
    }
}

impl Navigation {
    pub fn common(&self) -> &Common {
        let (Self::Abstract { common, .. } | Self::Graphs { common, .. } | Self::Clearance { common, .. }) =
            self;
        common
    }

    pub fn graph_file(&self) -> Option<(ExportFormat, &Path)> {
        if let Self::Abstract { out: Some((format, path)), .. } = self { Some((*format, path)) } else { None }
    }

    pub fn request(&self, scene: &Scene) -> Result<Request, InputError> {
        Ok(match self {
            Self::Abstract { method, options, routes, .. } => Request::Abstract(Box::new(AbstractRequest {
                method: Some(*method),
                choices: options.choices(),
                queries: options.queries(scene)?,
                routes: Some(*routes),
                ..AbstractRequest::default()
            })),
            Self::Graphs { options, .. } => Request::Graphs(Box::new(GraphsRequest {
                choices: options.choices(),
                queries: options.queries(scene)?,
            })),
            Self::Clearance { cell_size, room, .. } => Request::Clearance(ClearanceRequest {
                cell: *cell_size,
                map: room.then_some(ClearanceMap::Room),
                picture: None,
            }),
        })
    }
}

/// The commands that take no level.
#[derive(Subcommand)]
pub enum Paper {
    /// Generate a MovingAI map of one of the frame-node paper's kinds
    GenerateMap {
        #[arg(long, default_value = "mixed", ignore_case = true, value_parser = one_of(MapKind::ALL, MapKind::name))]
        kind: MapKind,
        /// In cells, from 16 to 4096
        #[arg(long, value_name = "N", default_value_t = 256)]
        side: u32,
        #[command(flatten)]
        scatter: Scatter,
        /// [default: print it]
        #[arg(long, value_name = "FILE.map")]
        out: Option<PathBuf>,
    },
    /// Test the frame-node paper's claim, on generated maps of 64, 256 and 512 cells a side
    FrameClaim {
        /// How many of each kind and size [default: 3]
        #[arg(long, value_name = "N")]
        maps: Option<u32>,
        #[command(flatten)]
        scatter: Scatter,
        #[command(flatten)]
        shapes: Shapes,
        /// Write each map's counts, for a spreadsheet
        #[arg(long, value_name = "FILE")]
        csv: Option<PathBuf>,
    },
}

#[derive(Args)]
pub struct Scatter {
    /// The fewest free cells between obstacles [default: a 28th of the side]
    #[arg(long, value_name = "CELLS")]
    gap: Option<u32>,
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
}

impl Paper {
    pub fn run(&self, json: bool) -> Result<(), InputError> {
        match *self {
            Self::GenerateMap { kind, side, scatter: Scatter { gap, seed }, ref out } => {
                let text = PaperMap { kind, side, gap, seed }.text()?;
                if let Some(path) = out.as_deref().filter(|path| path.is_file()) {
                    return Err(InputError::new("this file exists, and may be a level. Choose another name")
                        .within(path.display()));
                }
                out.iter().try_for_each(|path| files::write_text(path, &text))?;
                let shown = if out.is_some() { "" } else { &text }.to_owned();
                crate::print(json, &Response::PaperMap { text }, |out| out.write_all(shown.as_bytes()))
            }
            Self::FrameClaim {
                maps,
                scatter: Scatter { gap, seed },
                shapes: Shapes { line_length, star_radius },
                ref csv,
            } => {
                // An engine must have a level, though this request looks at none.
                let Scene { level, settings, .. } = import::open("", b"POLYGON((0 0,1 0,0 1,0 0))")?.scene;
                let (engine, request) = (
                    Engine::new(&level, &settings)?,
                    Request::Claim(ClaimRequest { maps, seed, gap, line_length, star_radius }),
                );
                let (response, solve_ms) = crate::timed(|| engine.run(&request));
                let response = response?;
                if let Some(path) = csv {
                    let export = ExportRequest {
                        format: ExportFormat::Csv,
                        requests: vec![request],
                        table: None,
                        settings,
                    };
                    files::write_text(path, &export.write(&engine, std::slice::from_ref(&response))?)?;
                }
                let timings = crate::Timings { prepare_ms: 0.0, solve_ms };
                let output =
                    crate::Output { response, layers: Vec::new(), terms: None, space: None, timings };
                crate::print(json, &output, |out| graphs_report::write(out, &output.response))
            }
        }
    }
}

fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    all: [T; N],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    let named = move |text: String| {
        all.into_iter().find(|&each| name(each).eq_ignore_ascii_case(&text)).expect("it is one of them")
    };
    PossibleValuesParser::new(all.map(name)).map(named)
}

fn graph_file(text: &str) -> Result<(ExportFormat, PathBuf), String> {
    match text.to_ascii_lowercase().rsplit('.').next() {
        Some("json") => Ok((ExportFormat::Json, text.into())),
        Some("graphml") => Ok((ExportFormat::GraphMl, text.into())),
        _ => Err("its name must end in .json or .graphml".into()),
    }
}
