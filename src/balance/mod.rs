//! Who gets where first, after Türk, *Gameplay Analysis of Competitive Games to Support the Game
//! Design Process* (2020).

mod meeting;
mod territory;

pub use meeting::{MeetingPoint, meeting_points};
pub use territory::Territory;
