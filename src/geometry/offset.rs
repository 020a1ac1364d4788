use geo::Buffer;
use geo::algorithm::buffer::{BufferStyle, LineCap, LineJoin};

use super::Point;

/// The turn, in radians, of each chord that stands for a rounded corner. A chord cuts in by under
/// 1% of the radius.
const CHORD: f64 = std::f64::consts::PI / 12.0;

/// All that lies within `radius` of the lines, as polygons that do not overlap.
pub fn thicken(lines: impl IntoIterator<Item = Vec<Point>>, radius: f64) -> geo::MultiPolygon {
    let lines: geo::MultiLineString = lines.into_iter().map(geo::LineString::from).collect();
    let style = BufferStyle::new(radius).line_join(LineJoin::Round(CHORD)).line_cap(LineCap::Round(CHORD));
    lines.buffer_with_style(style)
}
