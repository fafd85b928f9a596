//! The frame loop.

use underfoot::Hit;
use underfoot::frame::{
    Collision, Contacts, Emitter, FootCast, FootContact, FrameLoop, Strike, StrikeCast, WheelCast, WheelContact,
};

use crate::boundary::*;
use crate::collisions::uf_body_contact;
use crate::engine::{Scratch, ScratchInUse};
use crate::feet::uf_foot_contact;
use crate::frame_casts::{uf_foot_cast, uf_strike_cast, uf_wheel_cast};
use crate::hits::uf_hit;
use crate::wheels::uf_wheel_contact;
use crate::worlds::World;

/// A simulation's wheels, feet and decals. Each frame: begin, find the contacts that are due, resolve, and act on the
/// commands. Once it has seen its busiest frame, it allocates nothing.
#[derive(Clone)]
pub struct Frame {
    pub inner: FrameLoop,
    // The room into which C's arrays are converted.
    pub distances: Vec<f32>,
    wheels: Vec<WheelContact>,
    feet: Vec<FootContact>,
    strikes: Vec<Strike>,
    wheel_casts: Vec<WheelCast>,
    foot_casts: Vec<FootCast>,
    strike_casts: Vec<StrikeCast>,
    collisions: Vec<Collision>,
}

impl Frame {
    fn copy_contacts(
        &mut self,
        wheels: &Items<WheelContact>,
        feet: &Items<FootContact>,
        strikes: &Items<Strike>,
    ) -> Result {
        wheels.copy_to(&mut self.wheels).map_err(|failure| failure.of("wheels"))?;
        feet.copy_to(&mut self.feet).map_err(|failure| failure.of("feet"))?;
        strikes.copy_to(&mut self.strikes).map_err(|failure| failure.of("strikes"))
    }
}

handle!(Frame);

/// Frees it. Null is allowed.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_free(handle: *mut Frame) -> uf_status {
    guard(|| {
        accept!(handle: Option<Box<Frame>>);
        drop(handle);
        Ok(())
    })
}

/// An impact that is neither a step nor a wheel, such as a bullet.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct uf_strike {
    /// Where it is, on what, and what struck.
    hit: uf_hit,
    /// Whose sound it is. Strikes with 0 share one emitter.
    emitter: uf_emitter,
    /// The normal there. Zero stands for up.
    normal: [f32; 3],
    /// The way that its decal points. Zero turns it at random.
    heading: [f32; 3],
    /// Multiplies its sound's volume.
    volume: f32,
    /// The scale of its dust, spawns and decal.
    scale: f32,
    /// How far its decal is lifted along the normal.
    lift: f32,
    /// The pool that its decal goes to.
    pool: u8,
}

impl ToC for Strike {
    type Raw = uf_strike;

    #[inline]
    fn to_c(self) -> uf_strike {
        uf_strike {
            hit: self.hit.to_c(),
            emitter: self.emitter.to_c(),
            normal: self.normal,
            heading: self.heading,
            volume: self.volume,
            scale: self.scale,
            lift: self.lift,
            pool: self.pool,
        }
    }
}

impl FromC for Strike {
    type Raw = uf_strike;

    #[inline]
    fn from_c(raw: uf_strike) -> Result<Self> {
        if raw.volume == 0.0 && raw.scale == 0.0 {
            return Err(Failure::unstarted("its `volume` and `scale` are both 0"));
        }
        let strike = Self::new(member(raw.hit, "hit")?).emitter(Emitter::from_bits(raw.emitter)).pool(raw.pool);
        Ok(strike.normal(raw.normal).heading(raw.heading).volume(raw.volume).scale(raw.scale).lift(raw.lift))
    }
}

/// Fills in the defaults. Call it as `uf_strike_init`.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_strike_init_(version: u32, value: *mut uf_strike) -> uf_status {
    guard(|| {
        check_version(version)?;
        accept!(value: Out<Strike>);
        value.set(Strike::new(Hit::at([0.0; 3])));
        Ok(())
    })
}

