//! The loops of one rolling wheel, skidding wheel or scrape: what they should play, and what the engine has been told.

use super::clock::Time;
use super::random::Random;
use super::{Changed, Channel, LoopAction};
use crate::stored::{Reader, Stored, Writer, stored};
use crate::{AssetId, EffectId, Error, Particles, World};

/// How long new effects must last before loops change to them, in seconds. It is longer than a painted line takes to cross
/// at speed, and too short to be heard as lag.
pub(super) const SETTLE: f32 = 0.05;

const CHANNELS: [Channel; 3] = [Channel::First, Channel::Second, Channel::Medium];

/// An effect for each channel, and the share of its volume that it plays at.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Mix {
    effects: [Option<EffectId>; 3],
    weights: [f32; 3],
}

impl Mix {
    /// Two surfaces that have the same effect play it once, at its whole volume.
    #[inline]
    pub fn new([first, second]: [Option<EffectId>; 2], weights: [f32; 2], medium: Option<EffectId>) -> Self {
        if first == second {
            return Self { effects: [first, None, medium], weights: [1.0, 0.0, 1.0] };
        }
        Self { effects: [first, second, medium], weights: [weights[0], weights[1], 1.0] }
    }

    #[inline]
    pub fn effect(&self, channel: Channel) -> Option<EffectId> {
        self.effects[channel as usize]
    }

    /// Keeps each effect on the channel where it is running, so that nothing restarts when the heavier surface changes.
    #[inline]
    fn align_with(&mut self, running: &Self) {
        let runs_on = |found: usize, channel: usize| {
            self.effects[found].is_some() && self.effects[found] == running.effects[channel]
        };
        if runs_on(0, 1) || runs_on(1, 0) {
            self.effects.swap(0, 1);
            self.weights.swap(0, 1);
        }
    }
}

/// The frame's time, and for how many nanoseconds other effects must have lasted before they are played.
#[derive(Clone, Copy, Debug)]
pub(super) struct Settling {
    pub now: Time,
    pub wait: u64,
}

/// Since when the effects that were found have not been those that are playing, and the last that were.
#[derive(Clone, Copy, Debug)]
struct Pending {
    since: Time,
    effects: [Option<EffectId>; 3],
}

/// What one channel plays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Playing {
    pub effect: EffectId,
    pub strength: f32,
    pub sound: Option<AssetId>,
    pub volume: f32,
    pub pitch: f32,
    pub dust: Option<Particles>,
}

/// A channel that wants a voice.
pub(super) struct LoopClaim {
    pub effect: EffectId,
    /// The most that it may play at.
    pub volume: f32,
    /// It has a voice now.
    pub is_playing: bool,
}

/// What a wheel's loop and a scrape have in common.
#[derive(Clone, Copy, Debug)]
pub(super) struct LoopCommand {
    pub channel: Channel,
    pub action: LoopAction,
    pub changed: Changed,
    pub playing: Playing,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LoopSet {
    /// At 0 the mix is silent.
    strength: f32,
    mix: Mix,
    /// That of the world that the mix was found in, whose effects a reload may change.
    revision: u64,
    /// The engine may have to be told something.
    is_dirty: bool,
    lacks_voice: [bool; 3],
    pending: Option<Pending>,
    told: [Option<Playing>; 3],
}

stored!(Particles { asset, count });
stored!(Pending { since, effects });

impl Stored for Playing {
    fn write(&self, writer: &mut Writer) {
        writer.put(&self.effect);
        writer.put(&self.sound);
        writer.put(&self.dust);
        writer.put(&[self.strength, self.volume, self.pitch]);
    }

    fn read(reader: &mut Reader) -> Result<Self, Error> {
        Ok(Self {
            effect: reader.get()?,
            sound: reader.get()?,
            dust: reader.get()?,
            strength: reader.get_amount()?,
            volume: reader.get_amount()?,
            pitch: reader.get_amount()?,
        })
    }
}

impl Stored for LoopSet {
    fn write(&self, writer: &mut Writer) {
        writer.put(&self.strength);
        if self.is_on() {
            writer.put(&self.mix.effects);
            writer.put(&self.mix.weights);
            writer.put(&self.lacks_voice);
            writer.put(&self.pending);
            writer.put(&self.told);
        }
    }

    /// The world may be a new bake, so what it plays is drawn again.
    fn read(reader: &mut Reader) -> Result<Self, Error> {
        let mut set = Self { strength: reader.get_amount()?, ..Self::default() };
        if set.is_on() {
            set.is_dirty = true;
            set.mix.effects = reader.get()?;
            for weight in &mut set.mix.weights {
                *weight = reader.get_amount()?.min(1.0);
            }
            set.lacks_voice = reader.get()?;
            set.pending = reader.get()?;
            set.told = reader.get()?;
        }
        Ok(set)
    }
}

impl LoopSet {
    /// Whether it has a strength, even if it has no effect to play.
    #[inline]
    pub fn is_on(&self) -> bool {
        self.strength > 0.0
    }

    /// Takes what was found at a strength above 0.
    #[inline]
    pub fn follow(&mut self, world: &World, mut found: Mix, strength: f32, settling: Settling) {
        found.align_with(&self.mix);
        if !self.is_on() || found.effects == self.mix.effects || self.has_settled(&found, settling) {
            self.pending = None;
            self.is_dirty |= found != self.mix;
            self.mix = found;
        }
        self.is_dirty |= strength != self.strength || world.revision() != self.revision;
        self.strength = strength;
        self.revision = world.revision();
    }

