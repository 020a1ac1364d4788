//! Samperi's four experiments: methods compared over seeded runs.

use serde::{Deserialize, Serialize};

use super::roadmap::usual_ends;
use crate::InputError;
use crate::api::stopwatch::{now, timed};
use crate::api::{Brief, Engine};
use crate::error::refuse;
use crate::geometry::Random;
use crate::mesh::Spot;
use crate::meter::Meter;
use crate::scene::Trails;
use crate::trails::roadmap::{self, RoadmapMethod, SampledKind, Seeding, Selection};
use crate::trails::{Environment, EnvironmentTrail, Playtest, Sample, spots_around};
use crate::walk::Router;

const USUAL_RUNS: u32 = 5;
const MOST_RUNS: u32 = 1000;
const MOST_ENVIRONMENTS: usize = 24;
/// On the user's level, as in the thesis' chapter 5.
const PAIRS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub enum Suite {
    /// Ways to choose and to join a roadmap's points.
    Points,
    /// No trail, part of one, all of it, and a misleading one.
    Trails,
    Trees,
    Segments,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct RoadmapStudyRequest {
    pub brief: Brief,
    pub trails: Trails,
    /// All four, if absent.
    pub suites: Option<Vec<Suite>>,
    /// Test environments to use in place of the level and its trails.
    pub environments: Option<Vec<Environment>>,
    /// 5 if absent. Each has a seed of its own, from the method's on.
    pub runs: Option<u32>,
    /// Gives the nodes, the radius and the other figures. In a test environment they default to the thesis'.
    pub method: Option<RoadmapMethod>,
}

/// One method on one level. The figures are means over its runs.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Trial {
    /// Absent for the user's level.
    pub environment: Option<String>,
    pub suite: Suite,
    pub method: String,
    pub uses_trails: bool,
    pub runs: u32,
    /// The routes asked for in each run. All of them exist.
    pub pairs: usize,
    pub success: f64,
    /// A route's length over the shortest, among the routes that were found.
    pub stretch: Option<f64>,
    pub build_ms: f64,
    /// For all of a run's routes.
    pub plan_ms: f64,
    pub checks: f64,
    pub nodes: f64,
    /// What has been assumed about the level's trails, or looks wrong, if it uses them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "bindings", ts(as = "Option<Vec<String>>", optional))]
    pub notes: Vec<String>,
}

struct Entry {
    suite: Suite,
    name: String,
    method: RoadmapMethod,
    trail: EnvironmentTrail,
}

fn entries(suite: Suite, base: &RoadmapMethod) -> Vec<Entry> {
    use EnvironmentTrail as Trail;
    use SampledKind::*;
    use Selection::*;
    let entry = |name: &str, kind, mix: &[(Selection, f64)]| {
        let mix = (!mix.is_empty()).then(|| mix.iter().copied().collect());
        Entry {
            suite,
            name: name.into(),
            method: RoadmapMethod { kind, mix, ..base.clone() },
            trail: Trail::Full,
        }
    };
    let alone = |name, kind, way| entry(name, kind, &[(way, 1.0)]);
    let halved = |name, way| entry(name, Prm, &[(way, 1.0), (Halton, 1.0)]);
    match suite {
        Suite::Points => vec![
            alone("Random", Prm, Random),
            alone("Grid", Prm, Selection::Grid),
            alone("Halton", Prm, Halton),
            halved("Gaussian + Halton", Gaussian),
            halved("Bridge + Halton", Bridge),
            alone("Visibility", Prm, Visibility),
            alone("Trail bias", Prm, TrailBias),
            halved("Raw trails + Halton", RawTrails),
            halved("Merged trails + Halton", MergedTrails),
            alone("Halton, loop-free", LoopFree, Halton),
            alone("Halton, greedy", GreedyPrm, Halton),
        ],
        Suite::Trails => {
            let trails = [
                (Trail::None, "No trail"),
                (Trail::Quarter, "25% trail"),
                (Trail::Half, "50% trail"),
                (Trail::ThreeQuarters, "75% trail"),
                (Trail::Full, "Full trail"),
                (Trail::Misleading, "Misleading trail"),
            ];
            let each = |(kind, ending)| {
                trails.map(|(trail, name)| Entry { trail, ..entry(&format!("{name}{ending}"), kind, &[]) })
            };
            [(Prm, ""), (LoopFree, ", loop-free")].into_iter().flat_map(each).collect()
        }
        Suite::Trees => {
            let ways = [(Random, "random"), (Halton, "Halton"), (TrailBias, "trail bias")];
            let each =
                |(kind, tree)| ways.map(|(way, name)| entry(&format!("{tree}, {name}"), kind, &[(way, 1.0)]));
            [(Rrt, "RRT"), (GreedyRrt, "Greedy RRT"), (RrtConnect, "RRT-Connect")]
                .into_iter()
                .flat_map(each)
                .collect()
        }
        Suite::Segments => {
            let plain = [("One roadmap", Prm), ("Regular grid", SampledKind::Grid), ("Quadtree", Quadtree)];
            let seeds = [
                (Seeding::Random, "random"),
                (Seeding::Halton, "Halton"),
                (Seeding::Clusters, "clusters"),
                (Seeding::Mixed, "mixed"),
            ];
            let voronoi = seeds.map(|(seeding, name)| {
                let mut own = entry(&format!("Voronoi, {name}"), Voronoi, &[]);
                own.method.seeding = Some(seeding);
                own
            });
            plain.map(|(name, kind)| entry(name, kind, &[])).into_iter().chain(voronoi).collect()
        }
    }
}

