//! Works out a chain of named fields and regions over the surface samples (chapter 7).

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use serde::Serialize;

use super::arena::{Arena, Extent, Footing, Site};
use super::by_rays;
use super::reach::Reach;
use crate::InputError;
use crate::error::refuse;
use crate::field::Tiling;
use crate::geometry::convex;
use crate::mesh::Spot;
use crate::scene::{Measure, Operation, Recipe};
use crate::sight::{Gaze, Lens, View, Zone};

pub const USUAL_SAMPLES: usize = 20_000;
const MOST_FORMULAS: usize = 64;
/// Samples in one step.
const CHUNK: usize = 1024;

/// What a field's values are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub enum Unit {
    Seconds,
    Share,
    Metres,
    SquareMetres,
    Ratio,
    /// 1 inside, and 0 outside.
    Region,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub unit: Unit,
    /// Whether each value is exact at its sample. It is not once a region has been a source.
    pub exact: bool,
    /// Whether it depends on the timeline.
    pub timed: bool,
    /// For each sample. NaN where it has none.
    pub values: Arc<Vec<f64>>,
    /// A hash of its recipe and of all that it rests on.
    key: u64,
}

type Gauge = Box<dyn FnMut(Spot) -> f64>;

pub struct Workbook {
    pub tiling: Arc<Tiling>,
    /// The timeline's moment, in seconds.
    now: Option<f64>,
    /// What is still to do, the next last.
    todo: Vec<(String, Recipe)>,
    done: Vec<(String, Field)>,
    running: Option<(Gauge, Vec<f64>, Field)>,
    /// Fields of the same markers, settings and samples, which need not be worked out again.
    remembered: Vec<Field>,
}

/// The scene's formula of this name, or else the built-in one.
pub fn recipe_named(arena: &Arena, name: &str) -> Option<Recipe> {
    let own = arena
        .questions
        .formulas
        .iter()
        .find(|formula| formula.name == name)
        .map(|formula| formula.recipe.clone());
    let isovist = |measure| Some(Recipe::Isovist { measure });
    own.or_else(|| match &*name.to_lowercase().replace('-', " ") {
        _ if arena.team(name).is_some() || arena.markers.marks.iter().any(|mark| mark.name == name) => None,
        "openness" => isovist(Measure::Area),
        "perimeter" => isovist(Measure::Perimeter),
        "longest line" => isovist(Measure::LongestLine),
        "compactness" => isovist(Measure::Compactness),
        "exposure" => Some(Recipe::Exposure { from: None }),
        _ => None,
    })
}

pub fn inputs(recipe: &Recipe) -> Vec<&str> {
    match recipe {
        Recipe::Arrival { from } | Recipe::FirstSeen { from } | Recipe::Visibility { from } => vec![from],
        Recipe::Exposure { from } => from.as_deref().into_iter().collect(),
        Recipe::Isovist { .. } => Vec::new(),
        Recipe::Range { of, .. } => vec![of],
        Recipe::Combine { of, other, .. } => vec![of, other],
    }
}

impl Workbook {
    /// Plans the formula of this name, and all that it rests on.
    pub fn new(
        arena: &Arena,
        tiling: Arc<Tiling>,
        name: &str,
        now: Option<f64>,
        remembered: Vec<Field>,
    ) -> Result<Self, InputError> {
        fn plan(
            arena: &Arena,
            name: &str,
            path: &mut Vec<String>,
            todo: &mut Vec<(String, Recipe)>,
        ) -> Result<(), InputError> {
            let Some(recipe) = recipe_named(arena, name).filter(|_| todo.iter().all(|known| known.0 != name))
            else {
                return Ok(());
            };
            let namesakes = arena.questions.formulas.iter().filter(|formula| formula.name == name).count();
            if path.iter().any(|above| above == name) {
                refuse!("{name} rests on itself: {} → {name}", path.join(" → "));
            } else if namesakes > 1
                || arena.team(name).is_some()
                || arena.markers.marks.iter().any(|mark| mark.name == name)
            {
                refuse!("two things are named {name}. Rename one");
            }
            path.push(name.into());
            inputs(&recipe).into_iter().try_for_each(|input| plan(arena, input, path, todo))?;
            todo.extend(path.pop().map(|name| (name, recipe)));
            Ok(())
        }
        if arena.questions.formulas.len() > MOST_FORMULAS {
            refuse!("a scene can have up to {MOST_FORMULAS} fields and regions");
        }
        let mut todo = Vec::new();
        plan(arena, name, &mut Vec::new(), &mut todo)?;
        if todo.is_empty() {
            refuse!(
                "no field or region is named \"{name}\". Built in are openness, exposure, perimeter, longest-line and compactness"
            );
        }
        todo.reverse();
        Ok(Self { tiling, now, todo, done: Vec::new(), running: None, remembered })
    }

