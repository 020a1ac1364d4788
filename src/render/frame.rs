//! What the page asks to have drawn. Widths are in CSS pixels, and distances in the level's units.

use serde::Deserialize;

use crate::geometry::Point;

/// Red, green, blue and opacity, from 0 to 1.
pub type Colour = [f32; 4];

/// How the rows of an uploaded layer are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub enum LayerKind {
    /// Three points.
    Triangles,
    /// Three points, and the distance at which they appear.
    Fog,
    /// One point.
    Dots,
    /// Two points.
    Lines,
    /// Three points, of which the last two make a line.
    Rims,
    /// A point and the distance at which a line through all of them gets there.
    Route,
    /// Two points. Lines that follow on are joined with mitres.
    Walls,
    /// A window of a flood.
    Windows,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct Frame {
    /// The one that its layers were uploaded with.
    pub origin: Point,
    /// How much of the canvas to draw on, in device pixels from its bottom left.
    pub size: [i32; 2],
    /// The point of the level in the middle of that.
    pub centre: Point,
    /// CSS pixels for one unit.
    pub scale: f64,
    pub y_down: bool,
    pub pixel_ratio: f64,
    /// Bottom first.
    pub paints: Vec<Paint>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub enum Paint {
    /// For triangles and fog.
    Fill(FillPaint),
    /// For dots, lines, rims, routes and walls.
    Stroke(StrokePaint),
    Flood(FloodPaint),
    /// For fog, whose last number is then any value.
    Heat(HeatPaint),
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields))]
pub struct FillPaint {
    pub layer: u32,
    pub colour: Colour,
    /// The colour of the grid or the hatching.
    pub ink: Option<Colour>,
    /// The grid's spacing. With an ink and no grid, the fill is hatched.
    pub grid: Option<f32>,
    /// Fog shows what has appeared by this distance, fading in over `fade`.
    pub until: Option<f32>,
    pub fade: Option<f32>,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields))]
pub struct StrokePaint {
    pub layer: u32,
    pub colour: Colour,
    pub width: f32,
    pub dash: Option<f32>,
    /// A route is drawn up to this distance, and pales over the `fade` before it.
    pub until: Option<f32>,
    pub fade: Option<f32>,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct HeatPaint {
    pub layer: u32,
    /// Seven colours, evenly spread from the first value of `scale` to the second.
    pub ramp: Vec<Colour>,
    pub scale: [f32; 2],
    /// The least and the greatest value that are drawn.
    pub shown: [f32; 2],
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub struct FloodPaint {
    /// The triangles to paint.
    pub floor: u32,
    /// Each team's windows and colour. At most eight teams are drawn.
    pub teams: Vec<(u32, Colour)>,
    /// No distance is longer.
    pub farthest: f32,
    /// How far the fronts have come.
    pub until: f32,
    pub mode: FloodMode,
    /// The band holds what the first two teams reach within this distance of each other.
    pub band: f32,
    /// The distance between lines of equal time.
    pub rings: f32,
    /// The colour of the meeting line and the band.
    pub ink: Colour,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub enum FloodMode {
    Overlap = 0,
    Meet = 1,
    Band = 2,
}
