//! Maps of the kinds that the paper was tested on: obstacles of one shape, on about 18% of a square.

use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};

use crate::InputError;
use crate::error::refuse;
use crate::geometry::{Bounds, Point, Random, convex};

/// The paper's maps were 82% walkable.
const BLOCKED: f64 = 0.18;
const ATTEMPTS: usize = 1500;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS))]
pub enum MapKind {
    Squares,
    Rectangles,
    Triangles,
    Polygons,
    Circles,
    Mixed,
    /// Blobs with bays.
    FreeForm,
}

impl MapKind {
    pub const ALL: [Self; 7] = [
        Self::Squares,
        Self::Rectangles,
        Self::Triangles,
        Self::Polygons,
        Self::Circles,
        Self::Mixed,
        Self::FreeForm,
    ];

    pub fn name(self) -> &'static str {
        ["squares", "rectangles", "triangles", "polygons", "circles", "mixed", "free-form"][self as usize]
    }

    /// Round 0, 0, and about 1 in radius.
    fn outline(self, random: &mut Random) -> Vec<Point> {
        let turn = TAU * random.share();
        let ring = |count: usize, radius: &dyn Fn(f64) -> f64| {
            let angles = (0..count).map(|corner| TAU * corner as f64 / count as f64);
            angles.map(|angle| Point::from_angle(angle + turn) * radius(angle)).collect()
        };
        let block = |x: f64, y: f64| [[-x, -y], [x, -y], [x, y], [-x, y]].map(Point::from).into();
        match self {
            Self::Squares => block(0.85, 0.85),
            Self::Rectangles => {
                let [long, short] = [1.0 + 0.6 * random.share(), 0.35 + 0.3 * random.share()];
                if random.chance(0.5) { block(long, short) } else { block(short, long) }
            }
            Self::Triangles => ring(3, &|_| 1.4),
            Self::Polygons => ring(5 + random.below(3), &|_| 1.05),
            Self::Circles => ring(96, &|_| 1.0),
            Self::Mixed => random.pick(&Self::ALL[..5]).outline(random),
            Self::FreeForm => {
                let waves =
                    [2.0, 3.0, 5.0].map(|lobes| (lobes, 0.08 + 0.14 * random.share(), TAU * random.share()));
                ring(96, &|angle| {
                    1.0 + waves
                        .iter()
                        .map(|(lobes, depth, phase)| depth * libm::sin(lobes * angle + phase))
                        .sum::<f64>()
                })
            }
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(feature = "bindings", derive(ts_rs::TS), ts(optional_fields))]
pub struct PaperMap {
    pub kind: MapKind,
    /// In cells, from 16 to 4,096.
    pub side: u32,
    /// The fewest free cells between two obstacles, or one and the edge. If absent, a 28th of the side.
    pub gap: Option<u32>,
    pub seed: Option<u32>,
}

impl PaperMap {
    pub fn gap(&self) -> usize {
        self.gap.unwrap_or(self.side.div_ceil(28)) as usize
    }

    /// Whether each cell is free, row by row.
    pub fn cells(&self) -> Result<Vec<bool>, InputError> {
        let (side, gap) = (self.side as usize, self.gap());
        if !(16..=4096).contains(&side) {
            refuse!("a map must have from 16 to 4096 cells a side, not {side}");
        } else if !(1..=side / 4).contains(&gap) {
            refuse!(
                "on a map of {side} cells a side, the gap must lie between 1 and {}, not {gap}",
                side / 4
            );
        }
        let mut random =
            Random::new(u64::from(self.seed.unwrap_or(1)) << 16 | (side as u64) << 3 | self.kind as u64);
        let (mut free, mut taken, mut blocked) = (vec![true; side * side], vec![false; side * side], 0);
        let inner = gap as f64..=(side - gap) as f64;
        for _ in 0..ATTEMPTS {
            let radius = side as f64 * (0.035 + 0.06 * random.share());
            let middle = Point::new(random.share(), random.share()) * side as f64;
            let mut outline: Vec<Point> =
                self.kind.outline(&mut random).into_iter().map(|corner| middle + corner * radius).collect();
            // With a corner on the lattice, a square gets as many columns as rows.
            let shift = Point::new(outline[0].x.fract(), outline[0].y.fract());
            outline.iter_mut().for_each(|corner| *corner = *corner - shift);
            if !outline.iter().all(|corner| inner.contains(&corner.x) && inner.contains(&corner.y)) {
                continue;
            }
            if spans(&outline).any(|(row, from, to)| taken[row * side..][from..to].contains(&true)) {
                continue;
            }
            for (row, from, to) in spans(&outline) {
                free[row * side..][from..to].fill(false);
                (row - gap..=row + gap).for_each(|row| taken[row * side..][from - gap..to + gap].fill(true));
                blocked += to - from;
            }
            if blocked as f64 >= (BLOCKED - 0.005) * free.len() as f64 {
                break;
            }
        }
        Ok(free)
    }

    /// As a MovingAI `.map` file.
    pub fn text(&self) -> Result<String, InputError> {
        let mut text = format!("type octile\nheight {0}\nwidth {0}\nmap\n", self.side);
        for row in self.cells()?.chunks(self.side as usize) {
            text.extend(row.iter().map(|&free| if free { '.' } else { '@' }).chain(['\n']));
        }
        Ok(text)
    }
}

/// Each run of cells whose middles lie inside: its row, its first column, and the column after its last.
fn spans(outline: &[Point]) -> impl Iterator<Item = (usize, usize, usize)> {
    let bounds = Bounds::of(outline.iter().copied());
    (bounds.min.y as usize..bounds.max.y.ceil() as usize).flat_map(move |row| {
        let y = row as f64 + 0.5;
        let crossing = convex::sides(outline).filter(|[a, b]| (a.y < y) != (b.y < y));
        let mut columns: Vec<usize> =
            crossing.map(|[a, b]| a.towards(b, (y - a.y) / (b.y - a.y)).x.round() as usize).collect();
        columns.sort_unstable();
        (0..columns.len() / 2)
            .map(move |pair| (row, columns[2 * pair], columns[2 * pair + 1]))
            .filter(|span| span.1 < span.2)
    })
}