    /// Does a little, and returns how far along it is, or `None` once it is done.
    pub fn step(&mut self, arena: &Arena) -> Result<Option<f64>, InputError> {
        let Some((name, recipe)) = self.todo.last().cloned() else { return Ok(None) };
        let (mut gauge, mut values, mut field) = match self.running.take() {
            Some(running) => running,
            None => self.begin(arena, &recipe).map_err(|error| error.within(&name))?,
        };
        let spots = &self.tiling.spots;
        if field.values.is_empty() {
            values.extend(spots[values.len()..].iter().take(CHUNK).map(|&spot| gauge(spot)));
            if values.len() < spots.len() {
                let share = (self.done.len() as f64 + values.len() as f64 / spots.len() as f64)
                    / (self.done.len() + self.todo.len()) as f64;
                self.running = Some((gauge, values, field));
                return Ok(Some(share));
            }
            field.values = Arc::new(values);
        }
        self.todo.pop();
        self.done.push((name, field));
        Ok(Some(self.done.len() as f64 / (self.done.len() + self.todo.len()) as f64))
    }

    /// Each field so far. The one asked for comes last.
    pub fn fields(&self) -> impl DoubleEndedIterator<Item = &Field> {
        self.done.iter().map(|done| &done.1)
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.done.iter().find(|done| done.0 == name).map(|done| &done.1)
    }

    /// A finished region, or else a team or a mark.
    pub fn site(&self, arena: &Arena, name: &str) -> Result<Site, InputError> {
        match self.field(name) {
            None => arena.site(name),
            Some(_) => Site::of_zone(name, self.zone(arena, &self.members(arena, name)?)),
        }
    }

    /// For each sample, 1 if it lies in a finished region or in an area.
    pub fn members(&self, arena: &Arena, name: &str) -> Result<Arc<Vec<f64>>, InputError> {
        match self.field(name) {
            Some(field) if field.unit == Unit::Region => Ok(field.values.clone()),
            Some(_) => refuse!("{name} is a field. A range of its values makes a region"),
            None => match arena.site(name)?.extent {
                Extent::Floor(zone) => Ok(Arc::new(
                    self.tiling
                        .spots
                        .iter()
                        .map(|&spot| zone.contains(&arena.surfaces.sight, spot).into())
                        .collect(),
                )),
                Extent::Points(_) => refuse!("{name} has only points, and this needs an area or a region"),
            },
        }
    }

    fn zone(&self, arena: &Arena, members: &[f64]) -> Zone {
        let mut pieces = Vec::new();
        self.tiling.pieces(
            |sample| (members[sample] == 1.0).then_some(()),
            |triangle, piece, ()| pieces.push((triangle, piece.to_vec())),
        );
        Zone::new(&arena.surfaces.sight, pieces)
    }