/// One level with what is planned on it.
struct Course<'a> {
    engine: &'a Engine,
    name: Option<String>,
    /// Each pair with its shortest length.
    pairs: (Vec<[Spot; 2]>, Vec<f64>),
    playtest: &'a Playtest,
    /// What the suite that compares trails takes its parts from.
    full: &'a Playtest,
    misleading: Option<&'a Playtest>,
    notes: Vec<String>,
}

impl Course<'_> {
    async fn run(
        &self,
        request: &RoadmapStudyRequest,
        base: &RoadmapMethod,
        meter: &Meter,
    ) -> Result<Vec<Trial>, InputError> {
        let all = [Suite::Points, Suite::Trails, Suite::Trees, Suite::Segments];
        let suites = all
            .into_iter()
            .filter(|suite| request.suites.as_ref().is_none_or(|wanted| wanted.contains(suite)));
        let entries: Vec<_> = suites.flat_map(|suite| entries(suite, base)).collect();
        let (runs, (pairs, shortest), mut trials) =
            (request.runs.unwrap_or(USUAL_RUNS), &self.pairs, Vec::new());
        for (index, Entry { suite, name, method, trail }) in entries.iter().enumerate() {
            let source = match (suite, trail) {
                (Suite::Trails, EnvironmentTrail::Misleading) => self.misleading,
                (Suite::Trails, _) => Some(self.full),
                _ => Some(self.playtest),
            };
            let trails = source.iter().flat_map(|playtest| playtest.trails());
            let trails: Vec<_> =
                trails.map(|own| &own[..(own.len() as f64 * trail.share()).ceil() as usize]).collect();
            let has_trails = trails.iter().copied().flatten().any(|own: &Sample| own.standing().is_some());
            if !has_trails
                && (method.needs_trails() || *suite == Suite::Trails && *trail != EnvironmentTrail::None)
            {
                continue;
            }
            let (mut sums, mut stretches) = ([0.0; 4], Vec::new());
            for run in 0..runs {
                // The study reports its own progress, so each run has a meter to itself.
                let own = Meter::default();
                let mut ground = self.engine.ground(&own);
                ground.clock = now;
                let method = RoadmapMethod {
                    seed: Some(method.seed.unwrap_or(1).wrapping_add(run)),
                    ..method.clone()
                };
                let (outcome, spent) = timed(roadmap::plan(&ground, &method, &trails, pairs)).await;
                let outcome = outcome.map_err(|error| error.within(name))?;
                let figures = [
                    spent - ground.searching(),
                    ground.searching(),
                    ground.checks() as f64,
                    outcome.net.spots.len() as f64,
                ];
                sums = std::array::from_fn(|i| sums[i] + figures[i]);
                stretches.extend(
                    outcome
                        .routes
                        .iter()
                        .zip(shortest)
                        .filter_map(|(route, best)| Some(route.as_ref()?.length / best)),
                );
                meter.report((index as f64 + f64::from(run + 1) / f64::from(runs)) / entries.len() as f64);
                meter.pause().await;
            }
            let [build_ms, plan_ms, checks, nodes] = sums.map(|sum| sum / f64::from(runs));
            trials.push(Trial {
                environment: self.name.clone(),
                suite: *suite,
                method: name.clone(),
                uses_trails: has_trails && method.uses_trails(),
                pairs: pairs.len(),
                success: stretches.len() as f64 / (f64::from(runs) * pairs.len() as f64),
                stretch: (!stretches.is_empty())
                    .then(|| stretches.iter().sum::<f64>() / stretches.len() as f64),
                runs,
                build_ms,
                plan_ms,
                checks,
                nodes,
                notes: if method.uses_trails() { self.notes.clone() } else { Vec::new() },
            });
        }
        Ok(trials)
    }
}

