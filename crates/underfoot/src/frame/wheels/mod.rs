//! The fleet: vehicles, and the last answer of each of their wheels.

mod casting;
mod loops;
mod sample;
mod sampling;
mod saved;
mod schedule;
mod tracks;
mod travel;
mod values;

use std::ops::Range;

use glam::DVec3;

use self::loops::WheelLoops;
pub(super) use self::loops::loop_of;
use self::sample::Details;
use self::sampling::Sampling;
use self::schedule::Schedule;
use self::tracks::Tracks;
use self::travel::Travel;
use self::values::Fitted;
pub use self::values::{VehicleSettings, WheelCast, WheelContact, WheelSettings, WheelState};
use super::clock::{Time, seconds};
use super::columns::{RowAllocator, set_or_push};
use super::given::check_amount;
use super::handles::HandleSlots;
use super::random::Random;
use super::{Loop, Vehicle, Wheel};
use crate::{Blend, Contact, Error, SurfaceId};

/// How many wheels or vehicles ahead their rows are fetched. Due ones are too scattered for the processor to foresee.
const AHEAD: usize = 24;

/// One vehicle.
#[derive(Clone, Copy, Debug)]
struct Record {
    settings: VehicleSettings,
    /// The row of its first wheel.
    first: usize,
    /// The wheel to sample next.
    turn: u16,
    surface: Option<SurfaceId>,
    /// A wheel's surface has changed since the dominant one was found.
    is_changed: bool,
    /// A wheel has been given settings of its own.
    has_wheel_settings: bool,
}

impl Record {
    fn new(settings: VehicleSettings, first: usize) -> Self {
        Self { settings, first, turn: 0, surface: None, is_changed: false, has_wheel_settings: false }
    }

    #[inline]
    fn rows(&self) -> Range<usize> {
        self.first..self.first + usize::from(self.settings.wheels)
    }

    #[inline]
    fn fitted(&self, wheel_settings: &[WheelSettings], row: usize) -> Fitted {
        let own = if self.has_wheel_settings { wheel_settings[row] } else { WheelSettings::new() };
        own.over(&self.settings)
    }
}

/// Vehicles, each of which samples one wheel a cycle, in turn, and by default also any wheel that has travelled 0.25 m.
///
/// No grounded wheel's answer is older than its vehicle's [jittered interval](Fleet::jittered_interval) × its wheels, plus
/// one frame. Vehicles may be added, changed and removed at any time, between a frame's two calls too.
///
/// Vehicles are kept out of step. With 1,000 or more at steady speeds, no frame after their first round samples more than
/// 1.1 times the mean. A long frame samples each wheel that fell due in it once.
#[derive(Debug)]
pub struct Fleet {
    random: Random,
    now: Time,
    slots: HandleSlots,
    records: Vec<Record>,
    schedule: Schedule,
    travel: Travel,
    rows: RowAllocator,
    states: Vec<WheelState>,
    details: Vec<Details>,
    wheel_settings: Vec<WheelSettings>,
    running: Vec<WheelLoops>,
    /// What each wheel's casts last met, and the origin that the points are relative to.
    contacts: Vec<Option<Contact>>,
    origin: DVec3,
    due: Vec<Wheel>,
    /// Those of them whose turn it is. The others are only foreseen to have travelled far enough.
    due_in_turn: Vec<Wheel>,
    /// The loops that were stopped since the last frame's commands were made.
    stopped: Vec<Loop>,
    /// This frame's loops start and change only once the voices are shared out.
    waits_for_voices: bool,
    sampling: Sampling,
    tracks: Tracks,
}

clone_in_place!(Fleet {
    random, now, slots, records, schedule, travel, rows, states, details, wheel_settings, running, contacts, origin, due,
    due_in_turn, stopped, sampling;
    waits_for_voices, tracks
});

impl Fleet {
    pub(super) fn new(random: Random, slots: HandleSlots) -> Self {
        Self {
            random: random.fork(0),
            now: Time::default(),
            slots,
            records: Vec::new(),
            schedule: Schedule::new(random.fork(1)),
            travel: Travel::default(),
            rows: RowAllocator::default(),
            states: Vec::new(),
            details: Vec::new(),
            wheel_settings: Vec::new(),
            running: Vec::new(),
            contacts: Vec::new(),
            origin: DVec3::ZERO,
            due: Vec::new(),
            due_in_turn: Vec::new(),
            stopped: Vec::new(),
            waits_for_voices: false,
            sampling: Sampling::new(),
            tracks: Tracks::new(),
        }
    }