    fn has_settled(&mut self, found: &Mix, settling: Settling) -> bool {
        let pending = self.pending.get_or_insert(Pending { since: settling.now, effects: found.effects });
        // What is found for the first time may be a line beyond an edge. But ground that keeps changing must be heard too.
        let wait = if pending.effects == found.effects { settling.wait } else { 2 * settling.wait };
        pending.effects = found.effects;
        settling.now.since(pending.since) as u64 >= wait
    }

    /// Stops every channel.
    #[inline]
    pub fn stop(&mut self, mut emit: impl FnMut(LoopCommand)) {
        if !self.is_on() {
            return;
        }
        for (channel, told) in CHANNELS.into_iter().zip(std::mem::take(self).told) {
            told.into_iter().for_each(|told| emit(LoopCommand::stop(channel, told.effect)));
        }
    }

    /// One for each channel whose effect has clips.
    pub fn claims<'a>(&'a self, world: &'a World) -> impl Iterator<Item = LoopClaim> + 'a {
        (0..CHANNELS.len()).filter_map(move |channel| {
            let effect = self.audible_effect(world, channel)?;
            let [low, high] = world.effect_info(effect).volume().get().unwrap_or([1.0; 2]);
            let volume = low.max(high) * self.mix.weights[channel];
            let is_playing = self.told[channel].is_some_and(|told| told.sound.is_some());
            Some(LoopClaim { effect, volume, is_playing })
        })
    }

    /// Takes the verdict on each of its [claims](Self::claims), in their order.
    pub fn grant(&mut self, world: &World, granted: &mut impl Iterator<Item = bool>) {
        for channel in 0..CHANNELS.len() {
            let lacks_voice = self.audible_effect(world, channel).is_some() && granted.next() == Some(false);
            self.is_dirty |= lacks_voice != self.lacks_voice[channel];
            self.lacks_voice[channel] = lacks_voice;
        }
    }

    fn audible_effect(&self, world: &World, channel: usize) -> Option<EffectId> {
        let has_clips = |effect: &EffectId| matches!(world.effect_info(*effect).sounds().get(), Some([_, ..]));
        self.mix.effects[channel].filter(has_clips)
    }

    /// Gives the commands that bring the engine up to date. `random` must be the same at each call.
    #[inline]
    pub fn tell(&mut self, world: &World, random: impl Fn() -> Random, mut emit: impl FnMut(LoopCommand)) {
        if !std::mem::take(&mut self.is_dirty) {
            return;
        }
        for (index, channel) in CHANNELS.into_iter().enumerate() {
            let wanted = self.mix.effects[index].map(|effect| self.draw(world, random(), index, effect));
            let was = std::mem::replace(&mut self.told[index], wanted);
            LoopCommand::between(channel, was, wanted).into_iter().for_each(&mut emit);
        }
    }

    /// What the engine has been told to play.
    pub fn told(&self) -> impl Iterator<Item = (Channel, Playing)> + use<> {
        CHANNELS.into_iter().zip(self.told).filter_map(|(channel, told)| Some((channel, told?)))
    }

    /// The same numbers are drawn whatever the effect, so a variant that keeps its effect's clips keeps the clip too.
    #[inline]
    fn draw(&self, world: &World, random: Random, channel: usize, effect: EffectId) -> Playing {
        let mut random = random.fork(channel as u64);
        let info = world.effect_info(effect);
        let clips = info.sounds().get().unwrap_or_default();
        let clip = clips.get(random.below(clips.len())).copied();
        Playing {
            effect,
            strength: self.strength,
            sound: if self.lacks_voice[channel] { None } else { clip },
            volume: random.between(info.volume().get().unwrap_or([1.0; 2])) * self.mix.weights[channel],
            pitch: random.between(info.pitch().get().unwrap_or([1.0; 2])),
            dust: info.dust().get(),
        }
    }
}

impl Playing {
    pub fn silent(effect: EffectId) -> Self {
        Self { effect, strength: 0.0, sound: None, volume: 1.0, pitch: 1.0, dust: None }
    }

    fn since(&self, was: &Self) -> Changed {
        Changed {
            effect: self.effect != was.effect || self.pitch != was.pitch || self.dust != was.dust,
            sound: self.sound != was.sound,
            volume: self.volume != was.volume,
            strength: self.strength != was.strength,
        }
    }
}

impl LoopCommand {
    /// What takes a channel from one thing to another, if they differ.
    #[inline]
    pub fn between(channel: Channel, was: Option<Playing>, wanted: Option<Playing>) -> Option<Self> {
        match (was, wanted) {
            (None, Some(playing)) => Some(Self { channel, action: LoopAction::Start, changed: Changed::ALL, playing }),
            (Some(was), Some(playing)) if was != playing => {
                Some(Self { channel, action: LoopAction::Change, changed: playing.since(&was), playing })
            }
            (Some(was), None) => Some(Self::stop(channel, was.effect)),
            _ => None,
        }
    }

    fn stop(channel: Channel, effect: EffectId) -> Self {
        Self { channel, action: LoopAction::Stop, changed: Changed::default(), playing: Playing::silent(effect) }
    }
}
