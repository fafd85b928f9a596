//! What is under this foot, wheel or bullet, and what should happen?
//!
//! underfoot answers that for whole batches of hits, from tables that were baked before the game ran. You want it if a
//! game or simulator picks sounds, particles or grip by surface, and its levels are more than one surface to a collider.
//! It casts from a foot or a wheel, or takes the contacts that your engine has found. It moves no bodies, and plays and draws
//! nothing: your game acts on the answers.
//!
//! This crate is the runtime. `underfoot bake`, or the `underfoot-bake` crate, makes the packs that it reads.
//!
//! ```
//! use underfoot::{Answers, Hit, Hits, Pack, World};
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let bytes = underfoot_bake::Builder::from_toml(r#"
//! #     fallback.surface = "asphalt"
//! #     impact.footstep = {}
//! #     surface.asphalt = { friction = 0.9, on.footstep = { sounds = ["tap.ogg"] } }
//! #     collider = [{ name = "Road", surface = "asphalt" }]
//! # "#).bake()?.to_bytes();
//! let world = World::new(Pack::from_bytes(&bytes)?); // or World::open("level.ufp")?
//! let road = world.collider("Road")?;                // once: keep it in the physics body's user data
//! let footstep = world.impact("footstep")?;
//! let (mut hits, mut answers) = (Hits::new(), Answers::new());
//!
//! // Each frame:
//! hits.clear();
//! hits.push(Hit::at([12.0, 0.0, 3.5]).on(road).impact(footstep));
//! world.resolve(&hits, &mut answers);
//! assert_eq!(world.surface_info(answers.surfaces()[0]).name(), "asphalt");
//! assert_eq!(answers.frictions(), [0.9]);
//! # Ok(()) }
//! ```
//!
//! A [`Pack`] is immutable bytes. A [`World`] is packs plus edits, and is cheap to clone. [`Shared`] publishes a world to
//! other threads. The same packs and hits give the same answers on every instruction set and with any number of threads.
//!
//! # Features
//!
//! Both are on by default. `mmap` lets [`Pack::map`] map a file, and `threads` splits large batches over rayon's threads.

// Each module uses only those listed after it, and `tests/rooms.rs` holds them to that.
pub mod frame;

mod inspect;

mod resolve;

mod world;

mod geometry;

mod pack;

mod simd;

mod answer;
mod error;
mod hit;
mod ids;
mod prefetch;
mod stored;

pub use answer::{Answer, AnswerColumns, Answers, Blend, Circumstances, Contact, Source, Want};
pub use error::{Error, ErrorKind};
pub use hit::{Cast, CastColumns, Casts, Column, Hit, HitColumns, Hits, NO_TRIANGLE, Samples};
pub use ids::{AssetId, Collider, ConditionId, EffectId, ImpactId, NO_SURFACE, PackId, PatchId, SurfaceId};
pub use inspect::explain;
#[doc(hidden)]
pub use inspect::internal;
pub use pack::Pack;
pub use resolve::{Crossings, MAX_CROSSINGS, Scratch};
pub use world::rules::{
    EffectInfo, Key, Notice, Particles, Properties, PropertyType, Setting, SpawnChance, SurfaceInfo, Value,
};
pub use world::{ColliderInfo, ColliderKind, Restored, Save, Shared, Transform, Volume, World};
