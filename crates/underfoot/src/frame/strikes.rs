//! Plain impacts, such as bullets, and the emitters that they sound through.

use super::batch::{Batch, Rows};
use super::columns::set_or_push;
use super::effects::{EffectPlayer, EffectRequest, LastSounds};
use super::given::non_negative;
use super::handles::HandleSlots;
use super::{Contacts, Emitter, Who};
use crate::stored::{Reader, Stored, Writer};
use crate::{Answer, Cast, Error, Hit};

/// An impact that is neither a step nor a wheel. It leaves its effect's `decal`, never its `track`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Strike {
    /// Where it is, on what, and what struck.
    pub hit: Hit,
    /// Whose sound it is. Strikes with none, or with a stale one, share one emitter.
    pub emitter: Option<Emitter>,
    /// The normal at the hit, of any length. By default it is zero, which stands for up.
    pub normal: [f32; 3],
    /// The way that its decal points. By default it is zero, which turns the decal at random.
    pub heading: [f32; 3],
    /// Multiplies its sound's volume. 1 by default.
    pub volume: f32,
    /// The scale of its dust, spawns and decal. 1 by default.
    pub scale: f32,
    /// How far its decal is lifted along the normal, in world units. 0 by default.
    pub lift: f32,
    /// The [pool](super::DecalPool) that its decal goes to. 0 by default.
    pub pool: u8,
}

impl Strike {
    /// A strike with the defaults.
    #[inline]
    pub fn new(hit: Hit) -> Self {
        let none = [0.0; 3];
        Self { hit, emitter: None, normal: none, heading: none, volume: 1.0, scale: 1.0, lift: 0.0, pool: 0 }
    }

    setters! {
        emitter: impl Into<Option<Emitter>>,
        normal: impl Into<[f32; 3]>,
        heading: impl Into<[f32; 3]>,
        volume: f32,
        scale: f32,
        lift: f32,
        pool: u8,
    }
}

/// A [`Strike`] that finds its own point and normal, as a bullet does. One that meets nothing gives no event, unless
/// it ends in a medium that has an effect.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct StrikeCast {
    /// Where it flies, and what strikes.
    pub cast: Cast,
    /// As [`Strike::emitter`](field@Strike::emitter).
    pub emitter: Option<Emitter>,
    /// As [`Strike::heading`](field@Strike::heading).
    pub heading: [f32; 3],
    /// As [`Strike::volume`](field@Strike::volume).
    pub volume: f32,
    /// As [`Strike::scale`](field@Strike::scale).
    pub scale: f32,
    /// As [`Strike::lift`](field@Strike::lift).
    pub lift: f32,
    /// As [`Strike::pool`](field@Strike::pool).
    pub pool: u8,
}

impl StrikeCast {
    /// A cast with the defaults.
    #[inline]
    pub fn new(cast: Cast) -> Self {
        Self { cast, emitter: None, heading: [0.0; 3], volume: 1.0, scale: 1.0, lift: 0.0, pool: 0 }
    }

    setters! {
        emitter: impl Into<Option<Emitter>>,
        heading: impl Into<[f32; 3]>,
        volume: f32,
        scale: f32,
        lift: f32,
        pool: u8,
    }

    fn strike_at(&self, hit: Hit, normal: [f32; 3]) -> Strike {
        let Self { emitter, heading, volume, scale, lift, pool, .. } = *self;
        Strike { hit, emitter, normal, heading, volume, scale, lift, pool }
    }
}

/// The sources of strikes' sounds, such as guns. Each keeps its own last clip and its own `min_sound_frames`, as each
/// walker does.
#[derive(Debug)]
pub struct Emitters {
    slots: HandleSlots,
    last_sounds: Vec<LastSounds>,
    shared: LastSounds,
}

clone_in_place!(Emitters { slots, last_sounds, shared });

impl Stored for Emitters {
    fn write(&self, writer: &mut Writer) {
        writer.put(&self.slots);
        writer.put(&self.shared);
        self.last_sounds.iter().for_each(|last_sounds| writer.put(last_sounds));
    }

    fn read(reader: &mut Reader) -> Result<Self, Error> {
        let mut emitters = Self::new(reader.get()?);
        emitters.shared = reader.get()?;
        for _ in 0..emitters.slots.count() {
            emitters.last_sounds.push(reader.get()?);
        }
        Ok(emitters)
    }
}

impl Emitters {
    pub(super) fn new(slots: HandleSlots) -> Self {
        Self { slots, last_sounds: Vec::new(), shared: LastSounds::default() }
    }

    /// Adds an emitter.
    pub fn add(&mut self) -> Emitter {
        let emitter = Emitter(self.slots.allocate());
        set_or_push(&mut self.last_sounds, emitter.index(), LastSounds::default());
        emitter
    }

    /// Removes an emitter.
    ///
    /// # Errors
    ///
    /// If its handle is stale.
    pub fn remove(&mut self, emitter: Emitter) -> Result<(), Error> {
        self.slots.free(emitter.0).ok_or_else(|| Error::stale("emitter"))?;
        Ok(())
    }

    /// Takes the answers to the frame's strikes and to its strikes that cast, which start at these rows.
    pub(super) fn apply(&mut self, given: &Contacts, batch: &Batch, first: Rows, player: &mut EffectPlayer) {
        for (index, strike) in (0..).zip(given.strikes) {
            self.play(index, strike, strike.hit.position(), &batch.hit(first.hit + index).answer, player);
        }
        for (index, shot) in (0..).zip(given.strike_casts) {
            let found = batch.cast(first.cast + index);
            if let Some(hit) = found.hit_of(player.world, &shot.cast) {
                let strike = shot.strike_at(hit, found.normal());
                self.play(given.strikes.len() as u32 + index, &strike, shot.cast.position(), &found.answer, player);
            }
        }
    }

    #[inline]
    pub(super) fn last_sounds(&mut self, emitter: Option<Emitter>) -> &mut LastSounds {
        match emitter.and_then(|emitter| self.slots.find(emitter.0)) {
            Some(slot) => &mut self.last_sounds[slot],
            None => &mut self.shared,
        }
    }

    #[inline]
    fn play(&mut self, index: u32, strike: &Strike, start: [f32; 3], answer: &Answer, player: &mut EffectPlayer) {
        let request = EffectRequest {
            start,
            normal: strike.normal,
            heading: strike.heading,
            volume: non_negative(strike.volume),
            scale: non_negative(strike.scale),
            lift: if strike.lift.is_finite() { strike.lift } else { 0.0 },
            pool: strike.pool,
            ..EffectRequest::new(Who::Strike { index, emitter: strike.emitter }, strike.hit)
        };
        player.play(&request, answer, self.last_sounds(strike.emitter));
    }
}
