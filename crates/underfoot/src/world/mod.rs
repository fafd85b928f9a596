//! A world: packs, and the edits over them. The files here are its public calls, which keep `rules` and `loaded` in step.

mod binding_edits;
mod collider_edits;
mod collider_info;
pub(crate) mod loaded;
mod lookup;
mod names;
pub(crate) mod patch_cells;
mod patch_edits;
pub(crate) mod patches;
mod rule_edits;
pub(crate) mod rules;
mod save;
mod shared;
mod streaming;
mod transform;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use fearless_simd::Level;

pub use self::collider_info::{ColliderInfo, ColliderKind};
use self::loaded::{LoadedPack, Packs, Palette};
pub use self::patch_edits::Volume;
use self::patches::Patches;
use self::rules::WorldRules;
use self::save::DeltaNumbers;
pub use self::save::seed_delta_senders;
pub use self::save::{Restored, Save};
pub use self::shared::Shared;
pub use self::transform::Transform;
use crate::{Error, Pack, SurfaceId};

/// One or more packs, and the edits over them: all that is needed to answer a hit.
///
/// Cloning is cheap, and a clone is a snapshot: an edit copies what it changes, and shows in the very next query of the
/// edited world alone. Any number of threads may query one world. To edit while they do, see [`Shared`].
///
/// | To | Call |
/// |---|---|
/// | Look a name up, once | [`collider`](Self::collider), [`surface`](Self::surface), [`impact`](Self::impact), [`key`](Self::key) |
/// | Answer hits | [`resolve`](Self::resolve), [`answer`](Self::answer), [`explain`](Self::explain) |
/// | Read what an id means | [`surface_info`](Self::surface_info), [`effect_info`](Self::effect_info), [`asset_name`](Self::asset_name) |
/// | Edit | [`set_surface`](Self::set_surface), [`set_condition`](Self::set_condition), [`set_transform`](Self::set_transform), [`spawn`](Self::spawn), [`add_volume`](Self::add_volume) |
/// | Save and send | [`save`](Self::save), [`restore`](Self::restore), [`delta_since`](Self::delta_since), [`apply_delta`](Self::apply_delta) |
/// | Stream | [`load`](Self::load), [`unload`](Self::unload), [`reload`](Self::reload), [`set_origin`](Self::set_origin) |
///
/// ```
/// # use underfoot::{Hit, Pack, Source, World};
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # let rules = "fallback.surface = 'wood'\nsurface = { wood = {}, ash = {} }\ncollider = [{ name = 'Door', surface = 'wood' }]";
/// # let pack = Pack::from_bytes(&underfoot_bake::Builder::from_toml(rules).bake()?.to_bytes())?;
/// let mut world = World::new(pack);
/// let (door, ash) = (world.collider("Door")?, world.surface("ash")?);
/// let before = world.clone();
/// world.set_surface(door, ash)?;
///
/// let knock = Hit::at([0.0, 1.0, 0.0]).on(door);
/// assert_eq!((world.answer(knock).surface, world.answer(knock).source), (ash, Source::Override));
/// assert_eq!(before.answer(knock).source, Source::Tag);
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub struct World {
    pub(crate) rules: WorldRules,
    pub(crate) packs: Packs,
    pub(crate) patches: Arc<Patches>,
    pub(crate) origin: [f64; 3],
    pub(crate) up: usize,
    pub(crate) units_per_metre: f32,
    /// The instruction set that batches use.
    pub(crate) level: Level,
    pub(crate) threads: bool,
    pub(crate) revision: u64,
    pub(crate) packs_have_media: bool,
    pub(crate) delta_numbers: DeltaNumbers,
}

