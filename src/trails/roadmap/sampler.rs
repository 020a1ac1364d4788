//! Ways to choose points of the floor, from Samperi's sections 2.4.3 and 4.2.

use super::method::{Recipe, Selection};
use crate::InputError;
use crate::geometry::{Bounds, Point, Random};
use crate::mesh::Spot;
use crate::trails::nearby::Nearby;
use crate::trails::{Ground, Skeleton};

/// A way that keeps few points gives up after this many tries on the floor for each that is wanted.
const PATIENCE: f64 = 200.0;
const MOST_TRIES: f64 = 3e8;

/// The Halton sequence in bases 2 and 3, shifted round the unit square by the seed.
pub(super) struct Halton {
    index: u32,
    shift: Point,
}

impl Halton {
    pub fn new(random: &mut Random) -> Self {
        Self { index: 0, shift: Point::new(random.share(), random.share()) }
    }

    pub fn next_in(&mut self, bounds: Bounds) -> Point {
        self.index = self.index.wrapping_add(1);
        let (mut rest, mut digits, mut whole) = (self.index, 0u64, 1u64);
        while rest > 0 {
            (rest, digits, whole) = (rest / 3, 3 * digits + u64::from(rest % 3), 3 * whole);
        }
        let own =
            Point::new(f64::from(self.index.reverse_bits()) / 4_294_967_296.0, digits as f64 / whole as f64);
        let wrapped = |value: f64| if value < 1.0 { value } else { value - 1.0 };
        inside(bounds, [own.x + self.shift.x, own.y + self.shift.y].map(wrapped))
    }
}

fn inside(bounds: Bounds, [x, y]: [f64; 2]) -> Point {
    bounds.min + Point::new(x * bounds.size().x, y * bounds.size().y)
}

pub(super) fn anywhere(random: &mut Random, bounds: Bounds) -> Point {
    inside(bounds, [random.share(), random.share()])
}

pub(super) struct Sampler<'a> {
    ground: &'a Ground<'a>,
    radius: f64,
    pub random: Random,
    halton: Halton,
    /// Empty unless the recipe needs it.
    pub merged: Skeleton,
    junctions: Nearby<'a>,
    near: Vec<(f64, u32)>,
    spare: Vec<Spot>,
}

impl<'a> Sampler<'a> {
    pub async fn new(ground: &'a Ground<'a>, recipe: &Recipe<'_>) -> Result<Self, InputError> {
        let has = |way| recipe.mix.iter().any(|share| share.0 == way);
        let trails =
            if has(Selection::MergedTrails) || has(Selection::TrailBias) { &recipe.trails[..] } else { &[] };
        let merged = Skeleton::merged(ground, trails, recipe.merge).await?;
        let biased = merged.junctions.iter().filter(|_| has(Selection::TrailBias));
        let (junctions, mut random) =
            (Nearby::of(ground.mesh, biased.map(|own| own.spot)), Random::new(recipe.seed));
        let (halton, near, spare) = (Halton::new(&mut random), Vec::new(), Vec::new());
        Ok(Self { ground, radius: recipe.radius, random, halton, merged, junctions, near, spare })
    }

    /// How many tries are worth making for so many points.
    pub fn patience(&self, count: usize) -> usize {
        let (mesh, size) = (self.ground.mesh, self.ground.mesh.bounds().size());
        (PATIENCE * count as f64 * (size.x * size.y / mesh.area()).max(1.0)).min(MOST_TRIES) as usize
    }

    /// A random point, and another at a normally distributed distance from it.
    fn pair(&mut self, deviation: f64) -> [Point; 2] {
        let first = anywhere(&mut self.random, self.ground.mesh.bounds().grown(deviation));
        let length = deviation * (2.0 * self.random.leeway(1.0)).sqrt();
        [first, first + self.random.direction() * length]
    }

    /// One try, which adds a spot for each floor at the point that it keeps, if it keeps any.
    pub fn attempt(&mut self, way: Selection, spots: &mut Vec<Spot>) {
        let (ground, bounds) = (self.ground, self.ground.mesh.bounds());
        self.spare.clear();
        match way {
            Selection::Halton => _ = ground.free(self.halton.next_in(bounds), spots),
            Selection::Gaussian => {
                let [a, b] = self.pair(self.radius / 3.0).map(|point| ground.free(point, &mut self.spare));
                spots.extend(self.spare.iter().filter(|_| a != b));
            }
            Selection::Bridge => {
                let [a, b] = self.pair(self.radius);
                if !ground.free(a, &mut self.spare) && !ground.free(b, &mut self.spare) {
                    ground.free(a.towards(b, 0.5), spots);
                }
            }
            Selection::TrailBias => {
                ground.free(anywhere(&mut self.random, bounds), &mut self.spare);
                for &spot in &self.spare {
                    self.junctions.within(spot, self.radius, &mut self.near);
                    let points: u32 =
                        self.near.iter().map(|near| self.merged.junctions[near.1 as usize].points).sum();
                    spots.extend(self.random.chance(0.1 + 0.1 * f64::from(points)).then_some(spot));
                }
            }
            _ => _ = ground.free(anywhere(&mut self.random, bounds), spots),
        }
    }

    /// So many spots, or fewer if they are too hard to find. A grid has about so many.
    pub async fn take(&mut self, way: Selection, count: usize) -> Vec<Spot> {
        let (ground, mut spots) = (self.ground, Vec::with_capacity(count));
        if way == Selection::Grid && count > 0 {
            let (bounds, spacing) = (ground.mesh.bounds(), (ground.mesh.area() / count as f64).sqrt());
            let [columns, rows] =
                [bounds.size().x, bounds.size().y].map(|side| (side / spacing).round().max(1.0));
            for cell in 0..(columns * rows).min(MOST_TRIES) as usize {
                let (column, row) = (cell % columns as usize, cell / columns as usize);
                ground.free(
                    inside(bounds, [(column as f64 + 0.5) / columns, (row as f64 + 0.5) / rows]),
                    &mut spots,
                );
                ground.breathe().await;
            }
            return spots;
        }
        for tries in 0..self.patience(count) {
            if spots.len() >= count {
                break;
            }
            self.attempt(way, &mut spots);
            if tries % 256 == 0 {
                ground.breathe().await;
            }
        }
        spots.truncate(count);
        spots
    }
}
