//! Turns the rows of a layer into what its shader reads.

use lyon::math::point;
use lyon::path::Path;
use lyon::tessellation::{
    BuffersBuilder, LineJoin, StrokeOptions, StrokeTessellator, StrokeVertex, VertexBuffers,
};

use super::LayerKind;
use crate::geometry::Point;

/// Positions become relative to the origin, so that `f32` holds a level that lies far from 0, 0.
pub fn build(kind: LayerKind, rows: &[f64], origin: Point) -> Vec<f32> {
    let at = |row: &[f64], i: usize| [(row[2 * i] - origin.x) as f32, (row[2 * i + 1] - origin.y) as f32];
    let mut out = Vec::with_capacity(2 * rows.len());
    let mut line =
        |[ax, ay]: [f32; 2], [bx, by]: [f32; 2], [from, to]: [f32; 2]| out.extend([ax, ay, bx, by, from, to]);
    match kind {
        LayerKind::Dots => rows.chunks_exact(2).for_each(|row| line(at(row, 0), at(row, 0), [0.0; 2])),
        LayerKind::Lines => rows.chunks_exact(4).for_each(|row| line(at(row, 0), at(row, 1), [0.0; 2])),
        LayerKind::Rims => rows.chunks_exact(6).for_each(|row| line(at(row, 1), at(row, 2), [0.0; 2])),
        LayerKind::Route => {
            for pair in rows.as_chunks::<3>().0.windows(2) {
                line(at(&pair[0], 0), at(&pair[1], 0), [pair[0][2] as f32, pair[1][2] as f32]);
            }
        }
        LayerKind::Triangles | LayerKind::Fog => {
            for row in rows.chunks_exact(if kind == LayerKind::Fog { 7 } else { 6 }) {
                let appears = row.get(6).map_or(0.0, |&distance| distance as f32);
                out.extend([0, 1, 2].map(|i| at(row, i)).map(|[x, y]| [x, y, appears]).as_flattened());
            }
        }
        LayerKind::Windows => {
            for row in rows.chunks_exact(13) {
                out.extend([0, 1, 2, 3].map(|i| at(row, i)).as_flattened());
                out.extend(row[8..].iter().map(|&value| value as f32));
            }
        }
        LayerKind::Walls => out = mitred(rows.chunks_exact(4).map(|row| [at(row, 0), at(row, 1)]).collect()),
    }
    out
}

/// Triangles whose corners are a point on the line, and the way to push it for a width of 2.
fn mitred(lines: Vec<[[f32; 2]; 2]>) -> Vec<f32> {
    // The tessellator merges points by an absolute distance, so it gets every level at one size.
    let scale =
        1e4 / lines.as_flattened().as_flattened().iter().fold(f32::MIN_POSITIVE, |most, v| most.max(v.abs()));
    let scaled = |[x, y]: [f32; 2]| point(x * scale, y * scale);
    let mut path = Path::builder();
    for run in lines.chunk_by(|a, b| a[1] == b[0]) {
        let closed = run[0][0] == run[run.len() - 1][1];
        path.begin(scaled(run[0][0]));
        for line in &run[..run.len() - usize::from(closed)] {
            path.line_to(scaled(line[1]));
        }
        path.end(closed);
    }
    let options = StrokeOptions::tolerance(0.01)
        .with_line_width(0.02)
        .with_line_join(LineJoin::MiterClip)
        .with_miter_limit(2.0);
    let mut mesh: VertexBuffers<[f32; 4], u32> = VertexBuffers::new();
    let corner = |vertex: StrokeVertex| {
        let (at, push) = (vertex.position_on_path() / scale, vertex.normal().with_max_length(2.0));
        [at.x, at.y, push.x, push.y]
    };
    StrokeTessellator::new()
        .tessellate_path(&path.build(), &options, &mut BuffersBuilder::new(&mut mesh, corner))
        .expect("the points are finite, and u32 can index them");
    mesh.indices.iter().flat_map(|&index| mesh.vertices[index as usize]).collect()
}
