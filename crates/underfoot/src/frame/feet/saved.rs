//! The crowd in a save: each walker with its feet, whatever rows they have, and the steps that are deferred.

use super::stepping::Queued;
use super::{Crowd, FootCast, FootContact, FootState, Record, StepCounts, WalkerSettings};
use crate::Error;
use crate::stored::{Reader, Stored, Writer, damaged, stored};

stored!(WalkerSettings {
    feet,
    impact,
    default_effect,
    volume,
    scale,
    track_offset,
    stride,
    wait,
    ground_layers,
    allowed_states,
    crossfade,
    pool,
});
stored!(Record { settings, turn, is_active, state, last_sounds, counts; first: 0 });
stored!(FootContact { foot, hit, normal, heading, layers, trigger, volume });
stored!(FootCast { foot, cast, heading, volume });

impl Stored for StepCounts {
    fn write(&self, writer: &mut Writer) {
        writer.put(&self.steps);
        writer.put(&self.skips);
    }

    fn read(reader: &mut Reader) -> Result<Self, Error> {
        let mut counts = Self { steps: reader.get_counter()?, ..Self::default() };
        for skips in &mut counts.skips {
            *skips = reader.get_counter()?;
        }
        Ok(counts)
    }
}

impl Stored for Crowd {
    fn write(&self, writer: &mut Writer) {
        writer.put(&self.random);
        writer.put(&self.slots);
        writer.put(&self.added);
        writer.put(&self.units_per_metre);
        writer.put(&self.cap);
        writer.put(&self.counts);
        for walker in self.walkers() {
            let record = &self.records[walker.index()];
            writer.put(record);
            writer.put(&self.to_next_step[walker.index()]);
            self.feet[record.first..][..record.settings.feet.into()].iter().for_each(|foot| writer.put(&foot.stepped));
        }
        writer.put_list(&self.queue, Writer::put);
        writer.put(&self.due);
    }

    fn read(reader: &mut Reader) -> Result<Self, Error> {
        let mut crowd = Self::new(reader.get()?, reader.get()?);
        crowd.added = reader.get_counter()?;
        crowd.units_per_metre = reader.get_units()?;
        crowd.cap = reader.get()?;
        crowd.counts = reader.get()?;
        for slot in 0..crowd.slots.count() {
            if crowd.slots.handle_at(slot).is_some() {
                crowd.read_walker(reader)?;
            } else {
                crowd.records.push(Record::new(WalkerSettings::new(0), 0, 0));
                crowd.to_next_step.push(f32::INFINITY);
            }
            crowd.last_steps.push(None);
        }
        for step in reader.get::<Vec<Queued>>()? {
            if let Some(row) = crowd.row(step.foot()) {
                crowd.feet[row].queue_number = Some(crowd.queue.len() as u64);
            }
            crowd.queue.push_back(step);
        }
        crowd.due = reader.get()?;
        Ok(crowd)
    }
}

impl Crowd {
    fn read_walker(&mut self, reader: &mut Reader) -> Result<(), Error> {
        let record: Record = reader.get()?;
        let feet = record.settings.feet;
        record.settings.check().map_err(damaged)?;
        if record.turn >= feet.max(1) {
            return Err(damaged("a walker's next foot is not one of its own"));
        }
        self.records.push(Record { first: self.rows.allocate(feet), ..record });
        self.to_next_step.push(reader.get()?);
        for _ in 0..feet {
            self.feet.push(FootState { stepped: reader.get()?, queue_number: None });
        }
        Ok(())
    }
}