    /// Adds a vehicle, with a jitter and a phase that keep it out of step with the others. Its wheels are in the air until
    /// they are first sampled.
    ///
    /// # Errors
    ///
    /// If a setting is out of range.
    pub fn add(&mut self, settings: VehicleSettings) -> Result<Vehicle, Error> {
        settings.check()?;
        let vehicle = Vehicle(self.slots.allocate());
        let first = self.rows.allocate(settings.wheels);
        let record = Record::new(settings, first);
        set_or_push(&mut self.records, vehicle.index(), record);
        for row in record.rows() {
            set_or_push(&mut self.states, row, WheelState::NEW);
            set_or_push(&mut self.details, row, Details::NONE);
            set_or_push(&mut self.wheel_settings, row, WheelSettings::new());
            set_or_push(&mut self.running, row, WheelLoops::default());
            set_or_push(&mut self.contacts, row, None);
        }
        self.schedule.add(vehicle.index(), settings.interval_or_default(), self.now);
        self.forget_travel(vehicle.index());
        Ok(vehicle)
    }

    /// Removes a vehicle. The next commands stop its loops.
    ///
    /// # Errors
    ///
    /// If its handle is stale.
    pub fn remove(&mut self, vehicle: Vehicle) -> Result<(), Error> {
        self.set_airborne(vehicle)?;
        let Record { settings, first, .. } = self.records[vehicle.index()];
        self.rows.free(first, settings.wheels);
        self.schedule.remove(vehicle.index(), self.now);
        self.slots.free(vehicle.0);
        Ok(())
    }

    /// Takes every wheel of a vehicle off the ground. That ends its skid marks, and has its speed measured afresh.
    ///
    /// # Errors
    ///
    /// If its handle is stale.
    pub fn set_airborne(&mut self, vehicle: Vehicle) -> Result<(), Error> {
        let slot = self.slot_of(vehicle)?;
        self.records[slot].surface = None;
        for (index, row) in (0..).zip(self.records[slot].rows()) {
            self.lift_wheel(vehicle.wheel(index), row);
        }
        self.forget_travel(slot);
        Ok(())
    }

    /// A vehicle's settings, unless its handle is stale.
    pub fn settings(&self, vehicle: Vehicle) -> Option<VehicleSettings> {
        self.record(vehicle).map(|record| record.settings)
    }

    /// Changes a vehicle's settings. A new interval brings a new jitter and phase, but never puts off the next sample.
    ///
    /// # Errors
    ///
    /// If its handle is stale, a setting is out of range, or the number of wheels is another.
    pub fn set_settings(&mut self, vehicle: Vehicle, settings: VehicleSettings) -> Result<(), Error> {
        let slot = self.slot_of(vehicle)?;
        let old = self.records[slot].settings;
        settings.check()?;
        if settings.wheels != old.wheels {
            return Err(Error::invalid(format!("a vehicle keeps its {} wheels: add a new one", old.wheels)));
        }
        if settings.interval_or_default() != old.interval_or_default() {
            self.schedule.change(slot, settings.interval_or_default(), self.now);
        }
        self.records[slot].settings = settings;
        if settings.interval != old.interval || settings.distance != old.distance {
            self.forget_travel(slot);
        }
        Ok(())
    }

    /// How a wheel differs from its vehicle, unless there is no such wheel.
    pub fn wheel_settings(&self, wheel: Wheel) -> Option<WheelSettings> {
        self.row(wheel).map(|row| self.wheel_settings[row])
    }

    /// Gives a wheel a tyre or a width of its own, at any time. Its grip follows at its next sample.
    ///
    /// # Errors
    ///
    /// If its vehicle's handle is stale, the vehicle has no such wheel, or the width is negative or not finite.
    pub fn set_wheel_settings(&mut self, wheel: Wheel, settings: WheelSettings) -> Result<(), Error> {
        let slot = self.slot_of(wheel.vehicle)?;
        let row = self.row(wheel).ok_or_else(|| Error::invalid(format!("the vehicle has no wheel {}", wheel.index)))?;
        check_amount("a tyre's width", settings.width.unwrap_or(0.0))?;
        self.wheel_settings[row] = settings;
        self.records[slot].has_wheel_settings = true;
        Ok(())
    }

    /// Changes only a vehicle's interval, as when it comes near the player. Unless it has a distance of its own, it is
    /// then sampled by time alone.
    ///
    /// # Errors
    ///
    /// If its handle is stale, or the interval is out of range.
    pub fn set_interval(&mut self, vehicle: Vehicle, interval: f32) -> Result<(), Error> {
        self.set_settings(vehicle, self.records[self.slot_of(vehicle)?].settings.interval(interval))
    }

    /// A vehicle's interval with its jitter, which is within ±20%, in seconds.
    pub fn jittered_interval(&self, vehicle: Vehicle) -> Option<f32> {
        self.slots.find(vehicle.0).map(|slot| seconds(self.schedule.period(slot)))
    }

    /// How many vehicles it has.
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Its vehicles, in the order of their indices.
    pub fn vehicles(&self) -> impl Iterator<Item = Vehicle> {
        self.slots.iter().map(Vehicle)
    }

