//! Single casts.

use underfoot::{Answer, Blend, Cast, Collider, Contact, ImpactId, NO_TRIANGLE, Samples};

use crate::boundary::*;
use crate::hits::{other_surface, strength, uf_answer, uf_blend};
use crate::worlds::World;

/// The segment from a position to that position plus a vector, ends included. It asks what is there, with no physics engine.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct uf_cast {
    /// Relative to the world's origin.
    position: [f32; 3],
    /// Its direction and its length. One that is zero or not finite makes the cast invalid.
    vector: [f32; 3],
    /// The only collider that it meets, whatever its role, or 0.
    collider: uf_collider,
    /// A collider that it passes through, such as its own vehicle, or 0.
    skip: uf_collider,
    /// What is casting. With 0, the fallback impact is taken.
    impact: uf_impact,
    /// Whether it goes straight down for the configuration's `reach`. The vector is then not read.
    straight_down: Flag,
    /// A vector across it, such as a tyre's tread, which makes it several parallel casts. Zero is none.
    width: [f32; 3],
    /// How many casts stand for that width: at most 16, or 0 for the usual 5.
    samples: u32,
    /// How hard it is, in your own units, for the variants of effects.
    strength: f32,
    /// The other body's surface, or `UF_NO_SURFACE`, for the variants of effects.
    other_surface: uf_surface,
    /// Whether a `strength` of 0 is meant. Otherwise it stands for 1.
    zero_is_a_strength: Flag,
    /// Whether an `other_surface` of 0 is that surface. Otherwise it stands for none.
    zero_is_a_surface: Flag,
}

impl uf_cast {
    pub const ZEROED: Self = Self {
        position: [0.0; 3],
        vector: [0.0; 3],
        collider: 0,
        skip: 0,
        impact: 0,
        straight_down: 0,
        strength: 0.0,
        other_surface: 0,
        zero_is_a_strength: 0,
        zero_is_a_surface: 0,
        width: [0.0; 3],
        samples: 0,
    };
}

/// A struct that was only zeroed has the usual count.
pub fn samples(count: u32) -> Result<Samples> {
    if count == 0 {
        return Ok(Samples::default());
    }
    Samples::new(count as usize).map_err(|error| Failure::from(error).of("samples"))
}

impl FromC for Cast {
    type Raw = uf_cast;

    #[inline]
    fn from_c(raw: uf_cast) -> Result<Self> {
        let cast = Cast::at(raw.position)
            .across(raw.width)
            .samples(samples(raw.samples)?)
            .on(Collider::from_bits(raw.collider))
            .skip(Collider::from_bits(raw.skip))
            .impact(ImpactId::from_bits(raw.impact))
            .strength(strength(raw.strength, raw.zero_is_a_strength))
            .with(other_surface(raw.other_surface, raw.zero_is_a_surface));
        Ok(if raw.straight_down != 0 { cast } else { cast.along(raw.vector) })
    }
}
by_pointer!(Cast);

/// Where a cast has stopped.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct uf_contact {
    /// Relative to the world's origin.
    point: [f32; 3],
    /// The unit normal of the triangle or of the ground, facing against the cast.
    normal: [f32; 3],
    /// From the cast's position to the point. It is infinite if the cast met nothing.
    distance: f32,
    /// The triangle's number in its mesh's file, or `UF_NO_INDEX` (-1) on a terrain.
    triangle: uf_index,
    /// Whether the cast met the side that an engine draws. A terrain's front is its top.
    front: bool,
    /// Whether the cast met anything. It is false for a miss and for an invalid cast.
    met: bool,
}

impl ToC for Option<Contact> {
    type Raw = uf_contact;

    #[inline]
    fn to_c(self) -> uf_contact {
        match self {
            Some(Contact { point, normal, distance, triangle, front, .. }) => {
                uf_contact { point, normal, distance, triangle, front, met: true }
            }
            None => uf_contact {
                point: [0.0; 3],
                normal: [0.0; 3],
                distance: f32::INFINITY,
                triangle: NO_TRIANGLE,
                front: false,
                met: false,
            },
        }
    }
}

/// Answers one cast, with no lock and no allocation. A batch is several times as fast.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_world_answer_cast(
    world: *const World,
    cast: *const uf_cast,
    answer: *mut uf_answer,
    contact: *mut uf_contact,
) -> uf_status {
    guard(|| {
        accept!(world: &World, cast: Cast, answer: Out<Answer>, contact: Out<Option<Contact>>);
        let (answered, met) = world.answer_cast(cast);
        answer.set(answered);
        contact.set(met);
        Ok(())
    })
}

/// The blend where one cast stops.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_world_blend_cast(world: *const World, cast: *const uf_cast, blend: *mut uf_blend) -> uf_status {
    guard(|| {
        accept!(world: &World, cast: Cast, blend: Out<Blend>);
        let (_, _, blended) = world.answer_cast_blended(cast);
        blend.set(blended);
        Ok(())
    })
}

/// Something that a cast passes through.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct uf_crossing {
    /// That of a cast that stopped there.
    answer: uf_answer,
    /// Where it is. `front` tells a way in from a way out.
    contact: uf_contact,
}

impl ToC for uf_crossing {
    type Raw = Self;

    fn to_c(self) -> Self {
        self
    }
}

/// Writes the first `most` things that one cast passes through, nearest first, and sets `count` to how many it wrote. A miss
/// has none, and an invalid cast has one, whose source is `UF_SOURCE_INVALID`. It takes no lock and allocates nothing.
#[unsafe(no_mangle)]
unsafe extern "C" fn uf_world_crossings(
    world: *const World,
    cast: *const uf_cast,
    crossings: *mut uf_crossing,
    most: usize,
    count: *mut usize,
) -> uf_status {
    guard(|| {
        accept!(world: &World, cast: Cast, crossings[most]: List<uf_crossing>, count: Out<usize>);
        if most == 0 {
            return Err(Failure::invalid("there is room for no crossing").of("most"));
        }
        let to_c = |answer: Answer, met: Option<Contact>| uf_crossing { answer: answer.to_c(), contact: met.to_c() };
        let all = world.crossings(cast);
        count.set(match all.invalid() {
            None => crossings.fill(all.take(most).map(|(answer, contact)| to_c(answer, Some(contact)))),
            Some(invalid) => crossings.fill([to_c(invalid, None)]),
        });
        Ok(())
    })
}
