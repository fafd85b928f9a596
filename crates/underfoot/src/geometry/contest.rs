//! Who wins a search. Each entry's distance is a range, for rounding. All that may be the nearest tie, and the first of those
//! in a fixed order wins. So the result does not depend on the order in which a walk meets them.

use bytemuck::Zeroable;
use underfoot_format::NONE;

use super::measure::Measured;

pub(crate) trait Entry: Copy {
    /// The least and the most that its distance may be.
    fn range(&self) -> [f32; 2];
    /// Whether it wins a tie.
    fn precedes(&self, other: &Self) -> bool;
}

/// A collider, or one of its triangles, that a search or a cast has met.
#[derive(Clone, Copy, Zeroable)]
pub(crate) struct Nearest {
    pub distance: f32,
    pub low: f32,
    /// Of a search's result, the least of all that it met.
    pub high: f32,
    /// It loses a tie to what the hit is over or under, so that rounding does not move the border between two neighbours.
    pub(super) is_beside: bool,
    pub collider: u32,
    /// Its number in the pack, or [`NONE`] on a terrain.
    pub triangle: u32,
}

impl Nearest {
    pub const NOTHING: Self = Self {
        distance: f32::INFINITY,
        low: f32::INFINITY,
        high: f32::INFINITY,
        is_beside: true,
        collider: NONE,
        triangle: NONE,
    };

    /// Distances under `touching` all tie.
    #[inline(always)]
    pub(super) fn new(
        Measured { distance, rounding, beside }: Measured<f32>,
        touching: f32,
        collider: u32,
        triangle: u32,
    ) -> Self {
        Self {
            distance,
            low: distance - rounding,
            high: (distance + rounding).max(touching),
            is_beside: beside > 0.0,
            collider,
            triangle,
        }
    }

    #[inline(always)]
    pub fn is_something(&self) -> bool {
        self.collider != NONE
    }

    /// Whether only their triangles' numbers would break a tie between the two.
    #[inline(always)]
    pub(super) fn ranks_by_triangle_with(&self, other: &Self) -> bool {
        self.collider == other.collider && self.is_beside == other.is_beside
    }

    /// Whether this result of one pack beats that of an older one, which wins a tie.
    #[inline(always)]
    pub fn beats(&self, older: &Self) -> bool {
        let is_nearer = !older.is_something() | (self.high < older.low);
        let wins_a_tie = (self.low <= older.high) & older.is_beside & !self.is_beside;
        self.is_something() & (is_nearer | wins_a_tie)
    }
}

impl Entry for Nearest {
    #[inline(always)]
    fn range(&self) -> [f32; 2] {
        [self.low, self.high]
    }

    #[inline(always)]
    fn precedes(&self, other: &Self) -> bool {
        let key = |of: &Self| u64::from(of.is_beside) << 63 | u64::from(of.collider) << 32 | u64::from(of.triangle);
        key(self) < key(other)
    }
}

/// A search that is under way.
pub(crate) struct Contest<T> {
    bound: f32,
    leader: Option<T>,
    /// The least low end among those that have lost a tie.
    passed_over: f32,
    /// A leader has dropped out, and one that had lost a tie to it may have been next.
    is_in_doubt: bool,
}

impl<T: Entry> Contest<T> {
    /// The winner among those within `limit` that `walk` enters, and the final [bound](Self::bound). It may walk twice.
    #[inline(always)]
    pub fn run(mut limit: f32, mut walk: impl FnMut(&mut Self)) -> Option<(T, f32)> {
        let mut is_first_walk = true;
        loop {
            let mut contest = Self { bound: limit, leader: None, passed_over: f32::INFINITY, is_in_doubt: false };
            walk(&mut contest);
            if !(contest.is_in_doubt && is_first_walk) {
                return contest.leader.map(|winner| (winner, contest.bound));
            }
            // With the final bound from the start, no leader can drop out.
            limit = contest.bound;
            is_first_walk = false;
        }
    }

    /// Nothing whose low end is beyond this can win.
    #[inline(always)]
    pub fn bound(&self) -> f32 {
        self.bound
    }

    #[inline(always)]
    pub fn enter(&mut self, entry: T) {
        let [low, high] = entry.range();
        if low.is_nan() || low > self.bound {
            return;
        }
        self.bound = self.bound.min(high);
        match self.leader {
            Some(leader) if leader.range()[0] <= self.bound => {
                let (winner, loser) = if entry.precedes(&leader) { (entry, leader) } else { (leader, entry) };
                self.leader = Some(winner);
                self.passed_over = self.passed_over.min(loser.range()[0]);
            }
            _ => {
                self.leader = Some(entry);
                self.is_in_doubt |= self.passed_over <= self.bound;
            }
        }
    }
}

impl Contest<Nearest> {
    /// As [`Contest::run`], with [`Nearest::NOTHING`] for no winner.
    #[inline(always)]
    pub(super) fn nearest(limit: f32, walk: impl FnMut(&mut Self)) -> Nearest {
        Self::run(limit, walk).map_or(Nearest::NOTHING, |(winner, high)| Nearest { high, ..winner })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_winner_is_the_same_in_every_order() {
        let entry = |collider, distance| Nearest::new(Measured::in_line(distance, 0.6), 0.0, collider, 0);
        // The first ties with the second, and the second with the third, which is the nearest.
        let entries = [entry(0, 3.0), entry(1, 2.0), entry(2, 1.0)];
        for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
            let winner = Contest::nearest(9.0, |contest| order.into_iter().for_each(|at| contest.enter(entries[at])));
            assert_eq!((winner.collider, winner.high), (1, 1.6), "{order:?}");
        }
    }
}
