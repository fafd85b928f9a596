//! A world that one thread edits while others query it.

use std::sync::Arc;

use parking_lot::{Mutex, RwLock};

use super::World;

/// Publishes a [`World`] to any number of threads. Put it in an `Arc` or a `static`.
///
/// Each frame takes one [snapshot](Shared::snapshot) and queries that with no lock. An edit or a reload works on a copy,
/// so readers never wait for it and never see half of it.
///
/// ```
/// # use underfoot::{Hit, Pack, Shared, World};
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # let rules = "fallback.surface = 'dirt'\nsurface.dirt = {}";
/// # let world = World::new(Pack::from_bytes(&underfoot_bake::Builder::from_toml(rules).bake()?.to_bytes())?);
/// let shared = Shared::new(world);
/// let this_frame = shared.snapshot();
/// shared.edit(|world| world.set_friction(world.surface("dirt")?, 0.25))?;
///
/// let hit = Hit::at([0.0; 3]);
/// assert_eq!((this_frame.answer(hit).friction, shared.snapshot().answer(hit).friction), (1.0, 0.25));
/// # Ok(()) }
/// ```
#[derive(Debug)]
pub struct Shared {
    current: RwLock<Arc<World>>,
    writer: Mutex<()>,
}

impl Shared {
    /// Starts by publishing `world`.
    pub fn new(world: World) -> Self {
        Self { current: RwLock::new(Arc::new(world)), writer: Mutex::new(()) }
    }

    /// The world as last published. It allocates nothing.
    pub fn snapshot(&self) -> Arc<World> {
        self.current.read().clone()
    }

    /// Makes any number of edits, and publishes them together unless `edit` fails. Edits from several threads take turns, so
    /// `edit` must not call this method again.
    ///
    /// # Errors
    ///
    /// Those of `edit`.
    pub fn edit<T, E>(&self, edit: impl FnOnce(&mut World) -> Result<T, E>) -> Result<T, E> {
        let _turn = self.writer.lock();
        let old = self.snapshot();
        let mut world = World::clone(&old);
        let result = edit(&mut world)?;
        // `old` outlives the lock, so a pack that this unloads is never freed while readers wait.
        *self.current.write() = Arc::new(world);
        Ok(result)
    }
}
