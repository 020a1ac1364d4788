//! The guards' rounds, and their cones at one moment.

use serde::Serialize;

use crate::InputError;
use crate::api::job::Started;
use crate::api::{Brief, Engine, Job, Response, Rows, ViewRequest, sight};
use crate::error::refuse;
use crate::scene::{Camera, Guard, MarkKind, Position, Repair};
use crate::stealth::{Garrison, Patrol, Span};

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct PatrolsResponse {
    /// One for each of the scene's guards.
    pub guards: Vec<GuardRound>,
    /// Of the guards that have no fault.
    pub span: Span,
    /// A guard with the usual settings and no waypoints.
    pub blank: Guard,
    /// A guard for each patrol line that is drawn on the level.
    pub drawn: Vec<Guard>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct GuardRound {
    pub name: String,
    /// The seconds of one round. Absent if it has a fault or no waypoints.
    pub period: Option<f64>,
    /// How far into its round it is at time 0.
    pub phase: f64,
    /// Whether it never moves or turns.
    pub still: bool,
    pub length: f64,
    /// Time, x, y and heading, through one round from its own start, as in a patrol table.
    pub rows: Rows<4>,
    /// The rows' points, with their heights.
    #[serde(skip)]
    pub positions: Vec<Position>,
    /// The two ends of each straight walk.
    pub walks: Rows<4>,
    pub fault: Option<Repair>,
}

/// For each guard, its patrol or its fault, unless it has no waypoints.
type Posts = Vec<Option<Result<Patrol, Repair>>>;

fn posts(engine: &Engine, brief: &Brief) -> Result<Posts, InputError> {
    let ground = engine.beat(&brief.settings)?;
    let guards = Garrison::roster(&brief.markers.stealth)?.iter();
    Ok(guards.map(|guard| (!guard.waypoints.is_empty()).then(|| Patrol::new(&ground, guard))).collect())
}

pub(in crate::api) fn patrols(engine: &Engine, brief: &Brief) -> Started {
    let (posts, Brief { markers, settings, .. }) = (posts(engine, brief)?, brief);
    let rounds = markers.stealth.guards.iter().zip(&posts).map(|(guard, post)| {
        let patrol = post.as_ref().and_then(|post| post.as_ref().ok());
        let (mut rows, mut positions, mut walks, mut length) =
            (Rows::default(), Vec::new(), Rows::default(), 0.0);
        for (patrol, legs) in patrol
            .iter()
            .flat_map(|patrol| patrol.strides.chunk_by(|a, b| a.runs_into(b)).map(move |legs| (patrol, legs)))
        {
            let ends = [(&legs[0], 0), (&legs[legs.len() - 1], 1)].map(|(stride, end)| {
                let at = patrol.position(stride, end);
                (at, [stride.times[end], at.point.x, at.point.y, stride.headings[end]])
            });
            for (at, row) in ends {
                if rows.0.last() != Some(&row) {
                    rows.extend([row]);
                    positions.push(at);
                }
            }
            let [from, to] = ends.map(|end| end.0);
            if from != to {
                walks.push_between([from, to], [from.point, to.point]);
                length += from.distance(to);
            }
        }
        GuardRound {
            name: guard.name.clone(),
            period: patrol.map(|patrol| patrol.period),
            phase: patrol.map_or(0.0, |patrol| patrol.phase),
            still: patrol.is_some_and(Patrol::is_still),
            length,
            rows,
            positions,
            walks,
            fault: post.as_ref().and_then(|post| post.as_ref().err().cloned()),
        }
    });
    let lines = markers.marks.iter().filter(|mark| mark.kind == MarkKind::Patrol);
    Ok(Job::done(Response::Patrols(PatrolsResponse {
        guards: rounds.collect(),
        span: Garrison::of(posts.into_iter().flatten().flatten().collect(), &markers.stealth)?.span,
        blank: Guard::new("Guard", settings),
        drawn: lines.map(|mark| Guard::along(mark, settings)).collect(),
    })))
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct ConesResponse {
    pub time: f64,
    /// One for each of the scene's guards. Absent for one with a fault or no waypoints.
    pub cones: Vec<Option<GuardCone>>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct GuardCone {
    pub at: Position,
    pub heading: f64,
    /// Triangles, as in a view.
    pub fan: Rows<6>,
}

pub(in crate::api) fn cones(engine: &Engine, brief: &Brief, time: f64) -> Started {
    if !(0.0..=1e9).contains(&time) {
        refuse!("a time must be from 0 to 1e9 seconds");
    }
    let (mesh, mut cones) = (&engine.surfaces().sight, Vec::new());
    for post in posts(engine, brief)? {
        let cone = post.and_then(Result::ok).map(|patrol| {
            let (eye, lens) = patrol.eye(time);
            let cameras = vec![Camera { lens, ..mesh.place(eye).into() }];
            let Response::View(view) =
                sight::view(engine, &ViewRequest { cameras, shapes: true })?.finish()?
            else {
                unreachable!("a response has the variant of its request")
            };
            Ok::<_, InputError>(GuardCone {
                at: mesh.position_of(eye),
                heading: lens.heading.unwrap_or_default(),
                fan: view.fans.unwrap_or_default(),
            })
        });
        cones.push(cone.transpose()?);
    }
    Ok(Job::done(Response::Cones(ConesResponse { time, cones })))
}
