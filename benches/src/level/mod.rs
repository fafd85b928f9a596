//! The levels that workloads run on, unbaked: every contender builds its own structures from these.

mod flat_mesh;
mod hills;
mod map;
mod painting;
mod prop;
mod sample;

use glam::DMat4;
use underfoot::{Pack, World};
use underfoot_bake::{Builder, Material, Mesh, Node, Scene, Texture, Vertices};

pub use self::flat_mesh::FlatMesh;
pub use self::hills::Hills;
pub use self::map::bake_scene;
pub use self::painting::Painting;
pub use self::prop::{Prop, distance_from_origin};
pub use self::sample::{Draw, Sample};
use crate::random::Random;

/// Surfaces are `s0`, `s1` and so on, so that a surface's id is its number.
pub const SURFACES: usize = 16;
/// Each has one of the textures.
pub const MATERIALS: usize = 256;
/// Each is one of the surfaces.
pub const TEXTURES: usize = 64;
/// Mask i is on material `MATERIALS + i`.
pub const MASKS: usize = 16;
/// Props in a level.
const PROPS: usize = 4000;
/// The terrain's side in metres.
pub const TERRAIN_SIZE: f32 = 2000.0;
/// The side of the square that each tree or volume has to itself, in metres.
pub const PLOT: f32 = 10.0;

/// A terrain, props and masks, any of which may be absent.
#[derive(Default)]
pub struct Level {
    /// Layer i is surface i.
    pub terrain: Option<Painting>,
    /// The terrain's heights. Without them it is flat.
    pub hills: Option<Hills>,
    /// Prop i is the collider named `i`.
    pub props: Vec<Prop>,
    /// Layer i of a mask is surface [`Level::first_surface_of`] the mask, plus i.
    pub masks: Vec<Painting>,
}

/// The number of a material's texture.
pub fn texture_of(material: usize) -> usize {
    material * 5 % TEXTURES
}

/// The number of a plain material's surface.
pub fn surface_of(material: usize) -> u16 {
    (texture_of(material) % SURFACES) as u16
}

/// Where the tree or volume of a plot is, along x and z.
pub fn landmark(column: usize, row: usize) -> [f32; 2] {
    let offset = Random::new((row << 20 | column) as u64).vector(2.0, PLOT - 2.0);
    [column as f32 * PLOT + offset.x, row as f32 * PLOT + offset.z]
}

impl Level {
    /// 2048² texels of 8 layers, with a border every few dozen texels.
    pub fn terrain() -> Self {
        Self { terrain: Some(Painting::new(1, 2048, 8, 64.0)), ..Self::default() }
    }

    /// The same painting, on hills of 2048² samples.
    pub fn hilly() -> Self {
        Self { hills: Some(Hills::new(2048)), ..Self::terrain() }
    }

    /// 4000 props, a million triangles in all, with 1 to 8 materials each.
    pub fn submeshes() -> Self {
        Self::submeshes_of(PROPS)
    }

    /// So many of those props.
    pub fn submeshes_of(props: usize) -> Self {
        Self::with_props(props, |random, _| plain_materials(random, 1..=8))
    }

    /// The same props, each under one of the masks.
    pub fn masked() -> Self {
        Self { masks: masks(), ..Self::with_props(PROPS, |random, _| vec![MATERIALS + random.below(MASKS)]) }
    }

    /// The terrain and the props: of every 13, 5 have one material, 5 have several and 3 are masked.
    pub fn mixed() -> Self {
        let props = Self::with_props(PROPS, |random, index| match index % 13 {
            0..5 => plain_materials(random, 1..=1),
            5..10 => plain_materials(random, 2..=8),
            _ => vec![MATERIALS + random.below(MASKS)],
        });
        Self { masks: masks(), terrain: Self::terrain().terrain, ..props }
    }

    fn with_props(count: usize, mut materials: impl FnMut(&mut Random, usize) -> Vec<usize>) -> Self {
        let mut random = Random::new(7);
        let prop =
            |index: usize| Prop::new(&mut Random::new(index as u64 * 1009), index, &materials(&mut random, index));
        Self { props: (0..count).map(prop).collect(), ..Self::default() }
    }

