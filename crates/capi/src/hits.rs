//! Single hits

use underfoot::{Answer, Blend, Collider, EffectId, Hit, ImpactId, NO_TRIANGLE, Source, SurfaceId};

use crate::boundary::{Index, Out, Reserved, Vec3, Vec4};
use crate::worlds::World;

structs! {
    /// A position, and whatever else is known of a contact. One that is all zeros names triangle 0.
    fixed uf_hit for Hit as it {
        /// Relative to the world's origin.
        position: Vec3 = it.position(),
        /// The triangle's number in the mesh's file, or all bits set (-1) for none. A wrong one costs a search.
        triangle: Option<Index> = Some(it.triangle_number()),
        /// What was hit. With 0, the nearest collider within reach answers.
        collider: Option<Collider> = it.collider(),
        /// What hit it. With 0, the fallback impact is taken.
        impact: Option<ImpactId> = it.impact_id(),
        _reserved: Reserved<6> = Reserved,
    } => Hit::at(position).triangle(triangle.unwrap_or(NO_TRIANGLE)).on(collider).impact(impact);

    /// The answer to one hit.
    growing uf_answer for Answer as it {
        /// The surface, after conditions.
        surface: SurfaceId,
        /// What decided it.
        source: Source,
        /// Whether a decal may be left.
        decals: bool,
        /// The collider that the hit named or that was found for it, or 0.
        collider: Option<Collider>,
        /// What this impact does on this surface, or 0.
        effect: Option<EffectId>,
        /// The surface's friction, times its grip for the impact.
        friction: f32,
        /// The surface's rolling resistance.
        rolling_resistance: f32,
        _reserved: Reserved<4> = Reserved,
    };

    /// The four heaviest surfaces under a hit. Unlike the winner, it does not jump at a painted edge.
    fixed uf_blend for Blend as it {
        /// Heaviest first. Places that are not needed repeat the first.
        surfaces: [SurfaceId; 4] = it.surfaces(),
        /// They sum to 1. Places that are not needed have 0.
        weights: Vec4 = it.weights(),
        /// The surfaces' frictions, mixed by weight.
        friction: f32 = it.friction(),
        /// Their rolling resistances, likewise.
        rolling_resistance: f32 = it.rolling_resistance(),
    };
}

// A batch writes the runtime's blends straight into C's.
const _: () = assert!(size_of::<Blend>() == size_of::<uf_blend>());

functions! {
    /// Answers one hit, with no lock and no allocation: for physics callbacks. A batch is several times as fast.
    fn uf_world_answer(world: &World, hit: Hit, answer: Out<Answer>) {
        answer.set(world.answer(hit));
    }

    /// The blend under one hit.
    fn uf_world_blend(world: &World, hit: Hit, blend: Out<Blend>) {
        blend.set(world.answer_blended(hit).1);
    }
}
