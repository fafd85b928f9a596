//! What underfoot's own command, C interface and tests need of the runtime beyond its API. Any release may change it, so
//! the crates that use it depend on one exact version.

use fearless_simd::Level;
use underfoot_format::tables::rules_length;

pub use super::explain::explain_crossing;
pub use super::origin::EffectOrigin;
pub use super::painting::Painting;
pub use super::responses::{asks_for_other_surface, asks_for_strength, left_out_by, medium_volumes};
pub use super::triangle::TriangleInfo;
pub use super::usage::Usage;
pub use crate::answer::{CAST_COLUMN_NAMES, COLUMN_NAMES};
pub use crate::pack::{Check, LentBytes, Paging, copy_pack, pack_in_place, read_pack};
pub use crate::resolve::{Batch, JobSystem, LentScratch, Listed, free_thread_scratch};
pub use crate::world::seed_delta_senders;
use crate::{ColliderInfo, Pack, World};

/// A number that colliders share if they are instances of one mesh. It means nothing in another pack.
pub fn mesh_index(info: ColliderInfo) -> Option<usize> {
    info.mesh().map(|_| info.record().shape.index() as usize)
}

/// How far along `up` an overlay or a medium reaches.
pub fn overlay_reach(info: ColliderInfo) -> f32 {
    info.record().reach
}

/// The lowest and the highest corner of a box round each baked volume, media too, relative to the world's origin.
pub fn volume_bounds(world: &World) -> Vec<[[f32; 3]; 2]> {
    let volumes = world.packs.iter().flat_map(|pack| pack.tables().volumes.iter().chain(pack.tables().medium_volumes));
    volumes.map(|volume| volume.shape.bounds(world.origin())).map(|bounds| [bounds.min, bounds.max]).collect()
}

/// The name and size in bytes of each table that a pack has.
pub fn table_sizes(pack: &Pack) -> Vec<(&'static str, usize)> {
    let sizes = pack.tables().sections().into_iter().map(|(name, _, bytes)| (name, bytes.len()));
    let rules = ("rules", pack.container().map_or(0, rules_length));
    [rules].into_iter().chain(sizes).filter(|&(_, size)| size > 0).collect()
}

/// A world on each instruction set that the processor has, for tests that hold them equal.
pub fn on_each_instruction_set(world: &World) -> Vec<World> {
    let mut levels = vec![Level::baseline(), world.level];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        levels.extend(world.level.as_sse4_2().map(Level::Sse4_2));
        levels.extend(world.level.as_avx512().and(world.level.as_avx2()).map(Level::Avx2));
    }
    levels.sort_by_key(|level| format!("{level:?}"));
    levels.into_iter().map(|level| World { level, ..world.clone() }).collect()
}
