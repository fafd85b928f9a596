//! Names, ids and the rules that they stand for.

use underfoot::{AssetId, Circumstances, ConditionId, EffectId, ImpactId, PackId, SurfaceId, World};

use super::known::Known;
use crate::boundary::{Outcome, Read, Request, Value, export};

impl Read<'_> for Circumstances {
    fn read(request: &mut Request) -> Outcome<Self> {
        let mut circumstances = Self::default();
        circumstances.impact = request.read()?;
        request.update(&mut circumstances.strength)?;
        circumstances.with = request.read()?;
        circumstances.medium = request.read()?;
        request.update(&mut circumstances.depth)?;
        circumstances.sheltered = request.read()?;
        Ok(circumstances)
    }
}

export! {
    world: World;
    fn world_surface(name: &str) => world.surface(name)?;
    fn world_impact(name: &str) => world.impact(name)?;
    fn world_effect(name: &str) => world.effect(name)?;
    fn world_condition(name: &str) => world.condition(name)?;
    fn world_asset(name: &str) => world.asset(name)?;
    fn world_collider(name: &str, pack: Option<PackId>) => match pack {
        Some(pack) => world.collider_in(pack, name)?,
        None => world.collider(name)?,
    };
    fn world_collider_near(node: &str, position: [f32; 3]) => world.collider_near(node, position)?;

    fn world_surfaces() => Value::list(world.surfaces());
    fn world_impacts() => Value::list(world.impacts());
    fn world_effects() => Value::list(world.effects());
    fn world_conditions() => Value::list(world.conditions());
    fn world_assets() => Value::list(world.assets());
    fn world_colliders() => Value::list(world.colliders());

    fn world_surface_name(surface: SurfaceId) => Value::from(world.surface_info(surface.known(world)?).name());
    fn world_impact_name(impact: ImpactId) => Value::from(world.impact_name(impact.known(world)?));
    fn world_effect_name(effect: EffectId) => Value::from(world.effect_info(effect.known(world)?).name());
    fn world_condition_name(condition: ConditionId) => Value::from(world.condition_name(condition.known(world)?));
    fn world_asset_name(asset: AssetId) => Value::from(world.asset_name(asset.known(world)?));

    fn world_fallback_surface() => world.fallback_surface();
    fn world_fallback_impact() => world.fallback_impact();
    fn world_friction(surface: SurfaceId, impact: Option<ImpactId>) => {
        world.friction(surface.known(world)?, impact.known(world)?)
    };
    fn world_effect_in(surface: SurfaceId, circumstances: Circumstances) => {
        world.effect_in(surface.known(world)?, &circumstances.known(world)?)
    };
    fn world_medium_effect_in(circumstances: Circumstances) => world.medium_effect_in(&circumstances.known(world)?);
    fn world_classify(tag: Option<&str>, material: Option<&str>, texture: Option<&str>) => {
        world.classify(tag, material, texture)
    };
}
