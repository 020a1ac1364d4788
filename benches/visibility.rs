//! `cargo bench --bench visibility -- LEVEL...`: area visibility for 100,000 samples, beside the paper's method.
//!
//! The source is a square a sixth of the level wide, round each of three seeded points. The paper's method
//! casts 512 rays from each sample to random points of the source, with the library's own line-of-sight test.
//! It is timed on every hundredth sample, and scaled up.

use std::time::Instant;

use levelscope::api::{Brief, Engine, FieldRequest, Request, Response};
use levelscope::balance::{Extent, Site};
use levelscope::field::{Tiling, scatter};
use levelscope::geometry::{Point, Random};
use levelscope::mesh::Expansion;
use levelscope::scene::{Formula, Mark, MarkKind, Recipe, Shape};

const SAMPLES: f64 = 100_000.0;
const RAYS: usize = 512;
const EVERY: usize = 100;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let given: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    println!(
        "\n| Area visibility, ms | Vertices | Samples | Exact | 512 rays | Ratio | Seen samples that the rays miss |\n|---|--:|--:|--:|--:|--:|--:|"
    );
    for file in if given.is_empty() { vec!["www/samples/foundry.levelscope.json".into()] } else { given } {
        let scene = levelscope::import::open(&file, &std::fs::read(&file)?)?.scene;
        let engine = Engine::new(&scene.level, &scene.settings)?;
        let (mesh, mut random) = (&engine.surfaces().sight, Random::new(1));
        let (spacing, reach) = ((mesh.area() / SAMPLES).sqrt(), mesh.bounds().diagonal() / 12.0);
        let spots = Tiling::new(mesh, spacing)?.spots;
        for _ in 0..3 {
            let middle = spots[(random.share() * spots.len() as f64) as usize].point;
            let points = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
                .map(|way| middle + Point::from(way) * reach)
                .to_vec();
            let mut brief = Brief::from(&scene);
            brief.markers.marks = vec![Mark {
                name: "site".into(),
                kind: MarkKind::Area,
                floor: 0,
                z: None,
                points: points.clone(),
            }];
            brief.questions.formulas =
                vec![Formula { name: "seen".into(), recipe: Recipe::Visibility { from: "site".into() } }];
            brief.questions.spacing = Some(spacing);
            let request = Request::Field(Box::new(FieldRequest {
                brief,
                name: "seen".into(),
                samples: Some(true),
                ..FieldRequest::default()
            }));
            let runs = (0..5)
                .map(|_| (Instant::now(), engine.run(&request)))
                .map(|(began, answer)| (began.elapsed(), answer));
            let Some((exact, Ok(Response::Field(field)))) = runs.min_by_key(|run| run.0) else {
                unreachable!("the square holds floor")
            };

            let Extent::Floor(zone) =
                Site::under("site", vec![Shape { rings: vec![points], ..Shape::default() }], None, mesh)?
                    .extent
            else {
                unreachable!()
            };
            let pieces: Vec<_> = zone.pieces().map(|(triangle, piece)| (triangle, piece.to_vec())).collect();
            let (targets, mut expansion, began) =
                (scatter(mesh, &pieces, RAYS, &mut random), Expansion::default(), Instant::now());
            let hits: Vec<_> = spots
                .iter()
                .step_by(EVERY)
                .map(|&spot| targets.iter().filter(|&&target| expansion.sees(mesh, spot, target)).count())
                .collect();
            let [exact, rays] = [exact, began.elapsed() * EVERY as u32].map(|time| time.as_secs_f64() * 1e3);
            let seen = field
                .samples
                .iter()
                .flat_map(|rows| &rows.0)
                .step_by(EVERY)
                .zip(hits)
                .filter(|(row, _)| row[3] > 0.0);
            let (count, missed) =
                seen.fold((0, 0), |(count, missed), (_, hits)| (count + 1, missed + usize::from(hits == 0)));
            println!(
                "| {} | {} | {} | {exact:.0} | {rays:.0} | {:.0} | {missed} of {count} |",
                scene.name,
                mesh.vertex_count(),
                spots.len(),
                rays / exact
            );
        }
    }
    Ok(())
}
