//! The fleet in a save: each vehicle with its wheels, whatever rows they have.

use super::loops::WheelLoops;
use super::sample::Details;
use super::{Fleet, Record, VehicleSettings, WheelSettings, WheelState};
use crate::frame::clock::Time;
use crate::frame::given::check_amount;
use crate::frame::random::Random;
use crate::stored::{Reader, Writer, damaged, stored};
use crate::{Error, SurfaceId};

stored!(VehicleSettings { wheels, tyre, skid, interval, distance, blended, width, crossfade, settle });
stored!(WheelSettings { tyre, skid, width });

impl Fleet {
    pub(in crate::frame) fn write(&self, writer: &mut Writer) {
        writer.put(&self.random);
        writer.put(&self.slots);
        writer.put(&self.origin);
        self.schedule.write_groups(writer);
        for handle in self.slots.iter() {
            let slot = handle.index as usize;
            let record = &self.records[slot];
            writer.put(&record.settings);
            writer.put(&record.turn);
            writer.put(&record.surface);
            self.schedule.write_timer(writer, slot);
            self.travel.write(writer, slot, record.rows());
            record.rows().for_each(|row| self.write_wheel(writer, row));
        }
        writer.put(&self.due);
        writer.put(&self.due_in_turn);
    }

    fn write_wheel(&self, writer: &mut Writer, row: usize) {
        let state = &self.states[row];
        writer.put(&self.wheel_settings[row]);
        writer.put(&state.sampled);
        writer.put(&state.surface());
        writer.put(&state.collider());
        writer.put(&state.friction);
        writer.put(&state.rolling_resistance);
        writer.put(&self.contact_at(row));
        writer.put(&state.has_details.then_some(self.details[row]));
        self.running[row].write(writer, state.has_loops);
    }

    pub(in crate::frame) fn read(reader: &mut Reader, now: Time) -> Result<Self, Error> {
        let random: Random = reader.get()?;
        let mut fleet = Self { random, now, ..Self::new(random, reader.get()?) };
        fleet.origin = reader.get()?;
        fleet.schedule.read_groups(reader, fleet.slots.count())?;
        for slot in 0..fleet.slots.count() {
            if fleet.slots.handle_at(slot).is_some() {
                fleet.read_vehicle(reader)?;
            } else {
                fleet.records.push(Record::new(VehicleSettings::new(0), 0));
                fleet.schedule.push_free(now);
                fleet.travel.reset(slot, 0..0, now);
            }
        }
        fleet.due = reader.get()?;
        fleet.due_in_turn = reader.get()?;
        Ok(fleet)
    }

    fn read_vehicle(&mut self, reader: &mut Reader) -> Result<(), Error> {
        let settings: VehicleSettings = reader.get()?;
        settings.check().map_err(damaged)?;
        let mut record = Record::new(settings, self.rows.allocate(settings.wheels));
        record.turn = reader.get()?;
        record.surface = reader.get()?;
        if record.turn >= settings.wheels.max(1) {
            return Err(damaged("a vehicle's next wheel is not one of its own"));
        }
        self.schedule.read_timer(reader)?;
        self.travel.read(reader, settings.wheels)?;
        for _ in record.rows() {
            self.read_wheel(reader)?;
        }
        record.has_wheel_settings = self.wheel_settings[record.rows()].iter().any(|own| *own != WheelSettings::new());
        self.records.push(record);
        Ok(())
    }

    /// A wheel whose surface is gone is in the air until its next sample.
    fn read_wheel(&mut self, reader: &mut Reader) -> Result<(), Error> {
        let settings: WheelSettings = reader.get()?;
        check_amount("a tyre's width", settings.width.unwrap_or(0.0)).map_err(damaged)?;
        let mut state = WheelState { sampled: reader.get()?, ..WheelState::NEW };
        if let Some(surface) = reader.get::<Option<SurfaceId>>()? {
            state.surface = surface;
            state.is_grounded = true;
        }
        state.collider = reader.get()?;
        state.friction = reader.get_amount()?;
        state.rolling_resistance = reader.get_amount()?;
        let contact: Option<_> = reader.get()?;
        let details: Option<Details> = reader.get()?;
        let (running, has_loops) = WheelLoops::read(reader)?;
        state.was_cast = contact.is_some();
        state.has_details = details.is_some();
        state.has_loops = has_loops;

        self.wheel_settings.push(settings);
        self.states.push(state);
        self.contacts.push(contact);
        self.details.push(details.unwrap_or(Details::NONE));
        self.running.push(running);
        Ok(())
    }
}
