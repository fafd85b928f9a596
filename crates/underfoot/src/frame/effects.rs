//! From the answer to a step, a strike or one side of a collision, to its event and its commands.

use glam::Vec3;

use super::given::{direction, non_negative, unit_normal, up};
use super::random::Random;
use super::receiver::takes_marks;
use super::{Channel, Commands, Decal, DecalPool, Dust, Event, Sound, Spawn, StateChange, Who};
use crate::stored::stored;
use crate::{
    Answer, AssetId, Blend, Circumstances, Collider, EffectId, EffectInfo, Hit, Particles, Setting, Source,
    SpawnChance, SurfaceId, World,
};

/// The clip that an emitter last played, and in which frame.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LastSound {
    clip: Option<AssetId>,
    frame: u64,
}

stored!(LastSound { clip, frame });

/// By channel, so that a splash does not throttle the step under it.
pub(super) type LastSounds = [LastSound; 3];

/// What steps, strikes and collisions have in common.
pub(super) struct EffectRequest {
    pub who: Who,
    pub hit: Hit,
    /// Where its cast started, or where it is.
    pub start: [f32; 3],
    /// With one, the next heaviest surface sounds too.
    pub blend: Option<Blend>,
    pub default_effect: Option<EffectId>,
    pub normal: [f32; 3],
    pub heading: [f32; 3],
    pub volume: f32,
    pub scale: f32,
    pub lift: f32,
    pub pool: u8,
    /// That of its surface's sound.
    pub channel: Channel,
    /// Its surface's sound has been played already.
    pub is_mute: bool,
}

impl EffectRequest {
    #[inline]
    pub fn new(who: Who, hit: Hit) -> Self {
        Self {
            who,
            hit,
            start: hit.position(),
            blend: None,
            default_effect: None,
            normal: [0.0; 3],
            heading: [0.0; 3],
            volume: 1.0,
            scale: 1.0,
            lift: 0.0,
            pool: 0,
            channel: Channel::First,
            is_mute: false,
        }
    }

    /// Where its cast entered a medium of this depth or, if it started inside, the medium's top above it.
    fn entry(&self, up: Vec3, depth: f32) -> Vec3 {
        let position = Vec3::from(self.hit.position());
        let back = Vec3::from(self.start) - position;
        let height = back.dot(up);
        position + if height > depth { back * (depth / height) } else { up * depth }
    }
}

/// What came of one: the first of each kind of command.
#[derive(Clone, Copy, Default)]
pub(super) struct Outcome {
    pub sound: Option<Sound>,
    pub throttled: bool,
    pub dust: Option<AssetId>,
    pub decal: Option<AssetId>,
    pub overhung: bool,
}

/// All that playing an effect needs.
pub(super) struct EffectPlayer<'a> {
    pub world: &'a World,
    pub frame: u64,
    pub random: &'a mut Random,
    pub pool: &'a DecalPool,
    pub commands: &'a mut Commands,
}

/// An effect, and the default that fills in what it leaves unset.
#[derive(Clone, Copy, Default, PartialEq)]
struct EffectWithDefault {
    own: Option<EffectId>,
    default: Option<EffectId>,
}

impl EffectWithDefault {
    #[inline]
    fn on(world: &World, surface: SurfaceId, own: Option<EffectId>, request: &EffectRequest) -> Self {
        let needs_default = own.is_none() && request.default_effect.is_some();
        if needs_default && world.blocks_effects(surface, request.hit.impact_id()) {
            return Self::default();
        }
        Self { own, default: request.default_effect }
    }

    #[inline]
    fn id(self) -> Option<EffectId> {
        self.own.or(self.default)
    }

    #[inline]
    fn get<'a, T>(self, world: &'a World, field: impl Fn(&'a EffectInfo) -> Setting<T>) -> Option<T> {
        match self.own.map_or(Setting::Unset, |own| field(world.effect_info(own))) {
            Setting::Unset => field(world.effect_info(self.default?)).get(),
            own => own.get(),
        }
    }

    fn without_default(self) -> Self {
        Self { default: None, ..self }
    }
}