    /// The field has its values already unless they are the gauge's to find.
    fn begin(&self, arena: &Arena, recipe: &Recipe) -> Result<(Gauge, Vec<f64>, Field), InputError> {
        let sources: Vec<&Field> = inputs(recipe).into_iter().filter_map(|name| self.field(name)).collect();
        let reads_time =
            matches!(recipe, Recipe::Range { until_now: true, .. } | Recipe::Exposure { from: Some(_) });
        let now = match self.now {
            None if reads_time => refuse!("it follows the timeline, so it needs a time"),
            now => now.filter(|_| reads_time).unwrap_or_default(),
        };
        let mut hasher = DefaultHasher::new();
        (format!("{recipe:?}"), now.to_bits(), sources.iter().map(|source| source.key).collect::<Vec<_>>())
            .hash(&mut hasher);
        let (key, none): (_, Gauge) = (hasher.finish(), Box::new(|_| f64::NAN));
        if let Some(known) = self.remembered.iter().find(|field| field.key == key) {
            return Ok((none, Vec::new(), known.clone()));
        }
        let timed = reads_time || sources.iter().any(|source| source.timed);
        let field = |unit, exact, values| Field {
            unit,
            exact: exact && arena.sampled.is_none(),
            timed,
            values: Arc::new(values),
            key,
        };
        let region = |values| field(Unit::Region, sources.iter().all(|source| source.exact), values);
        Ok(match recipe {
            Recipe::Range { of, above, up_to, .. } => {
                let Some(source) = self.field(of).filter(|source| source.unit != Unit::Region) else {
                    refuse!("no field is named \"{of}\"");
                };
                if reads_time && source.unit != Unit::Seconds {
                    refuse!("{of} is not in seconds, so its range cannot end at the timeline's moment");
                }
                let (low, high) = (
                    above.unwrap_or(f64::NEG_INFINITY),
                    if reads_time { now } else { up_to.unwrap_or(f64::INFINITY) },
                );
                (
                    none,
                    Vec::new(),
                    region(
                        source.values.iter().map(|&value| (low < value && value <= high).into()).collect(),
                    ),
                )
            }
            Recipe::Combine { operation, of, other } => {
                let (first, second) = (self.members(arena, of)?, self.members(arena, other)?);
                let both = first.iter().zip(second.iter()).map(|(&a, &b)| (a == 1.0, b == 1.0));
                let holds = both.map(|(a, b)| match operation {
                    Operation::Union => a || b,
                    Operation::Intersection => a && b,
                    Operation::Difference => a && !b,
                    Operation::SymmetricDifference => a != b,
                });
                (none, Vec::new(), region(holds.map(f64::from).collect()))
            }
            _ => {
                let (unit, gauge) = self.gauge(arena, recipe, now)?;
                // A region is empty early in the round, and then nothing comes from it.
                (
                    gauge.unwrap_or(none),
                    Vec::new(),
                    field(
                        unit,
                        sources.is_empty() && !reads_time && !self.starts_in_area(arena, recipe),
                        Vec::new(),
                    ),
                )
            }
        })
    }

    fn starts_in_area(&self, arena: &Arena, recipe: &Recipe) -> bool {
        matches!(recipe, Recipe::FirstSeen { from } if arena.site(from).is_ok_and(|site| matches!(site.extent, Extent::Floor(_))))
    }

    fn gauge(&self, arena: &Arena, recipe: &Recipe, now: f64) -> Result<(Unit, Option<Gauge>), InputError> {
        let (sight, pace, mut gaze) = (arena.surfaces.sight.clone(), arena.settings.pace(), Gaze::default());
        let source = |name: &str| match self.field(name) {
            Some(field) if field.unit == Unit::Region && !field.values.contains(&1.0) => Ok(None),
            _ => self.site(arena, name).map(Some),
        };
        let watched_from = |zone: Zone| {
            Site::of_zone("", zone)
                .ok()
                .map(|site| site.watcher(&arena.surfaces.sight, arena.optics()))
                .transpose()
        };
        Ok(match recipe {
            Recipe::Arrival { from } => {
                (Unit::Seconds, source(from)?.map(|site| arrival(arena, &site)).transpose()?)
            }
            Recipe::Visibility { from } => {
                (Unit::Share, source(from)?.map(|site| site.watcher(&sight, arena.optics())).transpose()?)
            }
            Recipe::FirstSeen { from } => {
                let Some(site) = source(from)? else { return Ok((Unit::Seconds, None)) };
                let flood = arena.flood(&arena.footing(&site)?, &[])?;
                if let Some(optics) = arena.optics().cloned() {
                    let posts = by_rays::posts(arena.surfaces, &optics, &flood, by_rays::FOR_A_FIELD)?;
                    let seconds = move |spot| {
                        let target = optics.target(spot);
                        posts
                            .iter()
                            .find(|post| optics.sees(post.1.eye, target))
                            .map_or(f64::NAN, |post| post.0 / pace)
                    };
                    return Ok((Unit::Seconds, Some(Box::new(seconds))));
                }
                let reach = Reach::new(arena.surfaces, &flood);
                let mut watcher = site.watcher(&sight, arena.optics())?;
                let seconds = move |spot| match watcher(spot) {
                    0.0 => reach
                        .first_to_see(&sight, spot, f64::INFINITY, &mut gaze)
                        .map_or(f64::NAN, |seen| seen.0 / pace),
                    _ => 0.0,
                };
                (Unit::Seconds, Some(Box::new(seconds)))
            }
            Recipe::Exposure { from: None } => (
                Unit::Share,
                watched_from(Zone::whole(&arena.surfaces.walk).onto(&arena.surfaces.walk, &sight).0)?,
            ),
            Recipe::Exposure { from: Some(from) } => {
                let Some(site) = source(from)? else { return Ok((Unit::Share, None)) };
                let mut seconds = arrival(arena, &site)?;
                let reached: Vec<f64> =
                    self.tiling.spots.iter().map(|&spot| (seconds(spot) <= now).into()).collect();
                (
                    Unit::Share,
                    Some(
                        watched_from(self.zone(arena, &reached))?
                            .map_or_else(|| site.watcher(&sight, arena.optics()), Ok)?,
                    ),
                )
            }
            &Recipe::Isovist { measure } => isovist(arena, measure),
            Recipe::Range { .. } | Recipe::Combine { .. } => (Unit::Region, None),
        })
    }
}