    /// The wheels whose contacts or casts this frame needs, each once, in the order of their vehicles' indices. It is empty
    /// once the frame is resolved, and those of a frame that never is stay due.
    pub fn due(&self) -> &[Wheel] {
        &self.due
    }

    /// The last answer of each of a vehicle's wheels. Empty if its handle is stale.
    #[inline]
    pub fn wheels(&self, vehicle: Vehicle) -> &[WheelState] {
        self.record(vehicle).map_or(&[], |record| &self.states[record.rows()])
    }

    /// The surface under most of a vehicle's grounded wheels, or `None` in the air. On a tie it stays what it was.
    #[inline]
    pub fn surface(&self, vehicle: Vehicle) -> Option<SurfaceId> {
        self.record(vehicle)?.surface
    }

    /// What a wheel's last cast met, relative to the origin of the last frame's world. `None` in the air, and if its last
    /// sample was a [`WheelContact`].
    #[inline]
    pub fn contact(&self, wheel: Wheel) -> Option<Contact> {
        self.contact_at(self.row(wheel)?)
    }

    /// The surfaces under a wheel that is blended or has a width, and their weights. `None` in the air, and for other wheels.
    #[inline]
    pub fn blend(&self, wheel: Wheel) -> Option<Blend> {
        let row = self.row(wheel)?;
        if self.states[row].is_grounded { self.details(row).blend } else { None }
    }

    /// How old a grounded wheel's answer is, in seconds.
    pub fn age(&self, wheel: Wheel) -> Option<f32> {
        let state = self.wheels(wheel.vehicle).get(wheel.index as usize)?;
        state.is_grounded.then(|| self.now.seconds_since(state.sampled))
    }

    /// How many wheels the last frame sampled, landings and casts that missed included.
    pub fn samples(&self) -> usize {
        self.sampling.samples
    }

    pub(super) fn begin(&mut self, now: Time) {
        let owed = self.due.len();
        self.now = now;
        self.schedule.advance(now, &mut self.records, |slot, record, cycles| {
            let Some(vehicle) = self.slots.handle_at(slot).map(Vehicle) else { return };
            let wheels = record.settings.wheels;
            let turns = cycles.map_or(wheels, |cycles| cycles.min(wheels.into()) as u16);
            let first_due = self.due.len();
            // After a long frame too, the next wheel is the one that has waited longest.
            for _ in 0..turns {
                self.due.push(vehicle.wheel(record.turn.into()));
                self.due_in_turn.push(vehicle.wheel(record.turn.into()));
                record.turn = if record.turn + 1 == wheels { 0 } else { record.turn + 1 };
            }
            if record.settings.is_sampled_by_distance() {
                let in_turn = first_due..self.due.len();
                for (index, row) in (0..).zip(record.rows()) {
                    let wheel = vehicle.wheel(index);
                    if self.travel.is_due(slot, row, now) && !self.due[in_turn.clone()].contains(&wheel) {
                        self.due.push(wheel);
                    }
                }
            }
        });
        if owed > 0 {
            for due in [&mut self.due, &mut self.due_in_turn] {
                due.sort_unstable();
                due.dedup();
            }
        }
    }

    /// A vehicle that is sampled by distance then has every wheel due, until its speed is known again.
    fn forget_travel(&mut self, slot: usize) {
        let record = &self.records[slot];
        self.travel.reset(slot, record.rows(), self.now);
        if record.settings.is_sampled_by_distance() && record.settings.wheels > 0 {
            self.schedule.visit_from(slot, self.now);
        }
    }

    fn lift_wheel(&mut self, wheel: Wheel, row: usize) {
        self.states[row].is_grounded = false;
        self.states[row].has_details = false;
        if std::mem::take(&mut self.states[row].has_loops) {
            self.running[row].stop(wheel, &mut self.stopped);
        }
    }

    #[inline]
    fn contact_at(&self, row: usize) -> Option<Contact> {
        let state = &self.states[row];
        if state.is_grounded && state.was_cast { self.contacts[row] } else { None }
    }

    #[inline]
    fn details(&self, row: usize) -> &Details {
        if self.states[row].has_details { &self.details[row] } else { &Details::NONE }
    }

    fn slot_of(&self, vehicle: Vehicle) -> Result<usize, Error> {
        self.slots.find(vehicle.0).ok_or_else(|| Error::stale("vehicle"))
    }

    #[inline]
    fn record(&self, vehicle: Vehicle) -> Option<&Record> {
        self.records.get(self.slots.find(vehicle.0)?)
    }

    #[inline]
    fn row(&self, wheel: Wheel) -> Option<usize> {
        self.record(wheel.vehicle)?.rows().nth(wheel.index as usize)
    }
}
