//! The `levelscope` binary: a thin door onto [`levelscope::api`].

mod arguments;
mod balance;
mod balance_report;
mod explore;
mod explore_report;
mod files;
mod graphs;
mod graphs_report;
mod link;
mod points;
mod reading;
mod report;
mod space;
mod stealth;
mod stealth_report;
mod trails;
mod trails_report;

use std::io::{BufWriter, ErrorKind, StdoutLock, Write};
use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;
use levelscope::InputError;
use levelscope::api::{Engine, ExportFormat, ExportRequest, Response};
use levelscope::import::{Imported, Layer, SpaceReading};
use serde::Serialize;

use arguments::{Arguments, Command};

#[derive(Serialize)]
struct Timings {
    prepare_ms: f64,
    solve_ms: f64,
}

#[derive(Serialize)]
struct Output {
    #[serde(flatten)]
    response: Response,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    layers: Vec<Layer>,
    /// In a level with heights: what is sampled, assumed or ignored.
    #[serde(skip_serializing_if = "Option::is_none")]
    terms: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    space: Option<SpaceReading>,
    timings: Timings,
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(status) => status,
        Err(error) => {
            eprintln!("levelscope: {error}");
            ExitCode::from(2)
        }
    }
}

fn run(arguments: &Arguments) -> Result<ExitCode, InputError> {
    if let Command::Paper(command) = &arguments.command {
        return command.run(arguments.json).map(|()| ExitCode::SUCCESS);
    }
    let common = arguments.command.common();
    let Imported { mut scene, mut repairs, layers, space, .. } = common.reading.open(&common.level)?;
    if let Command::Link { page, fit, workspace, .. } = &arguments.command {
        if common.csv.is_some() || common.geojson.is_some() {
            return Err(InputError::new("a link has no table or shapes to write"));
        }
        let link = link::Link::new(scene, page.as_deref(), *fit, workspace.as_deref())?;
        return print(arguments.json, &link, |out| link.report(out)).map(|()| ExitCode::SUCCESS);
    }
    let exports = [(ExportFormat::Csv, &common.csv), (ExportFormat::GeoJson, &common.geojson)];
    let own = match &arguments.command {
        Command::Stealth(command) => command.mesh_out()?,
        Command::Navigation(command) => command.graph_file(),
        Command::Playtests(command) => command.graph_file(),
        _ => None,
    };
    let exports = exports.iter().filter_map(|(format, path)| Some((*format, path.as_deref()?))).chain(own);
    let request = arguments.command.request(&mut scene)?;
    let (settings, name) = (scene.settings, scene.name.clone());
    let request = exports.clone().fold(request, |request, (format, _)| format.detailed(request));

    let (engine, prepare_ms) = timed(|| {
        let engine = Engine::new(&scene.level, &scene.settings)?.with_threads(arguments.command.threads());
        engine.prepare(&request).map(|()| engine)
    });
    let engine = engine.map_err(|error| error.within(files::name(&common.level)))?;
    let (mut response, mut solve_ms) = timed(|| engine.run(&request));
    for _ in 1..common.repeat {
        let (again, ms) = timed(|| engine.run(&request));
        (response, solve_ms) = (again, solve_ms.min(ms));
    }
    let mut response = response?;

    repairs.extend_from_slice(&engine.surfaces().repairs);
    repairs.extend(engine.astray(&scene.markers));
    let (layers, space) =
        if matches!(response, Response::Info(_)) { (layers, space) } else { Default::default() };
    let is_3d = scene.level.terrain.is_some();
    if let Command::Convert { out, .. } = &arguments.command {
        files::write_scene(out, scene)?;
    }
    if let Response::Info(info) = &mut response {
        info.repairs = repairs;
    } else if is_3d && repairs.len() <= 3 && !arguments.json {
        // How a 3D file was understood bears on every answer.
        repairs.iter().for_each(|repair| eprintln!("levelscope: {}", repair.message));
    } else if !repairs.is_empty() && !arguments.json {
        eprintln!("levelscope: the level needed {} repair(s); `levelscope info` lists them", repairs.len());
    }
    if settings.scale_is_guess
        && !arguments.json
        && matches!(
            response,
            Response::Tour(_)
                | Response::Flood(_)
                | Response::Timings(_)
                | Response::Ruler(_)
                | Response::Chokes(_)
                | Response::Check(_)
                | Response::Field(_)
                | Response::Compare(_)
                | Response::Patrols(_)
                | Response::Sneak(_)
                | Response::Prowl(_)
                | Response::Trails(_)
        )
    {
        eprintln!(
            "levelscope: times take one unit as {} m, which is a guess; set it with --scale",
            settings.metres_per_unit
        );
    }
    for (format, path) in exports {
        let export =
            ExportRequest { format, requests: vec![request.clone()], table: common.table.clone(), settings };
        files::write_text(path, &export.write(&engine, std::slice::from_ref(&response))?)?;
    }
    if let Response::Flood(flood) = &mut response {
        flood.picture = None;
        if let (Some(grid), Some(path)) = (flood.grid.take(), arguments.command.grid_out()) {
            files::write_grid(path, &request, &grid)?;
        }
    }

    if let Response::Field(field) = &mut response {
        field.samples = None;
    }
    stealth::drop_bulk(&mut response);
    let rules = if let Response::Check(found) = &response { found.rules.clone() } else { Vec::new() };
    if let Command::Balance(command) = &arguments.command
        && let Some(path) = command.junit()
    {
        files::write_text(path, &balance_report::junit(&name, &rules))?;
    }

    let output = Output {
        response,
        layers,
        terms: engine.terms(&request),
        space,
        timings: Timings { prepare_ms, solve_ms },
    };
    print(arguments.json, &output, |out| {
        report::write(out, &engine.surfaces().sight, &request, &output.response)?;
        output.space.iter().try_for_each(|space| report::write_space(out, space))?;
        output.terms.iter().try_for_each(|terms| writeln!(out, "\n{terms}"))?;
        report::write_layers(out, &output.layers)
    })?;
    if let Response::Patrols(found) = &output.response {
        found
            .guards
            .iter()
            .filter_map(|guard| guard.fault.clone())
            .try_for_each(|fault| Err(InputError::from(fault)))?;
    }
    match rules.iter().find(|rule| rule.error) {
        Some(rule) => Err(InputError::new(&rule.message)
            .within(format_args!("the rule \"{}\" cannot be checked", rule.name))),
        None => Ok(ExitCode::from(u8::from(rules.iter().any(|rule| !rule.passed)))),
    }
}

fn print(
    json: bool,
    output: &impl Serialize,
    for_people: impl FnOnce(&mut BufWriter<StdoutLock>) -> std::io::Result<()>,
) -> Result<(), InputError> {
    let mut out = BufWriter::new(std::io::stdout().lock());
    let written = if json {
        serde_json::to_writer(&mut out, output).map_err(Into::into).and_then(|()| writeln!(out))
    } else {
        for_people(&mut out)
    };
    match written.and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(InputError::new(format!("cannot print: {error}")))
        }
        _ => Ok(()),
    }
}

/// The result, and the milliseconds that it took.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let began = Instant::now();
    (work(), began.elapsed().as_secs_f64() * 1e3)
}
