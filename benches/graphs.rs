//! `cargo bench --bench graphs -- FILE.map...`: what each navigation graph costs.
//!
//! Each map's queries come from the `.scen` file beside it. Then come the build times on generated maps of
//! 512 and 4,096 cells a side, and the paper's claim. Times are the best of several runs.

use std::error::Error;

use levelscope::abstraction::{Design, MapKind, PaperMap};
use levelscope::api::{
    AbstractRequest, ClaimRequest, Engine, GraphChoices, GraphCost, GraphMethod, GraphsRequest, Queries,
    Request, Response,
};
use levelscope::import;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const RUNS: usize = 3;

fn main() -> Outcome {
    println!(
        "\n| Map | Graph | Nodes | Edges | MB | Build, ms | Expanded | Query, µs | Speed-up | Excess |\n|---|---|--:|--:|--:|--:|--:|--:|--:|--:|"
    );
    for file in std::env::args().skip(1).filter(|argument| !argument.starts_with("--")) {
        compare(&file)?;
    }
    println!("\n| Build with the grid, ms | 512 | 4,096 |\n|---|--:|--:|");
    let maps = [512, 4096].map(|side| PaperMap { kind: MapKind::Mixed, side, gap: None, seed: None }.text());
    let [small, large] =
        maps.map(|text| import::open("mixed.map", text?.as_bytes()).map(|opened| opened.scene));
    let scenes = [small?, large?];
    let usual = Design::default();
    for (name, method, design) in [
        ("grid", GraphMethod::None, usual),
        ("clique", GraphMethod::Clique, usual),
        ("line", GraphMethod::Line, usual),
        ("star", GraphMethod::Star, usual),
        ("frames", GraphMethod::Frame, usual),
        ("frames of one size", GraphMethod::Frame, Design { single_size: Some(true), ..usual }),
        ("line, k = 2", GraphMethod::Line, Design { line_length: Some(2), ..usual }),
        (
            "line, k = 2, 8 levels",
            GraphMethod::Line,
            Design { line_length: Some(2), levels: Some(8), ..usual },
        ),
    ] {
        let choices = GraphChoices { design, ..GraphChoices::default() };
        let request = Request::Abstract(Box::new(AbstractRequest {
            method: Some(method),
            choices,
            ..AbstractRequest::default()
        }));
        let mut best = [f64::INFINITY; 2];
        for size in [0; 3 * RUNS].into_iter().chain([1]) {
            let engine = Engine::new(&scenes[size].level, &scenes[size].settings)?;
            let Response::Abstract(found) = engine.run(&request)? else { unreachable!() };
            best[size] = best[size].min(found.size.build_ms);
        }
        println!("| {name} | {:.1} | {:.0} |", best[0], best[1]);
    }
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status
        .lines()
        .filter_map(|line| line.strip_prefix("VmHWM:"))
        .for_each(|peak| println!("\nPeak memory: {}", peak.trim()));
    claim(&Engine::new(&scenes[0].level, &scenes[0].settings)?)
}

fn compare(file: &str) -> Outcome {
    let scene = import::open(file, &std::fs::read(file)?)?.scene;
    let scenario = import::scenario::read(file, &std::fs::read(format!("{file}.scen"))?)?;
    let queries = Queries { scenario: Some(scenario), ..Queries::default() };
    let request = Request::Graphs(Box::new(GraphsRequest { queries, ..GraphsRequest::default() }));
    let mut best: Vec<GraphCost> = Vec::new();
    for _ in 0..RUNS {
        let Response::Graphs(mut found) = Engine::new(&scene.level, &scene.settings)?.run(&request)? else {
            unreachable!()
        };
        for (cost, known) in found.graphs.iter_mut().zip(&best) {
            (cost.query_ms, cost.size.build_ms) =
                (cost.query_ms.min(known.query_ms), cost.size.build_ms.min(known.size.build_ms));
        }
        best = found.graphs;
    }
    for GraphCost { method, size, expanded, query_ms, excess, .. } in &best {
        let graph = format!(
            "{} | {} | {} | {:.1} | {:.1}",
            method.name(),
            size.nodes,
            size.edges,
            size.bytes as f64 / 1e6,
            size.build_ms
        );
        let (ratio, excess) = (best[0].query_ms / query_ms, 100.0 * excess.unwrap_or(f64::NAN));
        println!(
            "| {} | {graph} | {expanded:.0} | {:.1} | {ratio:.1} | {excess:+.1}% |",
            scene.name,
            1e3 * query_ms
        );
    }
    Ok(())
}

fn claim(engine: &Engine) -> Outcome {
    println!(
        "\n| Times fewer nodes | One size, 256 | One size, 512 | Adaptive, 256 | Adaptive, 512 |\n|---|--:|--:|--:|--:|"
    );
    let usual = ClaimRequest::default();
    for (name, request) in [
        ("Defaults", usual),
        ("Star radius 2", ClaimRequest { star_radius: Some(2), ..usual }),
        ("Gap 5", ClaimRequest { gap: Some(5), ..usual }),
        ("Gap 1", ClaimRequest { gap: Some(1), ..usual }),
    ] {
        let Response::Claim(found) = engine.run(&Request::Claim(request))? else { unreachable!() };
        let all: Vec<_> = found.ratios.iter().filter(|ratio| ratio.kind.is_none()).collect();
        let ([a, c], [b, d]) = (all[1].over_others, all[2].over_star);
        println!("| {name} | {a:.2} | {b:.2} | {c:.2} | {d:.2} |");
    }
    Ok(())
}