    /// The surface of a mask's first layer.
    pub fn first_surface_of(mask: usize) -> usize {
        mask % 4 * 4
    }

    /// The mask of a material, and its number.
    #[inline]
    pub fn mask_of(&self, material: usize) -> Option<(usize, &Painting)> {
        let index = material.checked_sub(MATERIALS)?;
        Some((index, self.masks.get(index)?))
    }

    /// The level's configuration and inputs. `more` is added to the configuration, after the terrain's keys.
    pub fn builder(&self, trust_triangles: bool, more: &str) -> Builder {
        let mut text =
            format!("world.trust_triangles = {trust_triangles}\nfallback.surface = 's0'\nimpact.step = {{}}\n");
        for surface in 0..SURFACES {
            let textures: String =
                (surface..TEXTURES).step_by(SURFACES).map(|at| format!(", 'texture_{at}'")).collect();
            text += &format!("[surface.s{surface}]\ntextures = ['ground_{surface}'{textures}]\n");
            text += &format!("friction = 0.{surface}\non.step = {{ sounds = ['a.ogg', 'b.ogg'], track = 'boot' }}\n");
        }
        let mut images = Vec::new();
        for (index, mask) in self.masks.iter().enumerate() {
            let name = format!("mask_{index}");
            text += &format!("[[mask]]\nmaterial = 'material_{}'\n", MATERIALS + index);
            text += &mask.configuration(&name, Self::first_surface_of(index));
            images.extend(mask.images(&name));
        }
        if let Some(terrain) = &self.terrain {
            let height = if self.hills.is_some() { Hills::HEIGHT } else { 0.0 };
            text += &format!("[[terrain]]\nname = 'terrain'\nsize = [{TERRAIN_SIZE}, {height}, {TERRAIN_SIZE}]\n");
            if let Some(hills) = &self.hills {
                text += "heightmap = 'hills.png'\n";
                images.push(("hills.png".into(), hills.image()));
            }
            text += &terrain.configuration("splat", 0);
            images.extend(terrain.images("splat"));
        }
        let mut builder = Builder::from_toml(text + more);
        if !self.props.is_empty() {
            builder = builder.scene("props", self.scene());
        }
        images.into_iter().fold(builder, |builder, (name, image)| builder.image(name, image))
    }

    /// The level, baked.
    pub fn world(&self, trust_triangles: bool) -> World {
        world_of(self.builder(trust_triangles, ""))
    }

    fn scene(&self) -> Scene {
        let mut scene = Scene::new();
        for material in 0..MATERIALS + MASKS {
            let texture = Texture::file(format!("texture_{}.png", texture_of(material)));
            scene.add_material(Material::new(format!("material_{material}")).texture(texture));
        }
        for (index, prop) in self.props.iter().enumerate() {
            let vertices = Vertices::new(prop.vertices.as_slice()).uvs(prop.uvs.as_slice());
            let triangles = (0..).zip(&prop.triangles).map(|(at, &corners)| (corners, prop.material(at)));
            let mesh = scene.add_mesh(Mesh::from_triangles(vertices, triangles));
            let transform =
                DMat4::from_rotation_translation(prop.rotation.as_dquat().normalize(), prop.position.as_dvec3());
            scene.add_node(Node::new(index.to_string()).mesh(mesh).transform(transform.to_cols_array_2d()));
        }
        scene
    }
}

/// Bakes a world that resolves on one thread.
pub fn world_of(builder: Builder) -> World {
    let baked = builder.bake().unwrap_or_else(|error| panic!("{error}"));
    let mut world = World::new(Pack::from_bytes(&baked.to_bytes()).expect("a fresh pack opens"));
    world.allow_threads(false);
    world
}

fn plain_materials(random: &mut Random, count: std::ops::RangeInclusive<usize>) -> Vec<usize> {
    let first = random.below(MATERIALS);
    let count = count.start() + random.below(count.end() - count.start() + 1);
    (0..count).map(|at| (first + at * 37) % MATERIALS).collect()
}

fn masks() -> Vec<Painting> {
    (0..MASKS).map(|mask| Painting::new(2 + mask as u64, 1024, 4, 8.0)).collect()
}