/// The usual ends, and then seeded pairs up to a number. Those with no route at all are left out.
fn pairs(
    engine: &Engine,
    brief: &Brief,
    trails: &Trails,
    count: usize,
    meter: &Meter,
) -> Result<(Vec<[Spot; 2]>, Vec<f64>), InputError> {
    let ((graph, landmarks), ground, mut router) =
        (engine.landmarks()?, engine.ground(meter), Router::default());
    let [from, to] = usual_ends(&ground, brief, trails);
    let ends = [engine.standing(from, "the route's start")?, engine.standing(to, "the route's goal")?];
    let others = spots_around(ground.mesh, ends[0], 2 * count, &mut Random::new(1));
    let all = [ends].into_iter().chain(others.as_chunks().0.iter().copied());
    let routed = all.filter_map(|pair| Some((pair, router.find(graph, landmarks, pair[0], pair[1])?.length)));
    let found: (Vec<_>, _) = routed.filter(|routed| routed.1 > 0.0).take(count).unzip();
    if found.0.is_empty() {
        refuse!("no route joins any of the study's pairs of points");
    }
    Ok(found)
}

pub(super) async fn answer(
    engine: &Engine,
    request: &RoadmapStudyRequest,
    meter: &Meter,
) -> Result<Vec<Trial>, InputError> {
    let (environments, base) =
        (request.environments.as_deref().unwrap_or_default(), request.method.clone().unwrap_or_default());
    if let Some(runs) = request.runs.filter(|runs| !(1..=MOST_RUNS).contains(runs)) {
        refuse!("a study has from 1 to {MOST_RUNS} runs, not {runs}");
    } else if environments.len() > MOST_ENVIRONMENTS {
        refuse!("a study takes up to {MOST_ENVIRONMENTS} environments");
    } else if environments.is_empty() {
        let playtest = engine.playtest(&request.brief, &request.trails, false, meter).await?;
        let pairs = pairs(engine, &request.brief, &request.trails, PAIRS, meter)?;
        meter.stage(1.0);
        let notes = super::playtest::caveats(&request.trails, &playtest);
        return Course {
            engine,
            name: None,
            pairs,
            playtest: &playtest,
            full: &playtest,
            misleading: None,
            notes,
        }
        .run(request, &base, meter)
        .await;
    }
    let base = RoadmapMethod {
        nodes: base.nodes.or(Some(Environment::NODES)),
        neighbour_radius: base.neighbour_radius.or(Some(Environment::RADIUS)),
        ..base
    };
    let (mut trials, aside) = (Vec::new(), Meter::default());
    for (done, environment) in (1..).zip(environments) {
        let full = Environment { trail: EnvironmentTrail::Full, ..*environment }.scene(&aside).await?;
        let other = Environment { trail: EnvironmentTrail::Misleading, ..*environment }.scene(&aside).await?;
        let (engine, brief) = (&Engine::new(&full.level, &full.settings)?, Brief::from(&full));
        let [full, other] = [full, other].map(|scene| scene.trails.unwrap_or_default());
        let (playtest, other) = (
            engine.playtest(&brief, &full, false, &aside).await?,
            engine.playtest(&brief, &other, false, &aside).await?,
        );
        let (name, own) = match environment.trail {
            EnvironmentTrail::Full => (environment.title(), playtest.clone()),
            trail => {
                let trails = environment.scene(&aside).await?.trails.unwrap_or_default();
                let name = format!("{}, {}", environment.title(), trail.title().to_lowercase());
                (name, engine.playtest(&brief, &trails, false, &aside).await?)
            }
        };
        let pairs = pairs(engine, &brief, &full, 1, meter)?;
        meter.stage(f64::from(done) / environments.len() as f64);
        trials.extend(
            Course {
                engine,
                name: Some(name),
                pairs,
                playtest: &own,
                full: &playtest,
                misleading: Some(&other),
                notes: Vec::new(),
            }
            .run(request, &base, meter)
            .await?,
        );
    }
    Ok(trials)
}
