//! The skid marks and tracks that wheels leave.

use glam::{DAffine3, Vec3};

use super::loops::STILL;
use super::values::Fitted;
use super::{Fleet, WheelContact};
use crate::frame::batch::Batch;
use crate::frame::clock::Time;
use crate::frame::given::{non_negative, unit_normal, up};
use crate::frame::loops::Mix;
use crate::frame::receiver::{Move, takes_marks, transform_of};
use crate::frame::{Channel, Commands, LoopKind, SkidMark};
use crate::stored::stored;
use crate::{AssetId, Collider, EffectId, Scratch, SurfaceId, Want, World};

/// In metres a second. A wheel that seems to have gone faster has been teleported, and starts a new mark.
const FASTEST: f32 = 250.0;
/// In seconds. Contacts that are nearer in time count as this far apart, so that a very short frame is no teleport.
const SHORTEST_FRAME: f32 = 1.0 / 60.0;

/// Where a wheel's mark ends.
#[derive(Clone, Copy, Debug)]
pub(super) struct TrailEnd {
    pub kind: LoopKind,
    /// Where it was when its receiver had the transform `placed`.
    position: [f32; 3],
    receiver: Option<Collider>,
    placed: DAffine3,
    time: Time,
    /// Whether any of the mark has been drawn.
    is_drawn: bool,
}

stored!(TrailEnd { kind, position, receiver, placed, time, is_drawn });

/// A stretch that lacks its start and its receiver.
#[derive(Clone, Copy, Debug)]
struct Planned {
    /// Its wheel's.
    row: usize,
    mark: SkidMark,
    is_on_medium: bool,
}

/// Working memory. Whether a mark is allowed depends on the point and on the impact that leaves it, which a wheel's last
/// sample need not have had, so marks have a batch of their own.
#[derive(Clone, Debug)]
pub(super) struct Tracks {
    planned: Vec<Planned>,
    batch: Box<Batch>,
}

impl Tracks {
    pub fn new() -> Self {
        Self { planned: Vec::new(), batch: Batch::with(Want::SOURCES | Want::DECALS | Want::COLLIDERS) }
    }
}

/// What an effect leaves on a surface: its track where that takes footprints, and else its decal if it is a skid's.
fn asset_of(world: &World, kind: LoopKind, surface: Option<SurfaceId>, effect: Option<EffectId>) -> Option<AssetId> {
    let info = world.effect_info(effect?);
    let is_soft = world.surface_info(surface?).takes_footprints();
    match kind {
        LoopKind::Roll if is_soft => info.track().get(),
        LoopKind::Roll => None,
        LoopKind::Skid if is_soft => info.track().or(info.decal()).get(),
        LoopKind::Skid => info.decal().get(),
    }
}

impl Fleet {
    /// Has a wheel's mark extended to its contact, or ends the mark. `mixes` has the effects that were found, by kind.
    pub(super) fn plan_mark(
        &mut self,
        world: &World,
        row: usize,
        contact: &WheelContact,
        fitted: &Fitted,
        mixes: &[Mix; 2],
    ) {
        let details = *self.details(row);
        // A skid mark hides a track, and a medium hides the ground.
        for (kind, strength) in [(LoopKind::Skid, contact.skid), (LoopKind::Roll, contact.roll)] {
            let mix = &mixes[kind as usize];
            let on_medium = asset_of(world, kind, details.medium, mix.effect(Channel::Medium));
            let on_ground = asset_of(world, kind, self.states[row].surface(), mix.effect(Channel::First));
            let Some(asset) = on_medium.or(on_ground) else { continue };
            let height = if on_medium.is_some() { details.depth } else { 0.0 };
            let to = (Vec3::from(contact.hit.position()) + up(world) * height).into();
            let mark = SkidMark {
                wheel: contact.wheel,
                kind,
                asset,
                receiver: None,
                from: to,
                to,
                normal: if on_medium.is_some() { up(world) } else { unit_normal(world, contact.normal) }.into(),
                width: fitted.width,
                strength: non_negative(strength),
                first: true,
            };
            self.tracks.planned.push(Planned { row, mark, is_on_medium: on_medium.is_some() });
            self.tracks.batch.push_hit(contact.hit.impact(fitted.impact(kind)));
            return;
        }
        self.running[row].trail = None;
    }

    /// Draws the marks that were planned.
    pub(super) fn draw_marks(&mut self, world: &World, scratch: Option<&mut Scratch>, commands: &mut Commands) {
        let Tracks { planned, batch } = &mut self.tracks;
        batch.answer(world, scratch);
        let answers = &batch.hit_answers;
        for (index, Planned { row, mut mark, is_on_medium }) in planned.drain(..).enumerate() {
            let is_allowed = takes_marks(answers.decals()[index] || is_on_medium, answers.sources()[index]);
            let trail = &mut self.running[row].trail;
            mark.receiver = answers.colliders()[index];
            let marks = if mark.kind == LoopKind::Skid { &mut commands.skid_marks } else { &mut commands.tracks };
            *trail = if is_allowed { extend(world, self.now, *trail, mark, marks) } else { None };
        }
        batch.clear();
    }
}

/// Draws a stretch from the last end, where its receiver has carried that, and gives the new end.
fn extend(
    world: &World,
    now: Time,
    last: Option<TrailEnd>,
    mark: SkidMark,
    marks: &mut Vec<SkidMark>,
) -> Option<TrailEnd> {
    let SkidMark { kind, receiver, to, .. } = mark;
    if !Vec3::from(to).is_finite() {
        return None;
    }
    let placed = transform_of(world, receiver)?;
    let fresh = TrailEnd { kind, position: to, receiver, placed, time: now, is_drawn: false };
    let Some(last) = last else { return Some(fresh) };
    let Some(carried) = transform_of(world, last.receiver) else { return Some(fresh) };
    let from = Move::between(&last.placed, &carried).point(last.position);
    let metres = from.distance(to.into()) / world.units_per_metre();
    if metres < STILL {
        return Some(TrailEnd { time: now, ..last });
    }
    let is_driven = metres <= FASTEST * now.seconds_since(last.time).max(SHORTEST_FRAME);
    if is_driven {
        marks.push(SkidMark { from: from.into(), first: !last.is_drawn || last.kind != kind, ..mark });
    }
    Some(TrailEnd { is_drawn: is_driven, ..fresh })
}
