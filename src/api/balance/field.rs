//! A named field or region, as figures and as a picture.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Brief;
use crate::InputError;
use crate::api::job::Started;
use crate::api::{Engine, Job, Response, Rows, Status};
use crate::balance::{Field, Unit, Workbook, recipe_named};
use crate::error::refuse;
use crate::field::Tiling;
use crate::geometry::convex;
use crate::scene::{Place, Recipe, Revision};

/// A draft has samples this many times as far apart.
const DRAFT: f64 = 3.0;

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct FieldRequest {
    pub brief: Brief,
    /// One of the scene's formulas, or `openness`, `exposure`, `perimeter`, `longest-line` or `compactness`.
    pub name: String,
    /// The timeline's moment, in seconds, for a formula that follows it.
    pub now: Option<f64>,
    /// Where to read the value of the nearest sample.
    pub points: Option<Vec<Place>>,
    /// Whether to return every sample.
    pub samples: Option<bool>,
    /// Whether to return triangles to draw.
    pub picture: Option<bool>,
    /// A quick first answer, on a ninth of the samples.
    pub draft: Option<bool>,
    /// Whether to keep the fields for the next request, and use those kept from the last.
    pub remember: Option<bool>,
    /// Also works it out for an earlier revision, on the same samples.
    pub before: Option<Revision>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct FieldResponse {
    pub name: String,
    pub unit: Unit,
    /// Whether each value is exact at its sample. The figures over all samples never are.
    pub exact: bool,
    /// If it follows the timeline, the latest time in the fields that it rests on.
    pub duration: Option<f64>,
    pub sample_count: usize,
    pub spacing: f64,
    pub spread: Figures,
    /// At the points. Absent off the floor, and where the field has no value.
    pub values: Vec<Option<f64>>,
    /// Each sample's x, y, area and value.
    pub samples: Option<Rows<4>>,
    pub before: Option<Figures>,
    /// After, less before, on the floor that both have.
    pub change: Option<Figures>,
}

/// Values are weighted by area. The figures are absent if no sample has a value.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Figures {
    pub least: Option<f64>,
    pub mean: Option<f64>,
    pub most: Option<f64>,
    /// The floor that has a value other than 0, in the level's units and as a share.
    pub area: f64,
    pub share: f64,
    /// Triangles with their values. Of a combined region, floor that is only in its first input has ⅓,
    /// and floor that is only in its second ⅔.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "bindings", ts(optional))]
    pub picture: Option<Rows<7>>,
}

/// The samples and fields of the last draft and of the last full answer.
#[derive(Debug, Default)]
pub(in crate::api) struct Memory([Option<Kept>; 2]);
type Kept = (Brief, Arc<Tiling>, Vec<Field>);

pub(in crate::api) fn field(engine: &Engine, request: &FieldRequest) -> Started {
    let (arena, draft) = (engine.arena(&request.brief)?, request.draft == Some(true));
    if request.now.is_some_and(|now| !(now >= 0.0 && now.is_finite())) {
        refuse!("a time must be 0 seconds or more");
    }
    let spacing = arena.spacing() * if draft { DRAFT } else { 1.0 };
    let kept = engine.memory().0[usize::from(draft)]
        .clone()
        .filter(|kept| request.remember == Some(true) && kept.1.spacing() == spacing);
    let (tiling, known) = match kept {
        Some((old, tiling, fields)) => {
            let same = (&old.markers, old.settings) == (&request.brief.markers, request.brief.settings);
            (tiling, if same { fields } else { Vec::new() })
        }
        None => (Arc::new(Tiling::new(&engine.surfaces().sight, spacing)?), Vec::new()),
    };
    let mut books = vec![(
        engine.clone(),
        request.brief.clone(),
        Workbook::new(&arena, tiling, &request.name, request.now, known)?,
    )];
    if let Some(before) = &request.before {
        let (old, brief) = request.brief.earlier(before)?;
        let tiling = Arc::new(Tiling::new(&old.surfaces().sight, spacing)?);
        let book = Workbook::new(&old.arena(&brief)?, tiling, &request.name, request.now, Vec::new())?;
        books.push((old, brief, book));
    }
    let request = request.clone();
    Ok(Job::new(move || {
        let count = books.len() as f64;
        for (index, (engine, brief, book)) in books.iter_mut().enumerate() {
            let step = book
                .step(&engine.arena(brief)?)
                .map_err(|error| if index > 0 { error.within("before") } else { error });
            if let Some(share) = step? {
                return Ok(Status::Working((index as f64 + share) / count));
            }
        }
        let (engine, brief, book) = &books[0];
        if request.remember == Some(true) {
            engine.memory().0[usize::from(draft)] =
                Some((brief.clone(), book.tiling.clone(), book.fields().cloned().collect()));
        }
        Ok(Response::Field(Box::new(describe(&request, &books)?)).into())
    }))
}