impl World {
    /// A world of the pack in this file, opened as by [`Pack::open`].
    ///
    /// # Errors
    ///
    /// As [`Pack::open`].
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Pack::open(path).map(Self::new)
    }

    /// A world of one pack.
    pub fn new(pack: Pack) -> Self {
        let salt = pack.fingerprint();
        let up = pack.rules().settings.up.into();
        let mut world = Self {
            rules: WorldRules::default(),
            packs: Packs::new(salt),
            patches: Arc::new(Patches::new(pack.origin(), up, salt as u32)),
            origin: [0.0; 3],
            up,
            units_per_metre: pack.rules().settings.units_per_metre,
            level: Level::new(),
            threads: true,
            revision: salt,
            packs_have_media: false,
            delta_numbers: DeltaNumbers::default(),
        };
        world.load(pack).expect("an empty world has room for any pack");
        world
    }

    /// The axis that points up: 1 for y, 2 for z.
    pub fn up_axis(&self) -> usize {
        self.up
    }

    /// How many of its units make a metre: `[world] units_per_metre`, which all its packs share.
    pub fn units_per_metre(&self) -> f32 {
        self.units_per_metre
    }

    /// How far down a cast with no vector goes: the greatest `reach` of its packs.
    pub fn reach(&self) -> f32 {
        let reaches = self.packs.iter().map(|pack| pack.geometry.settings().reach);
        reaches.reduce(f32::max).unwrap_or(self.units_per_metre)
    }

    /// The point, in the configuration's coordinates, that every position given to or by this world is relative to.
    pub fn origin(&self) -> [f64; 3] {
        self.origin
    }

    /// Moves the origin, as a large game does to keep its single-precision positions small. Nothing moves in the level.
    ///
    /// # Errors
    ///
    /// If it is not finite.
    pub fn set_origin(&mut self, origin: impl Into<[f64; 3]>) -> Result<(), Error> {
        let origin = origin.into();
        if !origin.iter().all(|v| v.is_finite()) {
            return Err(Error::invalid("the origin is not finite"));
        }
        self.origin = origin;
        self.packs.iter_mut().for_each(|pack| pack.set_origin(origin));
        Ok(())
    }

    /// Allows or forbids splitting a batch over rayon's threads. It is allowed at first, and happens only for a batch that is
    /// large enough to gain, in the calling thread's pool if it has one.
    pub fn allow_threads(&mut self, allowed: bool) {
        self.threads = allowed;
    }

    /// A number that changes with each edit, load, unload and reload, so that a game can tell that an answer it has kept may
    /// be out of date. A move of the origin is no edit. The same packs and edits give the same number.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    fn note_edit(&mut self) {
        self.revision = self.revision.wrapping_add(1);
    }

    /// Whether any hit may be in a medium.
    #[inline(always)]
    pub(crate) fn has_media(&self) -> bool {
        self.packs_have_media || self.patches.has_media()
    }

    /// The point in the configuration's coordinates at a position relative to the origin.
    #[inline]
    pub(crate) fn absolute(&self, position: [f32; 3]) -> [f64; 3] {
        [0, 1, 2].map(|axis| f64::from(position[axis]) + self.origin[axis])
    }

    fn known_or_none(&self, surface: impl Into<Option<SurfaceId>>) -> Result<Option<SurfaceId>, Error> {
        surface.into().map(|surface| self.rules.known(surface)).transpose()
    }

    fn rebuild_palettes(&mut self) {
        self.packs.iter_mut().for_each(|pack| rebuild_palette(&self.rules, pack));
    }
}

fn rebuild_palette(rules: &WorldRules, pack: &mut LoadedPack) {
    let swap = |surface| rules.conditions.in_palette(surface, false);
    let of_world = rules.fallback_surface();
    let of_pack = pack.surfaces.id(pack.pack().rules().fallback.surface).unwrap_or(of_world);
    let palette = Palette::new(pack.tables(), &pack.surfaces, [of_pack, of_world], rules.surface_count(), swap);
    pack.palette = Arc::new(palette);
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("packs", &self.packs.iter().count())
            .field("surfaces", &self.surfaces().len())
            .field("origin", &self.origin)
            .finish_non_exhaustive()
    }
}
