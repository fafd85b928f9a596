//! One wheel's answer: at a point or across its tread, and where it is kept.

use glam::Vec3;

use super::{Fleet, WheelContact};
use crate::frame::given::{direction, unit_normal};
use crate::stored::stored;
use crate::{Answers, Blend, Cast, Collider, NO_SURFACE, SurfaceId, World};

/// How far above and below an engine's contact the ground under a tread is looked for, as a share of the tread's width.
const TREAD_REACH: f32 = 0.25;

/// What few wheels' answers have. It is kept apart, so that the others do not fetch it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Details {
    pub blend: Option<Blend>,
    pub medium: Option<SurfaceId>,
    pub depth: f32,
    pub sheltered: bool,
}

stored!(Details { blend, medium, depth, sheltered });

impl Details {
    pub const NONE: Self = Self { blend: None, medium: None, depth: 0.0, sheltered: false };
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    surface: SurfaceId,
    friction: f32,
    rolling_resistance: f32,
    details: Details,
}

impl Sample {
    #[inline]
    pub fn at(answers: &Answers, row: u32) -> Self {
        let row = row as usize;
        Self {
            surface: answers.surfaces()[row],
            friction: answers.frictions()[row],
            rolling_resistance: answers.rolling_resistances()[row],
            details: Details {
                blend: answers.blends().get(row).copied(),
                medium: Some(answers.media()[row]).filter(|&medium| medium != NO_SURFACE),
                depth: answers.depths()[row],
                sheltered: answers.sheltered()[row],
            },
        }
    }

    /// Takes the blend of the cast across a contact's tread. If the contact's own surface is not in it, the engine has the
    /// wheel on something that the cast knows nothing of, and the engine is believed.
    pub fn widened(mut self, casts: &Answers, row: u32) -> Self {
        let blend = casts.blends()[row as usize];
        if casts.contact(row as usize).is_some() && blend.iter().any(|(surface, _)| surface == self.surface) {
            self.details.blend = Some(blend);
        }
        self
    }

    pub fn is_in_medium(&self) -> bool {
        self.details.medium.is_some()
    }
}

/// The cast across the tread of a wheel that an engine has placed, unless the wheel is a point.
#[inline]
pub(super) fn tread_of(world: &World, contact: &WheelContact, width: f32) -> Option<Cast> {
    if width == 0.0 {
        return None;
    }
    let normal = unit_normal(world, contact.normal);
    // The tread lies flat on the ground, whatever the wheel's camber.
    let across = direction(contact.axle)?.reject_from_normalized(normal).try_normalize()?;
    let reach = normal * width * TREAD_REACH;
    let tread = Cast::at(Vec3::from(contact.hit.position()) + reach).along(reach * -2.0).across(across * width);
    Some(confined(world, tread, contact.hit.collider()))
}

/// Keeps a tread off what its wheel is not on, as far as the contact's collider tells.
#[inline]
fn confined(world: &World, tread: Cast, collider: Option<Collider>) -> Cast {
    let Some(collider) = collider else { return tread };
    if world.collider_info(collider).is_some_and(|info| info.is_fixed_ground()) {
        // The ground beside it counts, but not the vehicle's own meshes.
        tread.skip(Collider::ALL_MOVED)
    } else {
        // A platform or a plate hides the ground under it. If it has no geometry, the cast meets nothing.
        tread.on(collider)
    }
}

impl Fleet {
    /// Puts a wheel on the ground.
    #[inline]
    pub(super) fn take_sample(&mut self, row: usize, sample: &Sample) {
        let blend = sample.details.blend;
        let state = &mut self.states[row];
        state.is_grounded = true;
        state.surface = sample.surface;
        state.friction = blend.map_or(sample.friction, |blend| blend.friction());
        state.rolling_resistance = blend.map_or(sample.rolling_resistance, |blend| blend.rolling_resistance());
        self.take_details(row, sample);
    }

    /// Takes all of a sample but its ground.
    #[inline]
    pub(super) fn take_details(&mut self, row: usize, sample: &Sample) {
        let details = &sample.details;
        let state = &mut self.states[row];
        state.sampled = self.now;
        state.has_details = details.blend.is_some() || details.medium.is_some() || details.sheltered;
        if state.has_details {
            self.details[row] = *details;
        }
    }
}
