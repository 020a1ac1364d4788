//! What an answer about a level with heights samples, assumes or ignores, in words.

use super::{CameraMethod, Engine, Request};
use crate::balance::{inputs, recipe_named};
use crate::mesh::Solid;
use crate::scene::{Recipe, Rule};
use crate::sight::Estimate;

/// How an answer treats height.
#[derive(Clone, Copy, Default)]
struct Methods {
    rays: bool,
    shares: bool,
    plan: bool,
    narrow: bool,
}

impl Engine {
    /// In a level with heights, what must be said beside the answer to a request: that it is sampled,
    /// what stood in for missing geometry, or that it ignores height.
    pub fn terms(&self, request: &Request) -> Option<String> {
        let (level, settings) = self.with_heights()?;
        let (rays, none) = (Methods { rays: true, ..Methods::default() }, Methods::default());
        let (plan, shares) = (Methods { plan: true, ..none }, Methods { shares: true, ..rays });
        let methods = match request {
            Request::Cameras(request) if request.method == CameraMethod::Fisk => plan,
            Request::View(_) | Request::Coverage(_) | Request::Cameras(_) | Request::Tour(_) => rays,
            Request::Timings { .. } | Request::Compare(_) => rays,
            Request::Cones { .. }
            | Request::Gaps(_)
            | Request::Seen { .. }
            | Request::Sneak { .. }
            | Request::Prowl(_) => rays,
            Request::Sightlines => Methods { narrow: true, ..rays },
            Request::Ruler(request) if request.avoid.is_some() => rays,
            Request::Check { brief } => {
                let looks = |rule: &Rule| {
                    matches!(
                        rule,
                        Rule::NoSightline { .. }
                            | Rule::Coverage { .. }
                            | Rule::UnseenRoute { .. }
                            | Rule::Watched { .. }
                    )
                };
                Methods {
                    rays: brief.questions.rules.iter().any(looks) || !brief.questions.formulas.is_empty(),
                    ..none
                }
            }
            Request::Shares(_) => shares,
            Request::Trails(request) if request.parts.contains(&super::TrailPart::Coverage) => rays,
            Request::Field(request) => {
                let (arena, mut names, mut found) =
                    (self.arena(&request.brief).ok()?, vec![request.name.clone()], none);
                for index in 0.. {
                    let Some(name) = names.get(index) else { break };
                    let Some(recipe) = recipe_named(&arena, name) else { continue };
                    found.shares |= matches!(recipe, Recipe::Visibility { .. } | Recipe::Exposure { .. });
                    found.rays |= found.shares || matches!(recipe, Recipe::FirstSeen { .. });
                    found.plan |= matches!(recipe, Recipe::Isovist { .. });
                    let new: Vec<String> = inputs(&recipe)
                        .into_iter()
                        .map(String::from)
                        .filter(|name| !names.contains(name))
                        .collect();
                    names.extend(new);
                }
                found
            }
            Request::Study(_) | Request::Explorability(_) | Request::Chokes { .. } | Request::Manifold(_) => {
                plan
            }
            _ => none,
        };
        let ([eye, target], count) = (settings.sight_heights(), settings.ray_count());
        let error = 98.0 / (count as f64).sqrt();
        let sentences = [
            methods.rays.then(|| {
                format!("Sampled: sight is by rays from eyes {eye} m over the floor to points {target} m over it, and may miss a narrow line.")
            }),
            methods.shares.then(|| format!("The share of an area rests on {count} rays, and is within {error:.1} points 19 times in 20.")),
            (methods.shares && settings.adaptive).then(|| {
                let first = Estimate::FIRST_RAYS;
                format!("Adaptive sampling stops if {first} agree, so a share within {:.0} points of none or all may show as that.", 300.0 / first as f64)
            }),
            methods.narrow.then(|| "Narrow lines are not searched for.".into()),
            Solid::assumed(level).filter(|_| methods.rays).map(Into::into),
            methods.plan.then(|| {
                let edges = if level.terrain.is_some() { " The navmesh's edges count as walls, though they lie a body's radius inside them." } else { "" };
                format!("Worked out in plan, on each floor by itself: eye height, low cover and sight between floors are ignored.{edges}")
            }),
        ];
        Some(sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")).filter(|terms| !terms.is_empty())
    }
}
