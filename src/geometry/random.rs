use super::Point;

/// Steele, Lea and Flood's SplitMix64 (2014). It gives the same numbers on every platform.
#[derive(Clone, Debug)]
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    #[inline]
    fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    /// Between 0 and 1, and never either.
    #[inline]
    pub fn share(&mut self) -> f64 {
        ((self.bits() >> 12) as f64 + 0.5) / (1u64 << 52) as f64
    }

    #[inline]
    pub fn chance(&mut self, chance: f64) -> bool {
        self.share() < chance
    }

    /// `count` must fit in 32 bits.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        (((self.bits() >> 32) * count as u64) >> 32) as usize
    }

    #[inline]
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|i| items.swap(i, self.below(i + 1)));
    }

    /// How much worse a step of annealing may be at a temperature, by Metropolis' rule.
    pub fn leeway(&mut self, temperature: f64) -> f64 {
        -temperature * libm::log(self.share())
    }

    pub fn direction(&mut self) -> Point {
        Point::from_angle(self.share() * std::f64::consts::TAU)
    }

    /// Uniform over the triangle.
    pub fn point_in(&mut self, [a, b, c]: [Point; 3]) -> Point {
        a.towards(b.towards(c, self.share()), self.share().sqrt())
    }
}
