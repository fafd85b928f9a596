//! The crowd: walkers, and when their feet are due.

mod saved;
mod stepping;
mod values;

use std::collections::VecDeque;

use self::stepping::{Queued, Sampled};
pub use self::values::{FootCast, FootContact, Skip, Step, StepCounts, WalkerSettings};
use super::batch::Batch;
use super::clock::Time;
use super::columns::{RowAllocator, select, set_or_push};
use super::effects::LastSounds;
use super::handles::HandleSlots;
use super::random::Random;
use super::{Foot, Walker};
use crate::prefetch::prefetch_whole;
use crate::{Error, Want};

/// One walker.
#[derive(Clone, Copy, Debug)]
struct Record {
    settings: WalkerSettings,
    /// The row of its first foot.
    first: usize,
    /// The foot that is due next.
    turn: u16,
    is_active: bool,
    state: u32,
    last_sounds: LastSounds,
    counts: StepCounts,
}

impl Record {
    fn new(settings: WalkerSettings, first: usize, turn: u16) -> Self {
        Self {
            settings,
            first,
            turn,
            is_active: true,
            state: 0,
            last_sounds: LastSounds::default(),
            counts: StepCounts::default(),
        }
    }

    fn refusal(&self) -> Option<Skip> {
        let allowed = self.settings.allowed_states;
        let is_allowed = allowed == 0 || (self.state < u64::BITS && allowed & (1 << self.state) != 0);
        if !self.is_active {
            Some(Skip::Inactive)
        } else if !is_allowed {
            Some(Skip::State)
        } else {
            None
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct FootState {
    /// When it last came down.
    stepped: Option<Time>,
    /// The number of its step in the queue, counted from the first that was ever in it.
    queue_number: Option<u64>,
}

/// Walkers, whose steps come from your animations' events or from the distance that they move.
///
/// Walkers may be added, changed and removed at any time, between a frame's two calls too.
#[derive(Debug)]
pub struct Crowd {
    random: Random,
    added: u64,
    /// That of the last frame's world.
    units_per_metre: f32,
    slots: HandleSlots,
    records: Vec<Record>,
    /// By walker: the distance to its next step. Infinite in a free slot.
    to_next_step: Vec<f32>,
    last_steps: Vec<Option<Step>>,
    rows: RowAllocator,
    feet: Vec<FootState>,
    scratch: Vec<u32>,
    due: Vec<Foot>,
    cap: Option<usize>,
    /// The steps that wait for a sample, oldest first, and how many have ever left it.
    queue: VecDeque<Queued>,
    dequeued: u64,
    /// The steps in this frame's batch.
    sampled: Vec<Sampled>,
    /// Steps that crossfade have a batch of their own, since wanting blends costs every hit in one.
    blended: Box<Batch>,
    counts: StepCounts,
}

clone_in_place!(Crowd {
    random, added, units_per_metre, slots, records, to_next_step, last_steps, rows, feet, due, cap, queue, dequeued, counts;
    scratch, sampled, blended
});

impl Crowd {
    pub(super) fn new(random: Random, slots: HandleSlots) -> Self {
        Self {
            random,
            added: 0,
            units_per_metre: 1.0,
            slots,
            records: Vec::new(),
            to_next_step: Vec::new(),
            last_steps: Vec::new(),
            rows: RowAllocator::default(),
            feet: Vec::new(),
            scratch: Vec::new(),
            due: Vec::new(),
            cap: None,
            queue: VecDeque::new(),
            dequeued: 0,
            sampled: Vec::new(),
            blended: Batch::with(Want::ANSWERS | Want::BLENDS),
            counts: StepCounts::default(),
        }
    }

    /// Adds a walker: active, in state 0, and at a point in its stride that keeps it out of step with the others.
    ///
    /// # Errors
    ///
    /// If a setting is out of range.
    pub fn add(&mut self, settings: WalkerSettings) -> Result<Walker, Error> {
        settings.check()?;
        let walker = Walker(self.slots.allocate());
        let first = self.rows.allocate(settings.feet);
        let turn = self.random.fork(self.added).below(settings.feet.into()) as u16;
        let share = (self.random.phase(self.added, 1 << 24) + 1) as f32 / (1 << 24) as f32;
        self.added += 1;
        set_or_push(&mut self.records, walker.index(), Record::new(settings, first, turn));
        set_or_push(&mut self.to_next_step, walker.index(), settings.pace(self.units_per_metre) * share);
        set_or_push(&mut self.last_steps, walker.index(), None);
        for row in first..first + usize::from(settings.feet) {
            set_or_push(&mut self.feet, row, FootState::default());
        }
        Ok(walker)
    }

    /// Removes a walker. Its deferred steps are dropped.
    ///
    /// # Errors
    ///
    /// If its handle is stale.
    pub fn remove(&mut self, walker: Walker) -> Result<(), Error> {
        let slot = self.slots.free(walker.0).ok_or_else(|| Error::stale("walker"))?;
        self.rows.free(self.records[slot].first, self.records[slot].settings.feet);
        self.to_next_step[slot] = f32::INFINITY;
        Ok(())
    }

    /// A walker's settings, unless its handle is stale.
    pub fn settings(&self, walker: Walker) -> Option<WalkerSettings> {
        self.record(walker).map(|record| record.settings)
    }

    /// Changes a walker's settings. With a new stride, it stays as far through its step as it was.
    ///
    /// # Errors
    ///
    /// If its handle is stale, a setting is out of range, or the number of feet is another.
    pub fn set_settings(&mut self, walker: Walker, settings: WalkerSettings) -> Result<(), Error> {
        let record = self.record_mut(walker)?;
        let old = record.settings;
        settings.check()?;
        if settings.feet != old.feet {
            return Err(Error::invalid(format!("a walker keeps its {} feet: add a new one", old.feet)));
        }
        record.settings = settings;
        self.stretch_step(walker.index(), old.pace(self.units_per_metre), settings.pace(self.units_per_metre));
        Ok(())
    }

    /// Makes a walker active or not. An inactive one takes no steps.
    ///
    /// # Errors
    ///
    /// If its handle is stale.
    pub fn set_active(&mut self, walker: Walker, active: bool) -> Result<(), Error> {
        self.record_mut(walker)?.is_active = active;
        Ok(())
    }

    /// Says what a walker is doing, by a number of your own. Those from 0 to 63 can be among its
    /// [allowed states](field@WalkerSettings::allowed_states).
    ///
    /// # Errors
    ///
    /// If its handle is stale.
    pub fn set_state(&mut self, walker: Walker, state: u32) -> Result<(), Error> {
        self.record_mut(walker)?.state = state;
        Ok(())
    }

    /// Caps the steps that a frame samples, or with `None`, as at first, does not. The rest are deferred and served oldest
    /// first. A foot has at most one deferred step: a newer one replaces it in the queue.
    pub fn set_cap(&mut self, steps: impl Into<Option<usize>>) {
        self.cap = steps.into();
    }

    /// How many walkers it has.
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Its walkers, in the order of their indices.
    pub fn walkers(&self) -> impl Iterator<Item = Walker> {
        self.slots.iter().map(Walker)
    }

    /// Moves each walker by the distance at its [index](Walker::index), and gives the feet that have come down, to find
    /// contacts or give casts for. A distance that is missing, negative or NaN counts as 0.
    ///
    /// A walker's feet take turns, evenly spaced over its stride, and none is due twice in a call. A walker that is inactive
    /// or outside its allowed states has its steps skipped here, which saves their ray casts.
    pub fn walk(&mut self, distances: &[f32]) -> &[Foot] {
        self.due.clear();
        for (to_next_step, &distance) in self.to_next_step.iter_mut().zip(distances) {
            let distance = if distance > 0.0 { distance } else { 0.0 };
            *to_next_step -= if distance < f32::MAX { distance } else { f32::MAX };
        }
        let mut scratch = std::mem::take(&mut self.scratch);
        let arrived = select(&self.to_next_step, &mut scratch, |&to_next_step| to_next_step <= 0.0);
        for &slot in arrived {
            prefetch_whole(&self.records, slot as usize);
        }
        for &slot in arrived {
            self.put_feet_down(slot as usize);
        }
        self.scratch = scratch;
        &self.due
    }

    /// The feet that the last [`Crowd::walk`] gave.
    pub fn due(&self) -> &[Foot] {
        &self.due
    }

    /// How many steps the cap has deferred to a later frame.
    pub fn deferred(&self) -> usize {
        self.queue.len()
    }

    /// The steps and skips of every walker that it has ever had.
    pub fn counts(&self) -> StepCounts {
        self.counts
    }

    /// A walker's steps and skips, unless its handle is stale.
    pub fn counts_of(&self, walker: Walker) -> Option<StepCounts> {
        self.record(walker).map(|record| record.counts)
    }

    /// What came of a walker's last step, taken or skipped.
    pub fn last_step(&self, walker: Walker) -> Option<&Step> {
        self.last_steps[self.slots.find(walker.0)?].as_ref()
    }

    pub(super) fn set_units(&mut self, units_per_metre: f32) {
        let old = std::mem::replace(&mut self.units_per_metre, units_per_metre);
        if old != units_per_metre {
            for slot in 0..self.records.len() {
                let settings = self.records[slot].settings;
                self.stretch_step(slot, settings.pace(old), settings.pace(units_per_metre));
            }
        }
    }

    /// Keeps a walker as far through its step as it was, when the step's length changes.
    fn stretch_step(&mut self, slot: usize, old_pace: f32, new_pace: f32) {
        if new_pace != old_pace {
            let share = f64::from(self.to_next_step[slot]) / f64::from(old_pace);
            self.to_next_step[slot] = (share * f64::from(new_pace)) as f32;
        }
    }

    /// Makes feet due for a walker that has reached or passed its next step.
    fn put_feet_down(&mut self, slot: usize) {
        let Some(walker) = self.slots.handle_at(slot).map(Walker) else { return };
        let Record { settings, turn, .. } = self.records[slot];
        let pace = settings.pace(self.units_per_metre);
        let overshoot = -self.to_next_step[slot];
        let (further_steps, overshoot) =
            if overshoot < pace { (0, overshoot) } else { ((overshoot / pace) as u32, overshoot % pace) };
        self.to_next_step[slot] = pace - overshoot;
        let feet = u32::from(settings.feet);
        let refusal = self.records[slot].refusal();
        let mut turn = u32::from(turn);
        for _ in 0..further_steps.saturating_add(1).min(feet) {
            match refusal {
                Some(reason) => self.skip(walker.foot(turn), None, reason),
                None => self.due.push(walker.foot(turn)),
            }
            turn = if turn + 1 == feet { 0 } else { turn + 1 };
        }
        self.records[slot].turn = turn as u16;
    }

    fn skip(&mut self, foot: Foot, contact: Option<FootContact>, reason: Skip) {
        self.counts.skips[reason as usize] += 1;
        self.records[foot.walker.index()].counts.skips[reason as usize] += 1;
        self.last_steps[foot.walker.index()] = Some(Step::skipped(foot, contact, reason));
    }

    #[inline]
    fn record(&self, walker: Walker) -> Option<&Record> {
        self.records.get(self.slots.find(walker.0)?)
    }

    fn record_mut(&mut self, walker: Walker) -> Result<&mut Record, Error> {
        self.slots.find(walker.0).map(|slot| &mut self.records[slot]).ok_or_else(|| Error::stale("walker"))
    }
}