fn arrival(arena: &Arena, from: &Site) -> Result<Gauge, InputError> {
    let (sight, walk, pace) =
        (arena.surfaces.sight.clone(), arena.surfaces.walk.clone(), arena.settings.pace());
    let (footing, mut gaze) = (arena.footing(from)?, Gaze::default());
    let flood = arena.flood(&footing, &[])?;
    Ok(Box::new(move |spot| {
        let Some(spot) = walk.carry(spot, &sight) else { return f64::NAN };
        let straight = match &footing {
            Footing::Floor(zone) => {
                zone.nearest_seen(&walk, spot, &mut gaze).map(|near| walk.length_along(spot, near.point))
            }
            Footing::Points(_) => None,
        };
        flood.distance(spot).into_iter().chain(straight).fold(f64::NAN, f64::min) / pace
    }))
}

fn isovist(arena: &Arena, measure: Measure) -> (Unit, Option<Gauge>) {
    let (sight, unit, mut view) =
        (arena.surfaces.sight.clone(), arena.settings.metres_per_unit, View::default());
    let gauge = move |spot| {
        view.look(&sight, spot, &Lens::default());
        let perimeter = || convex::sides(view.outline()).map(|[a, b]| a.distance(b)).sum::<f64>();
        match measure {
            Measure::Area => view.area() * unit * unit,
            Measure::Perimeter => perimeter() * unit,
            Measure::LongestLine => {
                view.outline().iter().fold(0f64, |most, point| most.max(point.distance(view.eye()))) * unit
            }
            Measure::Compactness => 4.0 * std::f64::consts::PI * view.area() / perimeter().powi(2),
        }
    };
    let unit = match measure {
        Measure::Area => Unit::SquareMetres,
        Measure::Perimeter | Measure::LongestLine => Unit::Metres,
        Measure::Compactness => Unit::Ratio,
    };
    (unit, Some(Box::new(gauge)))
}

impl Arena<'_> {
    pub fn spacing(&self) -> f64 {
        self.questions.spacing.unwrap_or_else(|| Tiling::spacing_for(&self.surfaces.sight, USUAL_SAMPLES))
    }

    /// A team, a mark, or a region that does not follow the timeline.
    pub fn site_or_region(&self, name: &str) -> Result<Site, InputError> {
        if recipe_named(self, name).is_none() {
            return self.site(name);
        }
        let mut book = Workbook::new(
            self,
            Arc::new(Tiling::new(&self.surfaces.sight, self.spacing())?),
            name,
            None,
            Vec::new(),
        )?;
        while book.step(self)?.is_some() {}
        book.site(self, name)
    }
}