/// An empty loop. The same seed and calls give the same commands on every platform.
/// Call it as `uf_frame_create`, which gives it the header's version.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_create_(version: u32, seed: u64, frame: *mut *mut Frame) -> uf_status {
    guard(|| {
        check_version(version)?;
        accept!(frame: Out<Box<Frame>>);
        frame.set(Frame {
            inner: FrameLoop::new(seed),
            distances: Vec::new(),
            wheels: Vec::new(),
            feet: Vec::new(),
            strikes: Vec::new(),
            wheel_casts: Vec::new(),
            foot_casts: Vec::new(),
            strike_casts: Vec::new(),
            collisions: Vec::new(),
        });
        Ok(())
    })
}

/// A whole snapshot, for rollback.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_clone(frame: *const Frame, copy: *mut *mut Frame) -> uf_status {
    guard(|| {
        accept!(frame: &Frame, copy: Out<Box<Frame>>);
        copy.set(frame.clone());
        Ok(())
    })
}

/// Starts a frame, some seconds after the last, and finds the wheels that are due.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_begin(frame: *mut Frame, seconds: f32) -> uf_status {
    guard(|| {
        accept!(frame: &mut Frame);
        frame.inner.begin(seconds);
        Ok(())
    })
}

/// Answers the frame's contacts in one batch, and replaces the commands. A due wheel with no contact is in the air.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_resolve(
    frame: *mut Frame,
    world: *const World,
    wheels: *const uf_wheel_contact,
    wheel_count: usize,
    feet: *const uf_foot_contact,
    foot_count: usize,
    strikes: *const uf_strike,
    strike_count: usize,
) -> uf_status {
    guard(|| {
        accept!(
            frame: &mut Frame, world: &World, wheels[wheel_count]: Items<WheelContact>,
            feet[foot_count]: Items<FootContact>, strikes[strike_count]: Items<Strike>,
        );
        frame.copy_contacts(&wheels, &feet, &strikes)?;
        let contacts = Contacts::new().due_wheels(&frame.wheels).feet(&frame.feet).strikes(&frame.strikes);
        frame.inner.resolve(world, contacts);
        Ok(())
    })
}

/// Resolves a frame from the contacts of all wheels, due or not. Any wheel with none is in the air.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_resolve_all_wheels(
    frame: *mut Frame,
    world: *const World,
    wheels: *const uf_wheel_contact,
    wheel_count: usize,
    feet: *const uf_foot_contact,
    foot_count: usize,
    strikes: *const uf_strike,
    strike_count: usize,
) -> uf_status {
    guard(|| {
        accept!(
            frame: &mut Frame, world: &World, wheels[wheel_count]: Items<WheelContact>,
            feet[foot_count]: Items<FootContact>, strikes[strike_count]: Items<Strike>,
        );
        frame.copy_contacts(&wheels, &feet, &strikes)?;
        let contacts = Contacts::new().all_wheels(&frame.wheels).feet(&frame.feet).strikes(&frame.strikes);
        frame.inner.resolve(world, contacts);
        Ok(())
    })
}

/// All that touched the level in one frame: your engine's contacts, casts for the loop to make, or both.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct uf_frame_input {
    /// The casts of all wheels, or only of those that are due. One that meets nothing is a wheel in the air.
    wheel_casts: *const uf_wheel_cast,
    /// How many there are.
    wheel_cast_count: usize,
    /// The casts of the feet that came down. One that meets nothing takes no step.
    foot_casts: *const uf_foot_cast,
    /// How many there are.
    foot_cast_count: usize,
    /// Strikes that have yet to find what they strike. Their events number them on from the `strikes`.
    strike_casts: *const uf_strike_cast,
    /// How many there are.
    strike_cast_count: usize,
    /// Your engine's contacts of wheels. A wheel that has both takes its contact and not its cast.
    wheels: *const uf_wheel_contact,
    /// How many there are.
    wheel_count: usize,
    /// Your engine's contacts of feet.
    feet: *const uf_foot_contact,
    /// How many there are.
    foot_count: usize,
    /// Strikes that your engine has found.
    strikes: *const uf_strike,
    /// How many there are.
    strike_count: usize,
    /// The points at which bodies touch. A pair that is missing for 0.1 s has parted.
    collisions: *const uf_body_contact,
    /// How many there are.
    collision_count: usize,
    /// Whether `wheels` has all wheels and not only those that are due, as for `uf_frame_resolve_all_wheels`.
    all_wheels: Flag,
    /// Your own working memory and jobs for the frame's batches, or null.
    scratch: *mut Scratch,
}

