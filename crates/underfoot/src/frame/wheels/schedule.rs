//! When each vehicle samples its next wheel.
//!
//! Vehicles with a continuous jitter drift in and out of step, and now and then crowd one frame. So there are only eight
//! jitters, and the vehicles that share an interval and a jitter have evenly spread phases, which they keep for good.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::AHEAD;
use crate::Error;
use crate::frame::clock::{Time, nanoseconds};
use crate::frame::columns::{Groups, select, set_or_push};
use crate::frame::random::Random;
use crate::prefetch::prefetch_whole;
use crate::stored::{Reader, Writer, damaged, stored};

/// In thousandths of the interval.
const JITTERS: [u64; 8] = [825, 875, 925, 975, 1025, 1075, 1125, 1175];
/// A period so long that it never ends: that of a free slot.
const NEVER: u64 = 1 << 62;

/// Numbers the vehicles that have about the same interval. A number decides a jitter and a phase, and the lowest free one
/// is taken first, so vehicles that come and go leave the phases even.
#[derive(Debug, Default)]
struct IntervalGroup {
    issued: u32,
    free: BinaryHeap<Reverse<u32>>,
}

clone_in_place!(IntervalGroup { issued, free });

impl IntervalGroup {
    /// Eight groups to each doubling: the float's exponent and its three highest bits.
    fn key(interval: f32) -> u32 {
        interval.to_bits() >> 20
    }

    fn take_number(&mut self) -> u32 {
        if let Some(Reverse(number)) = self.free.pop() {
            return number;
        }
        self.issued += 1;
        self.issued - 1
    }
}

#[derive(Clone, Copy, Debug)]
struct Timer {
    /// The jittered interval in nanoseconds, or 0 for every frame.
    period: u64,
    /// The next moment in its phase.
    tick: Time,
    /// Its tick or, just after a change of interval, the tick that it had if that is sooner.
    next: Time,
    group: u32,
    number: u32,
}

stored!(Timer { period, tick, next, group, number });

impl Timer {
    /// That of a free slot.
    fn never(now: Time) -> Self {
        Self { period: NEVER, tick: now.plus(NEVER), next: now.plus(NEVER), group: 0, number: 0 }
    }

    /// How many cycles have ended since the last call, or `None` if its interval is 0.
    #[inline]
    fn advance(&mut self, now: Time) -> Option<u64> {
        if self.period == 0 {
            self.next = now;
            return None;
        }
        if now.since(self.next) < 0 {
            return Some(0);
        }
        let ticks = match u64::try_from(now.since(self.tick)) {
            Err(_) => 0,
            Ok(late) if late < self.period => 1,
            Ok(late) => late / self.period + 1,
        };
        let cycles = ticks + u64::from(self.next != self.tick);
        self.tick = self.tick.plus(ticks * self.period);
        self.next = self.tick;
        Some(cycles)
    }
}

#[derive(Debug)]
pub(super) struct Schedule {
    random: Random,
    groups: Groups<u32, IntervalGroup>,
    /// By vehicle: when to visit it. That is its timer's `next`, unless a wheel's travel makes it due sooner.
    visits: Vec<Time>,
    timers: Vec<Timer>,
    scratch: Vec<u32>,
}

clone_in_place!(Schedule { random, groups, visits, timers; scratch });

impl Schedule {
    pub fn new(random: Random) -> Self {
        Self { random, groups: Groups::default(), visits: Vec::new(), timers: Vec::new(), scratch: Vec::new() }
    }

    pub fn add(&mut self, slot: usize, interval: f32, now: Time) {
        let group = IntervalGroup::key(interval);
        let number = self.groups.0.entry(group).or_default().take_number();
        let random = self.random.fork(group.into());
        // Each eight numbers share out the eight jitters, starting from a random one.
        let rank = u64::from(number) / 8;
        let jitter = (number as usize + random.fork(8 + rank).below(8)) % 8;
        let period = nanoseconds(interval) * JITTERS[jitter] / 1000;
        let phase = random.fork(jitter as u64).phase(rank, period);
        let wait = if period == 0 { 0 } else { period - (now.0 % period + period - phase) % period };
        let tick = now.plus(wait);
        set_or_push(&mut self.timers, slot, Timer { period, tick, next: tick, group, number });
        set_or_push(&mut self.visits, slot, tick);
    }