fn describe(
    request: &FieldRequest,
    books: &[(Engine, Brief, Workbook)],
) -> Result<FieldResponse, InputError> {
    let last = |book: &Workbook| book.fields().next_back().expect("a plan is not empty").clone();
    let (engine, brief, book) = &books[0];
    let (arena, sight, tiling, field) =
        (engine.arena(brief)?, &engine.surfaces().sight, &book.tiling, last(book));
    let (values, pictured) = (&field.values, request.picture == Some(true));
    let colours = match recipe_named(&arena, &request.name).filter(|_| books.len() == 1) {
        Some(Recipe::Combine { of, other, .. }) => {
            let (first, second) = (book.members(&arena, &of)?, book.members(&arena, &other)?);
            let only =
                |i: usize| if first[i] == second[i] { 0.0 } else { (first[i] + 2.0 * second[i]) / 3.0 };
            Arc::new((0..values.len()).map(|i| if values[i] == 1.0 { 1.0 } else { only(i) }).collect())
        }
        _ => values.clone(),
    };
    let earlier = books.get(1).map(|(old, _, book)| {
        let (mesh, before) = (&old.surfaces().sight, last(book).values);
        let change = tiling.spots.iter().zip(values.iter()).map(|(&spot, value)| {
            // A sample that an edit has cut is no longer at the same point, and so cannot be compared.
            let twin = mesh.carry(spot, sight).and_then(|spot| book.tiling.sample_at(spot));
            let twin =
                twin.filter(|&twin| book.tiling.spots[twin].point.distance(spot.point) <= sight.tolerance());
            twin.map_or(f64::NAN, |twin| {
                Some(value - before[twin])
                    .filter(|change| change.abs() > 1e-9 * value.abs().max(1.0) || change.is_nan())
                    .unwrap_or(0.0)
            })
        });
        let change: Vec<f64> = change.collect();
        [
            spread(&book.tiling, &before, pictured.then_some(&before)),
            spread(tiling, &change, pictured.then_some(&change)),
        ]
    });
    let [before, change] = earlier.map_or([None, None], |both| both.map(Some));
    let at = |&place: &Place| {
        Some(values[tiling.sample_at(sight.locate(place)?)?]).filter(|value| !value.is_nan())
    };
    let rows = tiling.spots.iter().zip(&tiling.weights).zip(values.iter());
    let times = book
        .fields()
        .filter(|field| field.unit == Unit::Seconds)
        .flat_map(|field| field.values.iter().copied());
    let crossing = arena.seconds(2.0 * sight.bounds().diagonal());
    Ok(FieldResponse {
        name: request.name.clone(),
        unit: field.unit,
        exact: field.exact,
        duration: field
            .timed
            .then(|| Some(times.fold(f64::NAN, f64::max)).filter(|&latest| latest > 0.0).unwrap_or(crossing)),
        sample_count: values.len(),
        spacing: tiling.spacing(),
        spread: spread(tiling, values, pictured.then_some(&colours)),
        values: request.points.iter().flatten().map(at).collect(),
        samples: (request.samples == Some(true)).then(|| {
            let mut samples = Rows::default();
            for ((&spot, &area), &value) in rows {
                samples.push_between([sight.position_of(spot); 2], [spot.point.x, spot.point.y, area, value]);
            }
            samples
        }),
        before,
        change,
    })
}

pub(in crate::api) fn spread(tiling: &Tiling, values: &[f64], colours: Option<&[f64]>) -> Figures {
    let known = || values.iter().zip(&tiling.weights).filter(|(value, _)| !value.is_nan());
    let area = known().filter(|(value, _)| **value != 0.0).fold(0.0, |sum, (_, weight)| sum + weight);
    let mean = known().map(|(value, weight)| value * weight).sum::<f64>()
        / known().map(|(_, weight)| weight).sum::<f64>();
    let picture = colours.map(|colours| {
        let mut rows = Rows::default();
        tiling.pieces(
            |sample| Some(colours[sample]).filter(|value| !value.is_nan()),
            |triangle, piece, value| {
                rows.lay(
                    tiling.mesh(),
                    triangle,
                    convex::fan(piece).map(|[a, b, c]| [a.x, a.y, b.x, b.y, c.x, c.y, value]),
                )
            },
        );
        rows
    });
    Figures {
        least: known().map(|known| *known.0).reduce(f64::min),
        mean: Some(mean).filter(|mean| !mean.is_nan()),
        most: known().map(|known| *known.0).reduce(f64::max),
        area,
        share: area / tiling.weights.iter().sum::<f64>(),
        picture,
    }
}