impl FromC for uf_frame_input {
    type Raw = uf_frame_input;

    #[inline]
    fn from_c(raw: Self) -> Result<Self> {
        Ok(raw)
    }
}
by_pointer!(uf_frame_input);

/// Resolves a frame from casts, contacts or both. A wheel's cast is made only if it is due, or has travelled far enough.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_resolve_input(
    frame: *mut Frame,
    world: *const World,
    input: *const uf_frame_input,
) -> uf_status {
    guard(|| {
        accept!(frame: &mut Frame, world: &World, input: uf_frame_input);
        let uf_frame_input { wheels, wheel_count, feet, foot_count, strikes, strike_count, .. } = input;
        let uf_frame_input { wheel_casts, foot_casts, strike_casts, .. } = input;
        let uf_frame_input { wheel_cast_count, foot_cast_count, strike_cast_count, .. } = input;
        let uf_frame_input { collisions, collision_count, scratch, .. } = input;
        accept!(
            wheels[wheel_count]: Items<WheelContact>, wheel_casts[wheel_cast_count]: Items<WheelCast>,
            feet[foot_count]: Items<FootContact>, foot_casts[foot_cast_count]: Items<FootCast>,
            strikes[strike_count]: Items<Strike>, strike_casts[strike_cast_count]: Items<StrikeCast>,
            collisions[collision_count]: Items<Collision>, scratch: Option<ScratchInUse>,
        );
        frame.copy_contacts(&wheels, &feet, &strikes)?;
        wheel_casts.copy_to(&mut frame.wheel_casts).map_err(|failure| failure.of("wheel_casts"))?;
        foot_casts.copy_to(&mut frame.foot_casts).map_err(|failure| failure.of("foot_casts"))?;
        strike_casts.copy_to(&mut frame.strike_casts).map_err(|failure| failure.of("strike_casts"))?;
        collisions.copy_to(&mut frame.collisions).map_err(|failure| failure.of("collisions"))?;

        let contacts = Contacts::new()
            .feet(&frame.feet)
            .strikes(&frame.strikes)
            .wheel_casts(&frame.wheel_casts)
            .foot_casts(&frame.foot_casts)
            .strike_casts(&frame.strike_casts)
            .collisions(&frame.collisions);
        let contacts =
            if input.all_wheels != 0 { contacts.all_wheels(&frame.wheels) } else { contacts.due_wheels(&frame.wheels) };
        match scratch {
            Some(mut scratch) => frame.inner.resolve_with(world, contacts, scratch.get()),
            None => frame.inner.resolve(world, contacts),
        }
        Ok(())
    })
}

/// Adds a source of strikes' sounds, such as a gun, which is throttled by itself.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_add_emitter(frame: *mut Frame, emitter: *mut uf_emitter) -> uf_status {
    guard(|| {
        accept!(frame: &mut Frame, emitter: Out<Emitter>);
        emitter.set(frame.inner.emitters.add());
        Ok(())
    })
}

/// Removes an emitter.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_frame_remove_emitter(frame: *mut Frame, emitter: uf_emitter) -> uf_status {
    guard(|| {
        accept!(frame: &mut Frame, emitter: Emitter);
        frame.inner.emitters.remove(emitter)?;
        Ok(())
    })
}
