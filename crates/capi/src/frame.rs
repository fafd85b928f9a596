//! The frame loop

use underfoot::Hit;
use underfoot::frame::{self, Contacts, Emitter, FrameLoop};

use crate::boundary::{Items, Out, Reserved, Result, Vec3};
use crate::feet::FootContact;
use crate::wheels::WheelContact;
use crate::worlds::World;

/// A frame loop, and the room in which C's arrays become the runtime's.
#[derive(Clone)]
pub struct Frame {
    pub inner: FrameLoop,
    pub distances: Vec<f32>,
    wheels: Vec<frame::WheelContact>,
    feet: Vec<frame::FootContact>,
    strikes: Vec<frame::Strike>,
}

impl Frame {
    fn resolve(&mut self, world: &World, every_wheel: bool, contacts: Given) -> Result {
        contacts.0.fill(&mut self.wheels, WheelContact::get).map_err(|failure| failure.of("wheels"))?;
        contacts.1.fill(&mut self.feet, FootContact::get).map_err(|failure| failure.of("feet"))?;
        contacts.2.fill(&mut self.strikes, |strike| Some(strike.0)).map_err(|failure| failure.of("strikes"))?;
        let rest = Contacts::new().feet(&self.feet).strikes(&self.strikes);
        self.inner
            .resolve(world, if every_wheel { rest.all_wheels(&self.wheels) } else { rest.due_wheels(&self.wheels) });
        Ok(())
    }
}

type Given = (Items<WheelContact>, Items<FootContact>, Items<Strike>);

pub struct Strike(frame::Strike);

handle! {
    /// A simulation's wheels, feet and decals. Each frame: begin, find the contacts that are due, resolve, and act on the
    /// commands. Once it has seen its busiest frame, it allocates nothing.
    uf_frame = Frame, uf_frame_free
}

structs! {
    /// An impact that is neither a step nor a wheel, such as a bullet.
    growing uf_strike for Strike as it {
        _reserved: Reserved<4> = Reserved,
        /// Where it is, on what, and what struck.
        hit: Hit = it.0.hit,
        /// Whose sound it is. Strikes with 0 share one emitter.
        emitter: Option<Emitter> = it.0.emitter,
        /// The normal there. Zero stands for up.
        normal: Vec3 = it.0.normal,
        /// The way that its decal points. Zero turns it at random.
        heading: Vec3 = it.0.heading,
        /// Multiplies its sound's volume.
        volume: f32 = it.0.volume,
        /// The scale of its dust, spawns and decal.
        scale: f32 = it.0.scale,
        /// How far its decal is lifted along the normal.
        lift: f32 = it.0.lift,
        _reserved2: Reserved<4> = Reserved,
    } => Strike(frame::Strike::new(hit)
        .emitter(emitter).normal(normal).heading(heading).volume(volume).scale(scale).lift(lift)),
        default uf_strike_defaults = Strike(frame::Strike::new(Hit::at([0.0; 3])));
}

functions! {
    /// An empty loop. The same seed and calls give the same commands on every platform.
    fn uf_frame_create(seed: u64, frame: Out<Box<Frame>>) {
        let (distances, wheels, feet, strikes) = Default::default();
        frame.set(Frame { inner: FrameLoop::new(seed), distances, wheels, feet, strikes });
    }

    /// A whole snapshot, for rollback.
    fn uf_frame_clone(frame: &Frame, copy: Out<Box<Frame>>) {
        copy.set(frame.clone());
    }

    /// Starts a frame, some seconds after the last, and finds the wheels that are due.
    fn uf_frame_begin(frame: &mut Frame, seconds: f32) {
        frame.inner.begin(seconds);
    }

    /// Answers the frame's contacts in one batch, and replaces the commands. A due wheel with no contact is in the air.
    fn uf_frame_resolve(
        frame: &mut Frame, world: &World, wheels[wheel_count]: Items<WheelContact>,
        feet[foot_count]: Items<FootContact>, strikes[strike_count]: Items<Strike>,
    ) {
        frame.resolve(world, false, (wheels, feet, strikes))?;
    }

    /// Resolves a frame from the contacts of all wheels, due or not. Any wheel with none is in the air.
    fn uf_frame_resolve_all_wheels(
        frame: &mut Frame, world: &World, wheels[wheel_count]: Items<WheelContact>,
        feet[foot_count]: Items<FootContact>, strikes[strike_count]: Items<Strike>,
    ) {
        frame.resolve(world, true, (wheels, feet, strikes))?;
    }

    /// Adds a source of strikes' sounds, such as a gun, which is throttled by itself.
    fn uf_frame_add_emitter(frame: &mut Frame, emitter: Out<Emitter>) {
        emitter.set(frame.inner.emitters.add());
    }

    /// Removes an emitter.
    fn uf_frame_remove_emitter(frame: &mut Frame, emitter: Emitter) {
        frame.inner.emitters.remove(emitter)?;
    }
}
