//! underfoot's compiler: bakes a surface configuration, with its meshes and terrains, into a pack.
//!
//! A game needs only the `underfoot` crate, which opens packs and answers hits. Use this one to bake from a build
//! script, from an editor, or from a world that is generated at run time. The `underfoot bake` command does the same
//! from a shell.
//!
//! # From files
//!
//! ```no_run
//! // build.rs
//! let baked = underfoot_bake::bake("assets/surfaces.toml")?;
//! for file in baked.dependencies() {
//!     println!("cargo::rerun-if-changed={}", file.display());
//! }
//! for warning in baked.warnings() {
//!     println!("cargo::warning={}", warning.message());
//! }
//! baked.write(std::path::Path::new(&std::env::var("OUT_DIR")?).join("level.ufp"))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # From memory
//!
//! A [`Scene`], an [`Image`] or a list of [`Placement`]s stands in for the file that the configuration writes with its
//! name. Files and memory can be mixed, and give the same pack.
//!
//! ```
//! use underfoot_bake::{Builder, Image, Material, Mesh, Node, Scene, Vertices};
//!
//! let configuration = r#"
//!     fallback.surface = "grass"
//!     surface.grass = {}
//!     surface.mud = { friction = 0.4 }
//!     surface.wood = { materials = ["planks*"] }
//!
//!     [[terrain]]
//!     name = "field"
//!     size = [100, 0, 100]
//!     layers = [{ surface = "grass" }, { surface = "mud", weights = "puddles" }]
//!     trees = [{ surface = "wood", radius = 0.3, height = 6, placements = "oaks" }]
//! "#;
//!
//! let mut scene = Scene::new();
//! let planks = scene.add_material(Material::new("Planks_01"));
//! let corners = Vertices::new([[0.0, 1.0, 0.0], [0.0, 1.0, 4.0], [4.0, 1.0, 4.0], [4.0, 1.0, 0.0]]);
//! let deck = scene.add_mesh(Mesh::from_triangles(corners, [([0, 1, 2], planks), ([0, 2, 3], planks)]));
//! scene.add_node(Node::new("Deck").mesh(deck));
//!
//! let baked = Builder::from_toml(configuration)
//!     .scene("props", scene)
//!     .image("puddles", Image::from_u8(2, 2, 1, vec![0, 0, 0, 255]))
//!     .placements("oaks", [[20.0, 0.0, 30.0], [25.0, 0.0, 32.0]])
//!     .bake()?;
//! assert!(baked.warnings().is_empty());
//! let pack: Vec<u8> = baked.to_bytes();
//! # assert!(pack.starts_with(b"\x89UFP"));
//! # Ok::<(), underfoot_bake::Error>(())
//! ```
//!
//! Bad input never panics. An [`Error`] holds every [`Diagnostic`] of the run, and prints them as rustc does. The same
//! inputs give the same pack, byte for byte, in any folder and with any number of threads.

mod baked;
mod builder;
mod compile;
mod config;
mod diagnostics;
mod files;
mod image;
mod image_survey;
mod import;
mod output;
mod outside;
mod scene;
mod survey;
mod table;
mod text;

/// What underfoot's own command needs of the compiler beyond its API. Any release may change it.
#[doc(hidden)]
pub mod internal {
    pub use crate::image_survey::{Channel, Class, Depth, Headerless, ImageSurvey};
    pub use crate::import::project::ProjectScenes;
    pub use crate::output::{Guard, Refusal, Transaction, create_file, read_start, real_path, replace_file};
    pub use crate::outside::{leads_outside, without_outside_folders};
    pub use crate::scene::TextureName;
    pub use crate::survey::{Material, Node, Picture, Survey, Terrain, Triangle};
    pub use crate::table::{Column, Row, Table, open};
}

pub use crate::image::Image;
pub use baked::Baked;
pub use builder::{Builder, Progress, bake};
pub use diagnostics::{Diagnostic, Error, Severity};
pub use scene::{Material, Mesh, Node, Primitive, Scene, Texture, Vertices, Wrap};
pub use table::Placement;
