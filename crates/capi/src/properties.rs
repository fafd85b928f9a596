//! Surfaces, effects and their properties

use underfoot::{AssetId, EffectId, ImpactId, Key, SpawnChance, SurfaceId};

use crate::boundary::{Accept, List, Out, Result, Text, Vec2, Wire};
use crate::worlds::World;

/// A property's name, for a value of any type.
pub struct PropertyKey(u32);

impl Wire for PropertyKey {
    type Raw = u32;

    fn into_raw(self) -> u32 {
        self.0
    }
}

impl Accept for PropertyKey {
    fn from_raw(raw: u32) -> Result<Self> {
        Ok(Self(raw))
    }
}
by_value!(PropertyKey);

type SurfaceInfo<'a> = &'a underfoot::SurfaceInfo;
type EffectInfo<'a> = &'a underfoot::EffectInfo;

structs! {
    /// A surface, with all that it inherits.
    growing uf_surface_info for SurfaceInfo<'_> as it {
        /// The surface that it inherits from, if any.
        parent: Option<SurfaceId> = it.parent(),
        /// Whether a step leaves its effect's track here, rather than its decal.
        takes_footprints: bool = it.takes_footprints(),
        /// Whether no impact has an effect on it.
        silent: bool = it.is_silent(),
        /// Its friction, before any impact's grip.
        friction: f32 = it.friction(),
        /// Its rolling resistance.
        rolling_resistance: f32 = it.rolling_resistance(),
    };

    /// An effect, with all that it inherits. An id is 0 where it has none.
    growing uf_effect_info for EffectInfo<'_> as it {
        /// The effect that it inherits from.
        parent: Option<EffectId> = it.parent(),
        /// The least and the greatest volume, or 1.
        volume: Vec2 = it.volume().get().unwrap_or([1.0; 2]),
        /// The least and the greatest pitch, or 1.
        pitch: Vec2 = it.pitch().get().unwrap_or([1.0; 2]),
        /// An emitter plays at most one sound in this many frames.
        min_sound_frames: u32 = it.min_sound_frames().get().unwrap_or(0),
        /// The particles to emit.
        dust: Option<AssetId> = it.dust().get().map(|dust| dust.asset),
        /// How many of them.
        dust_count: u32 = it.dust().get().map_or(0, |dust| dust.count),
        /// What a step leaves on a surface that takes footprints.
        track: Option<AssetId> = it.track().get(),
        /// What any other impact leaves.
        decal: Option<AssetId> = it.decal().get(),
        /// The state to set on the collider that was hit.
        state: Option<AssetId> = it.state().get(),
    };

    /// Something that an effect may spawn.
    fixed uf_spawn_chance for SpawnChance as it {
        /// What.
        asset: AssetId,
        /// From 0 to 1.
        probability: f32,
    };
}

functions! {
    /// All about a surface.
    fn uf_world_surface_info(world: &World, surface: SurfaceId, info: Out<SurfaceInfo<'_>>) {
        info.set(world.describe(surface)?);
    }

    /// All about an effect.
    fn uf_world_effect_info(world: &World, effect: EffectId, info: Out<EffectInfo<'_>>) {
        info.set(world.effect_info(effect));
    }

    /// The clips that an effect chooses from.
    fn uf_world_effect_sounds(world: &World, effect: EffectId, sounds[capacity]: List<AssetId>, count: Out<usize>) {
        count.set(sounds.fill(world.effect_info(effect).sounds().get().unwrap_or_default().iter().copied()));
    }

    /// What an effect may spawn.
    fn uf_world_effect_spawns(world: &World, effect: EffectId, spawns[capacity]: List<SpawnChance>, count: Out<usize>) {
        count.set(spawns.fill(world.effect_info(effect).spawn().get().unwrap_or_default().iter().copied()));
    }

    /// A surface's friction, times its grip for an impact.
    fn uf_world_friction(world: &World, surface: SurfaceId, impact: Option<ImpactId>, friction: Out<f32>) {
        friction.set(world.friction(world.known(surface)?, impact));
    }

    /// The effect of an impact on a surface, or 0.
    fn uf_world_effect_of(world: &World, surface: SurfaceId, impact: Option<ImpactId>, effect: Out<Option<EffectId>>) {
        effect.set(world.effect_of(world.known(surface)?, impact));
    }

    /// The key of a property of surfaces or effects. Look it up once: it lasts through loads and reloads.
    fn uf_world_key(world: &World, name: &str, key: Out<PropertyKey>) {
        let bits = world.key::<f64>(name).map(Key::to_bits)
            .or_else(|_| world.key::<[f64]>(name).map(Key::to_bits))
            .or_else(|_| world.key::<bool>(name).map(Key::to_bits))
            .or_else(|_| world.key::<str>(name).map(Key::to_bits));
        key.set(PropertyKey(bits?));
    }

    /// A surface's number, or `otherwise` if it has none for this key.
    fn uf_world_surface_number(world: &World, surface: SurfaceId, key: PropertyKey, otherwise: f64, value: Out<f64>) {
        value.set(*world.describe(surface)?.properties().get(Key::<f64>::from_bits(key.0)).unwrap_or(&otherwise));
    }

    /// A surface's boolean, or `otherwise` if it has none for this key.
    fn uf_world_surface_flag(world: &World, surface: SurfaceId, key: PropertyKey, otherwise: bool, value: Out<bool>) {
        value.set(*world.describe(surface)?.properties().get(Key::<bool>::from_bits(key.0)).unwrap_or(&otherwise));
    }

    /// A surface's string, which is null if it has none for this key.
    fn uf_world_surface_text(world: &World, surface: SurfaceId, key: PropertyKey, value: Out<Option<Text>>) {
        value.set(world.describe(surface)?.properties().get(Key::<str>::from_bits(key.0)).map(Text::from));
    }

    /// A surface's list of numbers, which is empty if it has none for this key.
    fn uf_world_surface_numbers(
        world: &World, surface: SurfaceId, key: PropertyKey, values[capacity]: List<f64>, count: Out<usize>,
    ) {
        let list = world.describe(surface)?.properties().get(Key::<[f64]>::from_bits(key.0));
        count.set(values.fill(list.unwrap_or_default().iter().copied()));
    }

    /// An effect's number, or `otherwise` if it has none for this key.
    fn uf_world_effect_number(world: &World, effect: EffectId, key: PropertyKey, otherwise: f64, value: Out<f64>) {
        value.set(*world.effect_info(effect).properties().get(Key::<f64>::from_bits(key.0)).unwrap_or(&otherwise));
    }

    /// An effect's boolean, or `otherwise` if it has none for this key.
    fn uf_world_effect_flag(world: &World, effect: EffectId, key: PropertyKey, otherwise: bool, value: Out<bool>) {
        value.set(*world.effect_info(effect).properties().get(Key::<bool>::from_bits(key.0)).unwrap_or(&otherwise));
    }

    /// An effect's string, which is null if it has none for this key.
    fn uf_world_effect_text(world: &World, effect: EffectId, key: PropertyKey, value: Out<Option<Text>>) {
        value.set(world.effect_info(effect).properties().get(Key::<str>::from_bits(key.0)).map(Text::from));
    }

    /// An effect's list of numbers, which is empty if it has none for this key.
    fn uf_world_effect_numbers(
        world: &World, effect: EffectId, key: PropertyKey, values[capacity]: List<f64>, count: Out<usize>,
    ) {
        let list = world.effect_info(effect).properties().get(Key::<[f64]>::from_bits(key.0));
        count.set(values.fill(list.unwrap_or_default().iter().copied()));
    }
}
