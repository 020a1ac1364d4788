//! Few eyes that see the samples: greedy set cover, which then drops the eyes that others have made needless.

use std::collections::BinaryHeap;

use crate::explore::Mount;
use crate::geometry::{Point, Random};
use crate::mesh::Spot;
use crate::meter::Meter;
use crate::sight::{Lens, Panorama};

/// How many places are tried at first, at an effort of 1, and then in each round for what is left.
const FIRST_PLACES: f64 = 300.0;
const LATER_PLACES: usize = 60;
/// A round ends once its best eye adds less than this share of what its first did. Better ones lie elsewhere.
const EXHAUSTED: f64 = 0.02;
/// A ray, in the meter's units of work.
pub(super) const RAY: u64 = 100;

/// An eye, and the samples that it sees of those asked about.
#[derive(Clone, Debug)]
pub struct Post {
    pub mount: Mount,
    pub seen: Vec<u32>,
}

pub struct Search<'a> {
    pub panorama: &'a Panorama,
    /// Where an eye may stand, on the sight mesh.
    pub places: Vec<Spot>,
    pub lens: Lens,
    pub effort: f64,
    pub seed: u64,
    pub meter: &'a Meter,
}

impl Search<'_> {
    /// Chooses up to `most` eyes, until no more than an area of `spare` is unseen. Also returns the
    /// samples that no place at all was found to see.
    pub async fn cover(mut self, wanted: &[u32], spare: f64, most: usize) -> (Vec<Post>, Vec<u32>) {
        let (panorama, mut random) = (self.panorama, Random::new(self.seed));
        random.shuffle(&mut self.places);
        let size = wanted.last().map_or(0, |&last| last as usize + 1);
        // How many of the chosen eyes see each sample.
        let mut watchers = vec![0u32; size];
        let (mut unseen, mut hidden, mut chosen) = (wanted.to_vec(), Vec::new(), Vec::<Post>::new());
        let first = (FIRST_PLACES * self.effort.clamp(0.1, 10.0)) as usize;
        let mut tried: Vec<Spot> = self.places.iter().copied().take(first).collect();
        let whole = panorama.area(wanted);
        while !unseen.is_empty() && chosen.len() < most && panorama.area(unseen.iter().chain(&hidden)) > spare
        {
            let mut posts = Vec::new();
            for (index, &spot) in tried.iter().enumerate() {
                posts.extend(self.posts_at(spot, &unseen));
                let share = if chosen.is_empty() {
                    0.7 * index as f64 / tried.len() as f64
                } else {
                    1.0 - panorama.area(&unseen) / whole
                };
                self.meter.report(share.min(0.7));
                self.meter.spend(RAY * unseen.len() as u64).await;
            }
            let gain = |post: &Post, watchers: &[u32]| {
                panorama.area(post.seen.iter().filter(|&&s| watchers[s as usize] == 0))
            };
            let mut queue: BinaryHeap<_> =
                (0..posts.len()).map(|i| (gain(&posts[i], &watchers).to_bits(), i)).collect();
            let least = queue.peek().map_or(0.0, |best| EXHAUSTED * f64::from_bits(best.0));
            let mut left = panorama.area(unseen.iter().chain(&hidden));
            while let Some((bits, index)) = queue.pop().filter(|_| left > spare && chosen.len() < most) {
                let now = gain(&posts[index], &watchers);
                if f64::from_bits(bits) <= least {
                    break;
                } else if now.to_bits() < bits {
                    queue.push((now.to_bits(), index));
                    continue;
                }
                let mount = posts[index].mount;
                let seen = panorama.seen(mount.spot, &mount.lens, wanted);
                seen.iter().for_each(|&sample| watchers[sample as usize] += 1);
                chosen.push(Post { mount, seen });
                left -= now;
                self.meter.spend(RAY * wanted.len() as u64).await;
            }
            unseen.retain(|&sample| watchers[sample as usize] == 0);
            tried = self.places_seeing(&mut unseen, &mut hidden, &mut random).await;
        }

        hidden.retain(|&sample| watchers[sample as usize] == 0);
        hidden.sort_unstable();
        let mut slack =
            (spare - panorama.area(wanted.iter().filter(|&&s| watchers[s as usize] == 0))).max(0.0);
        for index in (0..chosen.len()).rev() {
            let alone =
                panorama.area(chosen[index].seen.iter().filter(|&&sample| watchers[sample as usize] == 1));
            if alone <= slack {
                slack -= alone;
                chosen.remove(index).seen.iter().for_each(|&sample| watchers[sample as usize] -= 1);
            }
        }
        (chosen, hidden)
    }

    /// With a field of view, one for each of several headings, which overlap by half.
    fn posts_at(&self, spot: Spot, among: &[u32]) -> Vec<Post> {
        let all_round = Lens { range: self.lens.range, ..Lens::default() };
        let seen = self.panorama.seen(spot, &all_round, among);
        let Some(fov) = self.lens.fov.filter(|&fov| fov < 360.0) else {
            return vec![Post { mount: Mount { spot, lens: all_round }, seen }];
        };
        let eye = self.panorama.optics.eye(spot).plan();
        let bearings: Vec<f64> =
            seen.iter().map(|&sample| (self.panorama.target(sample).plan() - eye).heading()).collect();
        let count = (720.0 / fov).ceil().min(24.0);
        // Facing one sample makes sure of progress, however narrow the view.
        let headings =
            (0..count as usize).map(|turn| bearings.first().unwrap_or(&0.0) + 360.0 * turn as f64 / count);
        let post = |heading: f64| {
            let ahead = Point::from_angle(heading.to_radians());
            let faces = |bearing: f64| {
                ahead.angle_to(Point::from_angle(bearing.to_radians())).abs().to_degrees() < 0.499 * fov
            };
            let seen =
                seen.iter().zip(&bearings).filter(|(_, bearing)| faces(**bearing)).map(|(sample, _)| *sample);
            Post {
                mount: Mount { spot, lens: Lens { heading: Some(heading), ..self.lens } },
                seen: seen.collect(),
            }
        };
        headings.map(post).collect()
    }

    /// A place that sees each of a few of the samples. Those that none sees are moved to `hidden`.
    async fn places_seeing(
        &self,
        unseen: &mut Vec<u32>,
        hidden: &mut Vec<u32>,
        random: &mut Random,
    ) -> Vec<Spot> {
        let (optics, range) = (&self.panorama.optics, self.lens.range.unwrap_or(f64::INFINITY));
        let eyes: Vec<_> = self.places.iter().map(|&spot| optics.eye(spot)).collect();
        let (mut order, mut found) = (unseen.clone(), Vec::new());
        random.shuffle(&mut order);
        for sample in order {
            if found.len() == LATER_PLACES {
                break;
            }
            let (target, start) = (self.panorama.target(sample), random.below(eyes.len().max(1)));
            let sees = |&i: &usize| eyes[i].distance(target) <= range && optics.sees(eyes[i], target);
            // The nearest place is the likeliest. After it, a thinned-out search keeps sealed rooms cheap.
            let nearest = (0..eyes.len()).min_by_key(|&i| eyes[i].distance(target).to_bits());
            let others = (start..eyes.len()).chain(0..start).step_by(eyes.len() / 400 + 1);
            match others.chain(nearest).find(sees) {
                Some(place) => found.push(self.places[place]),
                None => hidden.push(sample),
            }
            self.meter.spend(400 * RAY).await;
        }
        hidden.sort_unstable();
        unseen.retain(|sample| hidden.binary_search(sample).is_err());
        found
    }
}
