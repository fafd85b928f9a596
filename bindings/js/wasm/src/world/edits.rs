//! Edits.

use underfoot::{Collider, ConditionId, EffectId, ImpactId, PatchId, SurfaceId, Transform, Volume, World};

use super::known::Known;
use crate::boundary::{Failure, Outcome, Read, Request, export};

impl Read<'_> for Transform {
    fn read(request: &mut Request) -> Outcome<Self> {
        Ok(Self::from_matrix(request.read()?)?)
    }
}

impl Read<'_> for Volume {
    fn read(request: &mut Request) -> Outcome<Self> {
        let surface = request.read()?;
        let center: [f32; 3] = request.read()?;
        let mut volume = match (request.read()?, request.read::<Option<[f32; 3]>>()?) {
            (Some(radius), None) => Self::sphere(surface, center, radius),
            (None, Some(size)) => Self::cuboid(surface, center, size),
            _ => return Err(Failure::invalid("a volume has either a `radius` or a `size`")),
        };
        if let Some(rotation) = request.read::<Option<[f32; 4]>>()? {
            volume = volume.rotated(rotation);
        }
        if request.read()? {
            volume = volume.medium();
        }
        if let Some(surfaces) = request.read::<Option<Vec<SurfaceId>>>()? {
            volume = volume.replacing(surfaces);
        }
        Ok(volume)
    }
}

export! {
    world: World;
    fn world_set_surface(collider: Collider, surface: Option<SurfaceId>) => world.set_surface(collider, surface)?;
    fn world_set_material_surface(collider: Collider, pattern: &str, surface: Option<SurfaceId>) => {
        world.set_material_surface(collider, pattern, surface)?
    };
    fn world_set_decals(collider: Collider, allowed: Option<bool>) => world.set_decals(collider, allowed)?;
    fn world_set_hidden(collider: Collider, hidden: Option<bool>) => world.set_hidden(collider, hidden)?;
    fn world_set_transform(collider: Collider, transform: Transform) => world.set_transform(collider, transform)?;
    fn world_spawn(original: Collider, transform: Transform) => world.spawn(original, transform)?;
    fn world_add_collider(name: &str, surface: Option<SurfaceId>) => world.add_collider(name, surface)?;
    fn world_remove_collider(collider: Collider) => world.remove_collider(collider)?;

    fn world_bind_material(pattern: &str, surface: Option<SurfaceId>) => world.bind_material(pattern, surface)?;
    fn world_bind_texture(pattern: &str, surface: Option<SurfaceId>) => world.bind_texture(pattern, surface)?;
    fn world_reset_bindings() => world.reset_bindings();

    fn world_set_friction(surface: SurfaceId, friction: Option<f32>) => world.set_friction(surface, friction)?;
    fn world_set_grip(surface: SurfaceId, impact: ImpactId, grip: Option<f32>) => world.set_grip(surface, impact, grip)?;
    fn world_set_effect(surface: SurfaceId, impact: ImpactId, effect: Option<EffectId>) => {
        world.set_effect(surface, impact, effect)?
    };
    fn world_reset_effect(surface: SurfaceId, impact: ImpactId) => world.reset_effect(surface, impact)?;
    fn world_condition_amount(condition: ConditionId) => world.condition_amount(condition.known(world)?);
    fn world_set_condition_amount(condition: ConditionId, amount: f32) => world.set_condition_amount(condition, amount)?;

    fn world_add_volume(volume: Volume) => world.add_volume(&volume)?;
    fn world_paint(terrain: Collider, center: [f32; 3], radius: f32, surface: SurfaceId) => {
        world.paint(terrain, center, radius, surface)?
    };
    fn world_remove_patch(patch: PatchId) => world.remove_patch(patch)?;
}
