//! Colliders.

use underfoot::{Collider, ColliderInfo, PackId};

use crate::boundary::*;
use crate::enums::uf_collider_kind;
use crate::text::uf_text;
use crate::worlds::World;

/// What a collider is, and where.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct uf_collider_info {
    /// What shape it has.
    kind: uf_collider_kind,
    /// Whether it is a prefab to spawn.
    is_template: bool,
    /// Whether it is drawn over others, and has no physics.
    is_overlay: bool,
    /// Whether others answer for it.
    is_proxy: bool,
    /// Whether its node is hidden, so that searches and casts pass it by.
    is_hidden: bool,
    /// Whether it is the top of a medium, and has no physics.
    is_medium: bool,
    /// How many triangles its mesh has.
    triangle_count: uf_index,
    /// From its mesh's coordinates to the world's.
    transform: [f32; 16],
    /// The lowest corner of a box round it, unless it is plain.
    min: [f32; 3],
    /// The highest corner.
    max: [f32; 3],
}

impl ToC for ColliderInfo<'_> {
    type Raw = uf_collider_info;

    #[inline]
    fn to_c(self) -> uf_collider_info {
        uf_collider_info {
            kind: self.kind().to_c(),
            is_template: self.is_template(),
            is_overlay: self.is_overlay(),
            is_proxy: self.is_proxy(),
            is_hidden: self.is_hidden(),
            is_medium: self.medium_reach().is_some(),
            triangle_count: self.triangle_count() as uf_index,
            transform: self.transform().to_matrix(),
            min: self.bounds().unwrap_or_default()[0],
            max: self.bounds().unwrap_or_default()[1],
        }
    }
}

fn describe(world: &World, collider: Collider) -> Result<ColliderInfo<'_>> {
    world.collider_info(collider).ok_or_else(|| Failure::stale("collider"))
}

/// The collider with this name. Look it up once, and keep it in the physics body's user data. If several packs have the
/// name, that is `UF_AMBIGUOUS`.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_world_collider(
    world: *const World,
    name: *const c_char,
    collider: *mut uf_collider,
) -> uf_status {
    guard(|| {
        accept!(world: &World, name: &str, collider: Out<Collider>);
        collider.set(world.collider(name)?);
        Ok(())
    })
}

/// The collider with this name in one pack, for tiles that repeat names.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_world_collider_in(
    world: *const World,
    pack: uf_pack_id,
    name: *const c_char,
    collider: *mut uf_collider,
) -> uf_status {
    guard(|| {
        accept!(world: &World, pack: PackId, name: &str, collider: Out<Collider>);
        collider.set(world.collider_in(pack, name)?);
        Ok(())
    })
}

/// Of the colliders whose node has this name, the one at a position, for engines that repeat names.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_world_collider_near(
    world: *const World,
    node: *const c_char,
    position: *const Vec3,
    collider: *mut uf_collider,
) -> uf_status {
    guard(|| {
        accept!(world: &World, node: &str, position: Vec3, collider: Out<Collider>);
        collider.set(world.collider_near(node, position)?);
        Ok(())
    })
}

/// Every collider.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_world_colliders(
    world: *const World,
    colliders: *mut uf_collider,
    capacity: usize,
    count: *mut usize,
) -> uf_status {
    guard(|| {
        accept!(world: &World, colliders[capacity]: List<Collider>, count: Out<usize>);
        count.set(colliders.fill(world.colliders()));
        Ok(())
    })
}

/// A collider's name.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_world_collider_name(
    world: *const World,
    collider: uf_collider,
    name: *mut uf_text,
) -> uf_status {
    guard(|| {
        accept!(world: &World, collider: Collider, name: Out<&str>);
        name.set(describe(world, collider)?.name());
        Ok(())
    })
}

/// All about a collider.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_world_collider_info(
    world: *const World,
    collider: uf_collider,
    info: *mut uf_collider_info,
) -> uf_status {
    guard(|| {
        accept!(world: &World, collider: Collider, info: Out<ColliderInfo<'_>>);
        info.set(describe(world, collider)?);
        Ok(())
    })
}

/// Three corners for each triangle of a collider's mesh, in the mesh's own coordinates. NaN for an ignored face.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_world_collider_corners(
    world: *const World,
    collider: uf_collider,
    corners: *mut Vec3,
    capacity: usize,
    count: *mut usize,
) -> uf_status {
    guard(|| {
        accept!(world: &World, collider: Collider, corners[capacity]: List<Vec3>, count: Out<usize>);
        count.set(corners.fill(describe(world, collider)?.triangles().as_flattened().iter().copied()));
        Ok(())
    })
}

/// The point of a terrain's ground that is over or under a position. A hole has none.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_world_ground(
    world: *const World,
    terrain: uf_collider,
    position: *const Vec3,
    ground: *mut Vec3,
) -> uf_status {
    guard(|| {
        accept!(world: &World, terrain: Collider, position: Vec3, ground: Out<Vec3>);
        let point = describe(world, terrain)?.ground(position);
        ground.set(
            point
                .ok_or_else(|| Failure::invalid("the collider is not a terrain with geometry, or has a hole there"))?,
        );
        Ok(())
    })
}
