//! A cast with a width: which of its samples are in contact, which of them answers, and the mean of their blends.

use super::blend;
use super::cast::{self, Met};
use super::observer::Invalid;
use crate::{Blend, Cast, Samples, SurfaceId, World};

/// The samples of a cast that are in contact.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(crate) struct InContact {
    /// The one that gives the answer.
    pub chosen: usize,
    /// A bit for each of the rest.
    pub others: u32,
}

impl InContact {
    /// A sample that has missed has an infinite distance. The tolerance is asked for the first of the shortest.
    #[inline(always)]
    pub fn of(distances: &[f32], tolerance_at: impl FnOnce(usize) -> f32) -> Option<Self> {
        let shortest = distances.iter().copied().fold(f32::INFINITY, f32::min);
        if !shortest.is_finite() {
            return None;
        }
        let first = distances.iter().position(|&distance| distance == shortest)?;
        let limit = (shortest + tolerance_at(first)).max(shortest).min(f32::MAX);
        let mut all = 0;
        let mut chosen = first;
        let mut least_offset = usize::MAX;
        for (sample, &distance) in distances.iter().enumerate() {
            let offset = (2 * sample + 1).abs_diff(distances.len());
            all |= u32::from(distance <= limit) << sample;
            if distance <= limit && offset < least_offset {
                chosen = sample;
                least_offset = offset;
            }
        }
        Some(Self { chosen, others: all & !(1 << chosen) })
    }

    /// The rest, in order.
    #[inline(always)]
    pub fn others(self) -> impl Iterator<Item = usize> {
        let mut left = self.others;
        std::iter::from_fn(move || {
            let sample = (left != 0).then(|| left.trailing_zeros() as usize)?;
            left &= left - 1;
            Some(sample)
        })
    }
}

/// The four heaviest surfaces of the mean of some blends. Its friction is yet to be mixed.
#[inline]
pub(super) fn mean(first: &Blend, others: &[Blend]) -> Blend {
    // Most tyres are wholly on one surface.
    if others.iter().all(|other| other.surfaces == first.surfaces && other.weights == first.weights) {
        return *first;
    }
    let mut sums = [(SurfaceId(0), 0.0); 4 * Samples::MAX];
    let mut count = 0;
    for (surface, weight) in [first].into_iter().chain(others).flat_map(Blend::iter) {
        let at = sums[..count].iter().position(|&(seen, _)| seen == surface).unwrap_or(count);
        sums[at] = (surface, sums[at].1 + weight);
        count = count.max(at + 1);
    }
    sums[..count].sort_unstable_by(|a, b| f32::total_cmp(&b.1, &a.1).then(a.0.0.cmp(&b.0.0)));
    let heaviest = &sums[..count.min(4)];
    let total: f32 = heaviest.iter().map(|&(_, weight)| weight).sum();
    let mut mean = Blend::of(sums[0].0);
    for (at, &(surface, weight)) in heaviest.iter().enumerate() {
        mean.surfaces[at] = surface;
        mean.weights[at] = weight / total;
    }
    mean
}

/// What each sample of one cast has met.
pub(crate) struct Tread<'a> {
    pub met: [Option<Met<'a>>; Samples::MAX],
    pub in_contact: Option<InContact>,
}

impl<'a> Tread<'a> {
    /// The cast is invalid if any sample is.
    pub fn of(world: &'a World, cast: Cast) -> Result<Self, Invalid> {
        if !cast.width.is_finite() {
            return Err(Invalid::BadWidth);
        }
        let mut met = [None; Samples::MAX];
        for (met, start) in met.iter_mut().zip(cast.width.starts(cast.position())) {
            *met = cast::meet(world, cast.moved_to(start))?;
        }
        let distances = met.map(|met| met.map_or(f32::INFINITY, |met| met.contact.distance));
        let tolerance_at = |sample: usize| met[sample].map_or(0.0, |met| met.site.pack.geometry.settings().tolerance);
        Ok(Self { in_contact: InContact::of(&distances[..cast.width.count()], tolerance_at), met })
    }

    pub fn chosen(&self) -> Option<Met<'a>> {
        self.met[self.in_contact?.chosen]
    }

    /// The whole cast's blend, given the chosen sample's.
    pub fn blend(&self, world: &'a World, cast: Cast, chosen: Blend) -> Blend {
        let Some(in_contact) = self.in_contact else { return chosen };
        let mut others = [chosen; Samples::MAX];
        for (other, sample) in others.iter_mut().zip(in_contact.others()) {
            *other = cast::answer_met(world, cast, Ok(self.met[sample]), &mut ()).blend(world);
        }
        let mut mean = mean(&chosen, &others[..in_contact.others.count_ones() as usize]);
        blend::mix(&world.rules.responses, &mut mean, cast.impact_id());
        mean
    }
}