/// The ground or a medium's top: where an effect leaves its dust, spawns and decal.
struct Spot {
    surface: SurfaceId,
    collider: Option<Collider>,
    position: Vec3,
    normal: Vec3,
    takes_marks: bool,
}

/// The heaviest surface of a blend but the winner, and its share of the weight of the two.
#[inline]
pub(super) fn runner_up(blend: &Blend, winner: SurfaceId) -> Option<(SurfaceId, f32)> {
    let (_, winners_weight) = blend.iter().find(|&(surface, _)| surface == winner)?;
    let (surface, weight) = blend.iter().find(|&(surface, _)| surface != winner)?;
    Some((surface, weight / (winners_weight + weight)))
}

/// Whether the ground is there to be heard: the cast met it, and no medium muffles it.
#[inline]
fn has_ground(world: &World, answer: &Answer) -> bool {
    let muffles = answer.medium.and_then(|medium| world.surface_info(medium).muffles());
    answer.source != Source::Miss && muffles.is_none_or(|from| answer.depth < from)
}

impl EffectPlayer<'_> {
    pub fn play(&mut self, request: &EffectRequest, answer: &Answer, last_sounds: &mut LastSounds) -> Outcome {
        let world = self.world;
        let position = Vec3::from(request.hit.position());
        let normal = unit_normal(world, request.normal);
        let strength = non_negative(request.hit.strength_value());
        let mut ground = EffectWithDefault::default();
        let mut second = EffectWithDefault::default();
        let mut blended = None;
        if has_ground(world, answer) {
            ground = EffectWithDefault::on(world, answer.surface, answer.effect, request);
            blended = request.blend.as_ref().and_then(|blend| runner_up(blend, answer.surface));
        }
        if let Some((surface, _)) = blended {
            let mut circumstances = Circumstances::of(answer);
            circumstances.impact = request.hit.impact_id();
            circumstances.strength = strength;
            circumstances.with = request.hit.other_surface();
            second = EffectWithDefault::on(world, surface, world.effect_in(surface, &circumstances), request);
        }
        let second_weight = blended.map_or(0.0, |(_, weight)| weight);
        self.commands.events.push(Event {
            who: request.who,
            position: position.into(),
            normal: normal.into(),
            collider: answer.collider,
            surface: answer.surface,
            impact: request.hit.impact_id(),
            effect: ground.id(),
            volume: request.volume,
            strength,
            with: request.hit.other_surface(),
            medium: answer.medium,
            depth: answer.depth,
            medium_effect: answer.medium_effect,
            second_surface: blended.map(|(surface, _)| surface),
            second_effect: second.id(),
            second_weight,
            repeated: false,
        });
        let mut outcome = Outcome::default();
        if !position.is_finite() {
            return outcome;
        }

        let is_mixed = blended.is_some() && second != ground;
        if !request.is_mute {
            let weight = if is_mixed { 1.0 - second_weight } else { 1.0 };
            self.sound(ground, request, weight, &mut last_sounds[request.channel as usize], &mut outcome);
        }
        if is_mixed {
            self.sound(second, request, second_weight, &mut last_sounds[Channel::Second as usize], &mut outcome);
        }
        let takes_marks = takes_marks(answer.decals, answer.source);
        let spot = Spot { surface: answer.surface, collider: answer.collider, position, normal, takes_marks };
        self.leave(ground, request, &spot, &mut outcome);

        if let Some((surface, own)) = answer.medium.zip(answer.medium_effect) {
            let medium = EffectWithDefault { own: Some(own), default: None };
            self.sound(medium, request, 1.0, &mut last_sounds[Channel::Medium as usize], &mut outcome);
            let position = request.entry(up(world), answer.depth);
            if position.is_finite() {
                let spot = Spot { surface, collider: None, position, normal: up(world), takes_marks: true };
                self.leave(medium, request, &spot, &mut outcome);
            }
        }
        outcome
    }

    /// The index of the event that is being played.
    fn event(&self) -> u32 {
        self.commands.events.len() as u32 - 1
    }

    #[inline]
    fn sound(
        &mut self,
        effect: EffectWithDefault,
        request: &EffectRequest,
        weight: f32,
        last_sound: &mut LastSound,
        outcome: &mut Outcome,
    ) {
        let world = self.world;
        let Some(clips @ &[first, ..]) = effect.get(world, EffectInfo::sounds) else { return };
        // A default's volume, pitch and rate go with its own clips only.
        let is_own = effect.without_default().get(world, EffectInfo::sounds).is_some();
        let effect = if is_own { effect.without_default() } else { effect };
        let Some(id) = effect.id() else { return };
        let least_frames = effect.get(world, EffectInfo::min_sound_frames).unwrap_or(0);
        if last_sound.clip.is_some() && self.frame.wrapping_sub(last_sound.frame) < least_frames.into() {
            outcome.throttled = true;
            return;
        }
        let mut others = clips.iter().copied().filter(|&clip| Some(clip) != last_sound.clip);
        let pick = self.random.below(others.clone().count());
        let asset = others.nth(pick).unwrap_or(first);
        *last_sound = LastSound { clip: Some(asset), frame: self.frame };
        let volume = self.random.between(effect.get(world, EffectInfo::volume).unwrap_or([1.0; 2]));
        let volume = non_negative(volume * request.volume * weight);
        let pitch = self.random.between(effect.get(world, EffectInfo::pitch).unwrap_or([1.0; 2]));
        let sound = Sound { event: self.event(), effect: id, asset, position: request.hit.position(), volume, pitch };
        self.commands.sounds.push(sound);
        outcome.sound.get_or_insert(sound);
    }

    /// Gives all of an effect's commands but its sound.
    #[inline]
    fn leave(&mut self, effect: EffectWithDefault, request: &EffectRequest, spot: &Spot, outcome: &mut Outcome) {
        let world = self.world;
        let event = self.event();
        let position = spot.position.into();
        let normal = spot.normal.into();
        let scale = request.scale;
        if let Some(Particles { asset, count }) = effect.get(world, EffectInfo::dust) {
            self.commands.dust.push(Dust { event, asset, count, position, normal, scale });
            outcome.dust.get_or_insert(asset);
        }
        let own = effect.without_default();
        for &SpawnChance { asset, probability } in own.get(world, EffectInfo::spawn).unwrap_or_default() {
            if self.random.unit() < probability {
                self.commands.spawns.push(Spawn { event, asset, position, normal, scale });
            }
        }
        if let Some((state, collider)) = own.get(world, EffectInfo::state).zip(spot.collider) {
            self.commands.states.push(StateChange { event, state, collider });
        }
        if let Some(decal) = self.decal(effect, request, spot) {
            if self.pool.rejects(world, &decal) {
                outcome.overhung = true;
            } else {
                self.commands.decals.push(decal);
                outcome.decal.get_or_insert(decal.asset);
            }
        }
    }

    fn decal(&mut self, effect: EffectWithDefault, request: &EffectRequest, spot: &Spot) -> Option<Decal> {
        if !spot.takes_marks {
            return None;
        }
        let (asset, mirrored) = match request.who {
            Who::Foot(foot) if self.world.surface_info(spot.surface).takes_footprints() => {
                (effect.get(self.world, EffectInfo::track)?, foot.index % 2 == 0)
            }
            _ => (effect.without_default().get(self.world, EffectInfo::decal)?, false),
        };
        let normal = spot.normal;
        let heading = direction(request.heading).unwrap_or_default().reject_from_normalized(normal);
        // What is left of a heading along the normal is rounding, which need not be square to it.
        let forward = if heading.length_squared() > 1e-6 { heading.normalize() } else { self.any_tangent(normal) };
        let position = spot.position + normal * request.lift;
        if !position.is_finite() {
            return None;
        }
        Some(Decal {
            event: self.event(),
            asset,
            receiver: spot.collider,
            position: position.into(),
            normal: normal.into(),
            forward: forward.into(),
            scale: request.scale,
            lift: request.lift,
            mirrored,
            pool: request.pool,
        })
    }

    /// A random direction square to the normal, without trigonometry, whose results differ between platforms.
    fn any_tangent(&mut self, normal: Vec3) -> Vec3 {
        let (across, along) = normal.any_orthonormal_pair();
        let x = self.random.between([-1.0, 1.0]);
        let y = self.random.between([-1.0, 1.0]);
        (across * x + along * y).try_normalize().unwrap_or(across)
    }
}
