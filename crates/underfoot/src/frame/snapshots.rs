//! Going back: rollback to a clone, and saves.

use super::backlog::Running;
use super::clock::{Clock, Time};
use super::collisions::Collisions;
use super::{Crowd, DecalPool, Emitters, Fleet, FrameLoop};
use crate::stored::{Reader, Writer};
use crate::{Error, Restored, Save, World};

/// Visits every loop that the engine has been told to start, and not yet to stop.
pub(super) fn running<'a>(fleet: &'a Fleet, collisions: &'a Collisions) -> impl Fn(&mut dyn FnMut(Running)) + 'a {
    |visit| {
        fleet.visit_running(visit);
        collisions.visit_running(visit);
    }
}

impl Clone for FrameLoop {
    fn clone(&self) -> Self {
        let mut clone = Self::blank();
        clone.clone_from(self);
        clone
    }

    /// Takes a snapshot with no allocation, once this one has held as much.
    fn clone_from(&mut self, source: &Self) {
        self.copy_state(source);
        self.commands.clone_from(&source.commands);
        self.replay.clone_from(&source.replay);
        self.backlog.clone_from(&source.backlog);
    }
}

impl FrameLoop {
    /// Goes back to a clone that was taken earlier, with no allocation. Run the frames since then again, and act on their
    /// commands as ever: they leave out what the engine has already done.
    ///
    /// - A step, a strike or a blow that happened the first time too, give or take 0.1 s, has its event marked as
    ///   [`repeated`](super::Event::repeated), and gives no sound, dust, spawn or decal. One that is new plays.
    /// - Loops and scrapes wait for the last replayed frame, which gives only what they differ by.
    /// - Replayed frames give no skid marks or tracks, but [`DecalPool::all`] and [`Marks::all`](super::Marks::all) are always
    ///   those of the corrected run.
    /// - States are set again, since the game has gone back too.
    pub fn roll_back(&mut self, snapshot: &Self) {
        self.backlog.open(running(&self.fleet, &self.collisions), &self.decals);
        self.copy_state(snapshot);
        self.commands.clear();
        self.backlog.keep_decals_of(&self.decals);
        self.replay.undo_after(self.resolved, self.clock.now);
    }

    /// Whether the next frame to be resolved is one that a [rollback](Self::roll_back) undid.
    pub fn is_replaying(&self) -> bool {
        self.replay.is_ahead_of(self.resolved)
    }

    /// [The world's edits](World::save), and all that this loop needs to go on as it would have.
    pub fn save(&self, world: &World) -> Save {
        world.save_with(|writer| self.write(writer))
    }

    /// [Restores the world](World::restore), and replaces this loop with the saved one, whose handles are then valid again. The
    /// next frame stops the loops that were playing, and starts the saved ones, and lists the old decals as
    /// [removed](DecalPool::removed). Each walker's
    /// [last step](Crowd::last_step) is forgotten.
    ///
    /// # Errors
    ///
    /// As [`World::restore`], and if the save has no frame loop. Nothing changes then.
    pub fn restore(&mut self, world: &mut World, save: &Save) -> Result<Restored, Error> {
        let (restored, saved) = world.restore_with(save, |reader| {
            if reader.is_at_end() {
                return Err(Error::invalid("it has a world's edits, and no frame loop"));
            }
            Self::read(reader)
        })?;
        self.backlog.open(running(&self.fleet, &self.collisions), &self.decals);
        self.copy_state(&saved);
        self.commands.clear();
        self.replay.start_after(self.resolved);
        Ok(restored)
    }

    /// Copies the simulation, and leaves alone what the engine has been told.
    fn copy_state(&mut self, source: &Self) {
        // With no `..`, a new field does not compile until it has its place here.
        let Self {
            fleet,
            crowd,
            emitters,
            decals,
            marks,
            voices,
            collisions,
            clock,
            resolved,
            random,
            batch: _,
            commands: _,
            replay: _,
            backlog: _,
        } = source;
        self.fleet.clone_from(fleet);
        self.crowd.clone_from(crowd);
        self.emitters.clone_from(emitters);
        self.decals.clone_from(decals);
        self.marks.clone_from(marks);
        self.voices.clone_from(voices);
        self.collisions.clone_from(collisions);
        self.clock = *clock;
        self.resolved = *resolved;
        self.random = *random;
    }

    fn write(&self, writer: &mut Writer) {
        writer.put(&self.clock.now);
        writer.put(&self.clock.frame);
        writer.put(&self.resolved);
        writer.put(&self.random);
        self.fleet.write(writer);
        writer.put(&self.crowd);
        writer.put(&self.emitters);
        writer.put(&self.decals);
        writer.put(&self.marks);
        writer.put(&self.voices);
        writer.put(&self.collisions);
    }

    /// It is boxed since stacks may be small.
    fn read(reader: &mut Reader) -> Result<Box<Self>, Error> {
        let mut saved = Box::new(Self::blank());
        let now: Time = reader.get()?;
        saved.clock = Clock { now, frame: reader.get_counter()? };
        saved.resolved = reader.get_counter()?.min(saved.clock.frame);
        saved.random = reader.get()?;
        saved.fleet = Fleet::read(reader, now)?;
        saved.crowd = reader.get::<Crowd>()?;
        saved.emitters = reader.get::<Emitters>()?;
        saved.decals = reader.get::<DecalPool>()?;
        saved.marks = reader.get()?;
        saved.voices = reader.get()?;
        saved.collisions = reader.get()?;
        Ok(saved)
    }
}
