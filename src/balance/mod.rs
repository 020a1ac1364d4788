//! Who gets where first, and who can see whom, after Türk, *Gameplay Analysis of Competitive Games to
//! Support the Game Design Process* (2020).

mod arena;
mod by_rays;
mod chokes;
mod compare;
mod cover;
mod fields;
mod first_sight;
mod meeting;
mod reach;
mod rules;
mod sightlines;
mod territory;
mod timings;
mod trip;

pub use arena::{Arena, Extent, Footing, Site, inner_corners};
pub use by_rays::longest_lines;
pub use chokes::{Choke, Chokes};
pub use compare::{Comparison, RuleChange, SightChange, TimeChange, compare};
pub use cover::{ExposedRoute, Watch, Waypoint};
pub use fields::{Field, Unit, Workbook, inputs, recipe_named};
pub use meeting::{MeetingPoint, meeting_points};
pub use rules::{Evidence, Finding, Verdict, Warden, beside, figure};
pub use sightlines::{Sightline, Sightlines, Survey};
pub use territory::Territory;
pub use timings::{Arrival, Encounter, Moment, Rotation, SiteTimes, Timings};
pub use trip::Trip;
