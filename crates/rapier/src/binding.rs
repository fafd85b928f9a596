//! Which of underfoot's colliders a Rapier collider stands for.

use rapier3d::prelude::{ActiveHooks, CoefficientCombineRule, Collider, ColliderBuilder};

/// Binds a collider of your own shape, and keeps the lower 64 bits of its user data. To set those afterwards, use
/// [`with_user_data`].
///
/// It also turns on the hook that [`SurfaceFriction`](crate::SurfaceFriction) needs, and has frictions multiply: by
/// Rapier's default, the average, nothing would slide far on ice.
pub fn bind(builder: ColliderBuilder, collider: underfoot::Collider) -> ColliderBuilder {
    let user_data = u128::from(collider.to_bits()) << 64 | u128::from(builder.user_data as u64);
    let hooks = builder.active_hooks | ActiveHooks::MODIFY_SOLVER_CONTACTS;
    builder.user_data(user_data).active_hooks(hooks).friction_combine_rule(CoefficientCombineRule::Multiply)
}

/// What a Rapier collider is bound to.
#[inline]
pub fn bound(collider: &Collider) -> Option<underfoot::Collider> {
    underfoot::Collider::from_bits((collider.user_data >> 64) as u64)
}

/// Sets the lower 64 bits of a builder's user data, which are yours, and keeps its binding.
///
/// Rapier's own `ColliderBuilder::user_data` sets all 128, and so unbinds the collider.
pub fn with_user_data(builder: ColliderBuilder, own: u64) -> ColliderBuilder {
    let user_data = with_lower_half(builder.user_data, own);
    builder.user_data(user_data)
}

/// As [`with_user_data`], for a collider that has been built.
pub fn set_user_data(collider: &mut Collider, own: u64) {
    collider.user_data = with_lower_half(collider.user_data, own);
}

/// The lower 64 bits of a collider's user data, which are yours.
#[inline]
pub fn user_data(collider: &Collider) -> u64 {
    collider.user_data as u64
}

fn with_lower_half(user_data: u128, own: u64) -> u128 {
    user_data >> 64 << 64 | u128::from(own)
}
