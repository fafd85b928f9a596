//! Effects, with their inheritance worked out.

use std::sync::Arc;

use underfoot_format::rules::{Effect, Field, VARIANT_SEPARATOR, parents_first};

use super::Properties;
use super::catalog::Catalog;
use crate::{AssetId, EffectId};

/// One field of an effect.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Setting<T> {
    /// Neither the effect nor an ancestor gives it, so a default may fill it in.
    #[default]
    Unset,
    /// It is `false`: there is none, whatever a default says.
    Off,
    /// It is given.
    Set(T),
}

impl<T> Setting<T> {
    /// The value, if it is given.
    pub fn get(self) -> Option<T> {
        match self {
            Self::Set(value) => Some(value),
            _ => None,
        }
    }

    /// This, or `default` if this is unset.
    #[must_use]
    pub fn or(self, default: Self) -> Self {
        match self {
            Self::Unset => default,
            given => given,
        }
    }

    pub(super) fn of<'a, F>(field: &'a Field<F>, view: impl FnOnce(&'a F) -> T) -> Self {
        match field {
            Field::Unset => Self::Unset,
            Field::Off => Self::Off,
            Field::Set(value) => Self::Set(view(value)),
        }
    }
}

impl<T> Setting<Arc<[T]>> {
    #[inline]
    fn as_slice(&self) -> Setting<&[T]> {
        match self {
            Self::Unset => Setting::Unset,
            Self::Off => Setting::Off,
            Self::Set(items) => Setting::Set(items),
        }
    }
}

/// Every name that an effect writes.
pub(super) fn asset_names(effect: &Effect) -> impl Iterator<Item = &String> {
    fn given<T>(field: &Field<T>) -> impl Iterator<Item = &T> {
        Setting::of(field, |value| value).get().into_iter()
    }
    let lists = given(&effect.sounds).flatten().chain(given(&effect.spawn).flatten().map(|spawn| &spawn.0));
    let single = [&effect.track, &effect.decal, &effect.state].into_iter().flat_map(given);
    lists.chain(given(&effect.dust).map(|dust| &dust.0)).chain(single)
}

/// An effect's `dust`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Particles {
    /// Which particles.
    pub asset: AssetId,
    /// How many.
    pub count: u32,
}

/// One entry of an effect's `spawn`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpawnChance {
    /// What to spawn.
    pub asset: AssetId,
    /// How likely that is, from 0 to 1.
    pub probability: f32,
}

/// An effect, with all that it inherits. [`World::asset_name`](crate::World::asset_name) gives the configuration's own string for each asset.
#[derive(Clone, Debug, Default)]
pub struct EffectInfo {
    name: String,
    parent: Option<EffectId>,
    is_variant: bool,
    sounds: Setting<Arc<[AssetId]>>,
    volume: Setting<[f32; 2]>,
    pitch: Setting<[f32; 2]>,
    min_sound_frames: Setting<u32>,
    dust: Setting<Particles>,
    spawn: Setting<Arc<[SpawnChance]>>,
    track: Setting<AssetId>,
    decal: Setting<AssetId>,
    state: Setting<AssetId>,
    properties: Properties,
}

impl EffectInfo {
    pub(super) fn derive(catalog: &Catalog) -> Vec<Self> {
        let written = &catalog.effects.items;
        let root = Self::default();
        let mut all = vec![Self::default(); written.len()];
        for index in parents_first(written, |effect| effect.fields.parent) {
            let own = &written[index].fields;
            all[index] = own.parent.map_or(&root, |parent| &all[parent as usize]).heir(own, catalog);
        }
        all
    }

    /// The effect that is written as `own` and has this one as its parent.
    fn heir(&self, own: &Effect, catalog: &Catalog) -> Self {
        let id =
            |name: &String| AssetId::at(catalog.assets.get(name).expect("joining a pack names its assets") as usize);
        let chance = |(name, probability): &(String, f32)| SpawnChance { asset: id(name), probability: *probability };
        Self {
            name: own.name.clone(),
            parent: own.parent.map(|parent| EffectId::at(parent as usize)),
            is_variant: own.name.contains(VARIANT_SEPARATOR),
            sounds: Setting::of(&own.sounds, |names| names.iter().map(id).collect()).or(self.sounds.clone()),
            volume: Setting::of(&own.volume, |&range| range).or(self.volume),
            pitch: Setting::of(&own.pitch, |&range| range).or(self.pitch),
            min_sound_frames: Setting::of(&own.min_sound_frames, |&frames| frames).or(self.min_sound_frames),
            dust: Setting::of(&own.dust, |(name, count)| Particles { asset: id(name), count: *count }).or(self.dust),
            spawn: Setting::of(&own.spawn, |all| all.iter().map(chance).collect()).or(self.spawn.clone()),
            track: Setting::of(&own.track, id).or(self.track),
            decal: Setting::of(&own.decal, id).or(self.decal),
            state: Setting::of(&own.state, id).or(self.state),
            properties: match &own.properties {
                Field::Unset => self.properties.clone(),
                Field::Off => Properties::default(),
                Field::Set(own) => self.properties.with(own, catalog),
            },
        }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The effect that it inherits from.
    pub fn parent(&self) -> Option<EffectId> {
        self.parent
    }

    /// For a variant, which is named `effect/variant`, the effect whose place it takes. That is its parent too.
    pub fn variant_of(&self) -> Option<EffectId> {
        if self.is_variant { self.parent } else { None }
    }

    /// The clips to choose from.
    #[inline]
    pub fn sounds(&self) -> Setting<&[AssetId]> {
        self.sounds.as_slice()
    }

    /// The least and the greatest volume.
    #[inline]
    pub fn volume(&self) -> Setting<[f32; 2]> {
        self.volume
    }

    /// The least and the greatest pitch.
    #[inline]
    pub fn pitch(&self) -> Setting<[f32; 2]> {
        self.pitch
    }

    /// An emitter plays at most one sound in this many frames.
    #[inline]
    pub fn min_sound_frames(&self) -> Setting<u32> {
        self.min_sound_frames
    }

    /// The particles to emit.
    #[inline]
    pub fn dust(&self) -> Setting<Particles> {
        self.dust
    }

    /// What it may spawn.
    #[inline]
    pub fn spawn(&self) -> Setting<&[SpawnChance]> {
        self.spawn.as_slice()
    }

    /// The decal that a step leaves on a surface that takes footprints.
    #[inline]
    pub fn track(&self) -> Setting<AssetId> {
        self.track
    }

    /// The decal that any other impact leaves.
    #[inline]
    pub fn decal(&self) -> Setting<AssetId> {
        self.decal
    }

    /// The state to set on the collider that was hit.
    #[inline]
    pub fn state(&self) -> Setting<AssetId> {
        self.state
    }

    /// The user's own values.
    pub fn properties(&self) -> &Properties {
        &self.properties
    }
}
