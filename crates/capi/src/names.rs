//! Names and ids

use underfoot::{AssetId, ConditionId, EffectId, ImpactId, SurfaceId};

use crate::boundary::{List, Out, Text};
use crate::worlds::World;

functions! {
    /// The surface with this name. Its id lasts through loads and reloads.
    fn uf_world_surface(world: &World, name: &str, surface: Out<SurfaceId>) {
        surface.set(world.surface(name)?);
    }

    /// The name of a surface, which is empty for no surface.
    fn uf_world_surface_name(world: &World, surface: Option<SurfaceId>, name: Out<Text>) {
        name.set(surface.and_then(|surface| world.describe(surface).ok()).map_or("", |info| info.name()));
    }

    /// Every surface, in the order of their ids.
    fn uf_world_surfaces(world: &World, surfaces[capacity]: List<SurfaceId>, count: Out<usize>) {
        count.set(surfaces.fill(world.surfaces()));
    }

    /// The impact with this name. Its id lasts through loads and reloads.
    fn uf_world_impact(world: &World, name: &str, impact: Out<ImpactId>) {
        impact.set(world.impact(name)?);
    }

    /// The name of an impact, which is empty for none.
    fn uf_world_impact_name(world: &World, impact: Option<ImpactId>, name: Out<Text>) {
        name.set(impact.map_or("", |impact| world.impact_name(impact)));
    }

    /// Every impact, in the order of their ids.
    fn uf_world_impacts(world: &World, impacts[capacity]: List<ImpactId>, count: Out<usize>) {
        count.set(impacts.fill(world.impacts()));
    }

    /// The effect with this name. Its id lasts through loads and reloads.
    fn uf_world_effect(world: &World, name: &str, effect: Out<EffectId>) {
        effect.set(world.effect(name)?);
    }

    /// The name of an effect, which is empty for none.
    fn uf_world_effect_name(world: &World, effect: Option<EffectId>, name: Out<Text>) {
        name.set(effect.map_or("", |effect| world.effect_info(effect).name()));
    }

    /// Every effect, in the order of their ids.
    fn uf_world_effects(world: &World, effects[capacity]: List<EffectId>, count: Out<usize>) {
        count.set(effects.fill(world.effects()));
    }

    /// The condition with this name. Its id lasts through loads and reloads.
    fn uf_world_condition(world: &World, name: &str, condition: Out<ConditionId>) {
        condition.set(world.condition(name)?);
    }

    /// The name of a condition.
    fn uf_world_condition_name(world: &World, condition: ConditionId, name: Out<Text>) {
        name.set(world.condition_name(condition));
    }

    /// Every condition, in the order of their ids.
    fn uf_world_conditions(world: &World, conditions[capacity]: List<ConditionId>, count: Out<usize>) {
        count.set(conditions.fill(world.conditions()));
    }

    /// The asset or state with this name. Its id lasts through loads and reloads.
    fn uf_world_asset(world: &World, name: &str, asset: Out<AssetId>) {
        asset.set(world.asset(name)?);
    }

    /// The name of an asset or state, which is empty for none.
    fn uf_world_asset_name(world: &World, asset: Option<AssetId>, name: Out<Text>) {
        name.set(asset.map_or("", |asset| world.asset_name(asset)));
    }

    /// Every asset or state, in the order of their ids.
    fn uf_world_assets(world: &World, assets[capacity]: List<AssetId>, count: Out<usize>) {
        count.set(assets.fill(world.assets()));
    }
}