    pub fn remove(&mut self, slot: usize, now: Time) {
        let timer = &mut self.timers[slot];
        self.groups.0.entry(timer.group).or_default().free.push(Reverse(timer.number));
        *timer = Timer::never(now);
        self.visits[slot] = timer.tick;
    }

    /// A change never puts off the next sample, or a vehicle whose interval kept changing might never have one.
    pub fn change(&mut self, slot: usize, interval: f32, now: Time) {
        let owed = self.timers[slot].next;
        self.remove(slot, now);
        self.add(slot, interval, now);
        self.timers[slot].next = self.timers[slot].next.sooner(owed);
        self.visits[slot] = self.timers[slot].next;
    }

    /// Visits a vehicle in every frame from this moment until the next call, or until its next cycle ends.
    #[inline]
    pub fn visit_from(&mut self, slot: usize, moment: Time) {
        self.visits[slot] = self.timers[slot].next.sooner(moment);
    }

    pub fn period(&self, slot: usize) -> u64 {
        self.timers[slot].period
    }

    /// Visits, in order, each slot whose time has come, with its record and how many cycles have ended: `None` if its
    /// interval is 0.
    ///
    /// With a sixth of the vehicles due in a frame, one comparison for each costs less than any queue would, and leaves the
    /// due ones in the order of their columns.
    #[inline]
    pub fn advance<T>(&mut self, now: Time, records: &mut [T], mut visit: impl FnMut(usize, &mut T, Option<u64>)) {
        let slots = select(&self.visits, &mut self.scratch, |&moment| now.since(moment) >= 0);
        for (index, &slot) in slots.iter().enumerate() {
            if let Some(&later) = slots.get(index + AHEAD) {
                prefetch_whole(&self.timers, later as usize);
                prefetch_whole(records, later as usize);
            }
            let slot = slot as usize;
            let timer = &mut self.timers[slot];
            let cycles = timer.advance(now);
            if cycles != Some(0) {
                self.visits[slot] = timer.next;
            }
            visit(slot, &mut records[slot], cycles);
        }
    }
}

/// The schedule in a save.
impl Schedule {
    pub fn write_groups(&self, writer: &mut Writer) {
        writer.put(&self.random);
        writer.put_list(self.groups.0.iter().filter(|(_, group)| group.issued > 0), |writer, (key, group)| {
            let mut free: Vec<u32> = group.free.iter().map(|&Reverse(number)| number).collect();
            free.sort_unstable();
            writer.put(key);
            writer.put(&(group.issued, free));
        });
    }

    /// No group has issued more numbers than the fleet has `slots`.
    pub fn read_groups(&mut self, reader: &mut Reader, slots: usize) -> Result<(), Error> {
        self.random = reader.get()?;
        for (key, (issued, free)) in reader.get::<Vec<(u32, (u32, Vec<u32>))>>()? {
            if issued as usize > slots {
                return Err(damaged("it has more phases than vehicles"));
            }
            self.groups.0.insert(key, IntervalGroup { issued, free: free.into_iter().map(Reverse).collect() });
        }
        Ok(())
    }

    pub fn write_timer(&self, writer: &mut Writer, slot: usize) {
        writer.put(&self.timers[slot]);
        writer.put(&self.visits[slot]);
    }

    /// Adds that of the next slot.
    pub fn read_timer(&mut self, reader: &mut Reader) -> Result<(), Error> {
        let timer: Timer = reader.get()?;
        if timer.period >= NEVER {
            return Err(damaged("a vehicle's interval is out of range"));
        }
        self.timers.push(timer);
        self.visits.push(reader.get()?);
        Ok(())
    }

    /// Adds a free slot.
    pub fn push_free(&mut self, now: Time) {
        let timer = Timer::never(now);
        self.timers.push(timer);
        self.visits.push(timer.next);
    }
}
