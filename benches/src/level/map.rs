//! A real map: as it was exported, and as one collider.

use std::path::Path;

use glam::{Quat, Vec3};
use underfoot::{Hit, Pack, World};
use underfoot_bake::Builder;

use super::{Level, MATERIALS, Prop};

/// A scene file, times `scale`, with a surface for each material. The world resolves on one thread.
pub fn bake_scene(file: &Path, scale: f32) -> Result<World, Box<dyn std::error::Error>> {
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    let bake = |surfaces: &str| -> Result<World, Box<dyn std::error::Error>> {
        let scene = format!("scene = [{{ file = {}, scale = {scale} }}]", quoted(&file.to_string_lossy()));
        let text = format!(
            "world.trust_triangles = true\nfallback.surface = 'none'\n{scene}\nsurface.none = {{}}\n{surfaces}"
        );
        Ok(World::new(Pack::from_bytes(&Builder::from_toml(text).bake()?.to_bytes())?))
    };
    // The pack keeps no material for each triangle that a program can read, so each material gets a surface of its own.
    let bare = bake("")?;
    let infos = bare.colliders().filter_map(|collider| bare.collider_info(collider));
    let names: std::collections::BTreeSet<&str> = infos.flat_map(|info| info.materials()).collect();
    let claims = names.iter().enumerate().map(|(at, name)| format!("surface.m{at}.materials = [{}]\n", quoted(name)));
    let mut world = bake(&claims.collect::<String>())?;
    world.allow_threads(false);
    Ok(world)
}

impl Level {
    /// Every solid triangle of a world, as one prop whose materials are spread over the level's own.
    pub fn map(world: &World) -> Result<Self, String> {
        let mut faces = Vec::new();
        let infos = world.colliders().filter_map(|collider| Some((collider, world.collider_info(collider)?)));
        for (collider, info) in infos.filter(|(_, info)| info.is_solid()) {
            for (number, corners) in (0..).zip(info.triangles()) {
                let corners = corners.map(|corner| info.transform().apply(corner));
                faces.push((
                    world.answer(Hit::at(corners[0]).on(collider).triangle(number)).surface.index() % MATERIALS,
                    corners,
                ));
            }
        }
        if faces.is_empty() {
            return Err("it has no triangles".into());
        }
        faces.sort_by_key(|face| face.0);
        let mut vertices = Vec::new();
        let mut places = rustc_hash::FxHashMap::default();
        let mut place = |corner: [f32; 3]| {
            *places.entry(corner.map(f32::to_bits)).or_insert_with(|| {
                vertices.push(corner);
                vertices.len() as u32 - 1
            })
        };
        let triangles: Vec<[u32; 3]> = faces.iter().map(|face| face.1.map(&mut place)).collect();
        let submeshes =
            (0..MATERIALS).map(|material| (material, faces.partition_point(|face| face.0 <= material) as u32));
        let uvs = vec![[0.0; 2]; vertices.len()];
        let rotation = Quat::IDENTITY;
        let position = Vec3::ZERO;
        let prop = Prop { vertices, uvs, triangles, submeshes: submeshes.collect(), rotation, position };

        Ok(Self { props: vec![prop], ..Self::default() })
    }
}
