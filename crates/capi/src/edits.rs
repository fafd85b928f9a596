//! Edits and run-time classification

use underfoot::{Collider, ConditionId, EffectId, ImpactId, PatchId, SurfaceId, Transform, Volume};

use crate::boundary::{Items, Mat4, Out, Quat, Result, Vec3};
use crate::worlds::World;

fn add_volume(world: &mut World, volume: Volume, replaces: &Items<SurfaceId>) -> Result<PatchId> {
    let replaces = replaces.to_vec()?;
    Ok(world.add_volume(&if replaces.is_empty() { volume } else { volume.replacing(replaces) })?)
}

functions! {
    /// Overrides a collider's surface, or with no surface clears that.
    fn uf_world_set_surface(world: &mut World, collider: Collider, surface: Option<SurfaceId>) {
        world.set_surface(collider, surface)?;
    }

    /// Overrides those of one collider's materials that match a pattern, or with no surface clears that.
    fn uf_world_set_material_surface(world: &mut World, collider: Collider, pattern: &str, surface: Option<SurfaceId>) {
        world.set_material_surface(collider, pattern, surface)?;
    }

    /// Allows or forbids decals on a collider.
    fn uf_world_set_decals(world: &mut World, collider: Collider, allowed: bool) {
        world.set_decals(collider, allowed)?;
    }

    /// Brings back what was baked of a collider's decals.
    fn uf_world_reset_decals(world: &mut World, collider: Collider) {
        world.set_decals(collider, None)?;
    }

    /// Binds materials by pattern, or with no surface unbinds them. Gives how many match now.
    fn uf_world_bind_material(world: &mut World, pattern: &str, surface: Option<SurfaceId>, matches: Out<usize>) {
        matches.set(world.bind_material(pattern, surface)?);
    }

    /// Binds textures by pattern, or with no surface unbinds them. Gives how many match now.
    fn uf_world_bind_texture(world: &mut World, pattern: &str, surface: Option<SurfaceId>, matches: Out<usize>) {
        matches.set(world.bind_texture(pattern, surface)?);
    }

    /// Undoes every binding of a material or a texture.
    fn uf_world_reset_bindings(world: &mut World) {
        world.reset_bindings();
    }

    /// Sets the friction of a surface and its heirs.
    fn uf_world_set_friction(world: &mut World, surface: SurfaceId, friction: f32) {
        world.set_friction(surface, friction)?;
    }

    /// Brings back a surface's baked friction.
    fn uf_world_reset_friction(world: &mut World, surface: SurfaceId) {
        world.set_friction(surface, None)?;
    }

    /// Sets what an impact does on a surface and its heirs. With 0, it does nothing.
    fn uf_world_set_effect(world: &mut World, surface: SurfaceId, impact: ImpactId, effect: Option<EffectId>) {
        world.set_effect(surface, impact, effect)?;
    }

    /// Brings back the baked effect of an impact on a surface.
    fn uf_world_reset_effect(world: &mut World, surface: SurfaceId, impact: ImpactId) {
        world.reset_effect(surface, impact)?;
    }

    /// Switches a condition, such as rain.
    fn uf_world_set_condition(world: &mut World, condition: ConditionId, on: bool) {
        world.set_condition(condition, on)?;
    }

    /// Whether a condition is on.
    fn uf_world_is_on(world: &World, condition: ConditionId, on: Out<bool>) {
        on.set(world.is_on(condition));
    }

    /// Adds a round volume. If `replaces` has any surfaces, it applies only to those.
    fn uf_world_add_sphere(
        world: &mut World, surface: SurfaceId, center: Vec3, radius: f32, replaces[count]: Items<SurfaceId>,
        patch: Out<PatchId>,
    ) {
        patch.set(add_volume(world, Volume::sphere(surface, center, radius), &replaces)?);
    }

    /// Adds a volume that is a box of a whole `size`. If `replaces` has any surfaces, it applies only to those.
    fn uf_world_add_box(
        world: &mut World, surface: SurfaceId, center: Vec3, size: Vec3, rotation: Quat,
        replaces[count]: Items<SurfaceId>, patch: Out<PatchId>,
    ) {
        patch.set(add_volume(world, Volume::cuboid(surface, center, size).rotated(rotation), &replaces)?);
    }

    /// Paints a disc on a terrain.
    fn uf_world_paint(
        world: &mut World, terrain: Collider, center: Vec3, radius: f32, surface: SurfaceId, patch: Out<PatchId>,
    ) {
        patch.set(world.paint(terrain, center, radius, surface)?);
    }

    /// Removes a volume or a disc.
    fn uf_world_remove_patch(world: &mut World, patch: PatchId) {
        world.remove_patch(patch)?;
    }

    /// Moves a collider that is not a terrain. The transform replaces the baked one.
    fn uf_world_set_transform(world: &mut World, collider: Collider, transform: Mat4) {
        world.set_transform(collider, Transform::from_matrix(transform)?)?;
    }

    /// Adds an instance of a baked mesh or template.
    fn uf_world_spawn(world: &mut World, original: Collider, transform: Mat4, collider: Out<Collider>) {
        collider.set(world.spawn(original, Transform::from_matrix(transform)?)?);
    }

    /// The surface of something that was never baked, by the packs' rules, or no surface. Any of the names may be null.
    fn uf_world_classify(
        world: &World, tag: Option<&str>, material: Option<&str>, texture: Option<&str>,
        surface: Out<Option<SurfaceId>>,
    ) {
        surface.set(world.classify(tag, material, texture));
    }

    /// Adds a collider with no geometry and one surface. With no surface, it falls back.
    fn uf_world_add_collider(world: &mut World, name: &str, surface: Option<SurfaceId>, collider: Out<Collider>) {
        collider.set(world.add_collider(name, surface)?);
    }

    /// Removes a collider, whose handle goes stale.
    fn uf_world_remove_collider(world: &mut World, collider: Collider) {
        world.remove_collider(collider)?;
    }
}
