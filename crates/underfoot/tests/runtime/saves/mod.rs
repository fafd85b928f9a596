//! Saves and deltas.

#[cfg(target_os = "linux")]
mod capped;
mod damage;
mod deltas;
mod files;
mod network;
mod rebakes;

use glam::DVec3;
use underfoot::{Answers, Casts, Collider, Hit, Hits, PatchId, Save, Volume, World};

use crate::agreement::everything;
use crate::level::{Random, all_kinds_of_cast};
use crate::random_edits::edit;

/// A save as it comes back from a disk.
fn through_bytes(save: &Save) -> Save {
    Save::from_bytes(save.as_bytes()).unwrap()
}

/// Makes every kind of edit, and keeps the number of instances and patches small.
#[derive(Clone, Default)]
struct Editor {
    center: DVec3,
    patches: Vec<PatchId>,
}

impl Editor {
    fn edit(&mut self, world: &mut World, r: &mut Random) {
        let mut known: Vec<Collider> = world.colliders().collect();
        let surface = world.surfaces().nth(r.below(world.surfaces().len())).unwrap();
        let impact = world.impacts().nth(r.below(world.impacts().len())).unwrap();
        let effect = world.effects().nth(r.below(world.effects().len() + 1));
        let factor = r.maybe(3, |r| r.between(0.0, 2.0) as f32);
        let place = (self.center - DVec3::from(world.origin()) + r.vector(-7.0, 7.0)).as_vec3();
        match r.below(24) {
            _ if known.is_empty() => _ = world.add_collider("first", surface).unwrap(),
            0 => world.set_hidden(r.pick(&known), r.pick(&[None, Some(true), Some(false)])).unwrap(),
            1 => world.set_friction(surface, factor).unwrap(),
            2 => world.set_grip(surface, impact, factor).unwrap(),
            3 if r.one_in(3) => world.reset_effect(surface, impact).unwrap(),
            3 => world.set_effect(surface, impact, effect).unwrap(),
            4 => {
                if let Some(condition) = world.conditions().nth(r.below(2)) {
                    world.set_condition_amount(condition, r.between(0.0, 1.0) as f32).unwrap();
                }
            }
            5 => self.patches.push(world.add_volume(&Volume::sphere(surface, place, 3.0).medium()).unwrap()),
            6 if r.one_in(8) => world.reset_bindings(),
            _ => edit(world, r, self.center, &mut known, &mut self.patches),
        }
        if self.patches.len() > 20 {
            _ = world.remove_patch(self.patches.swap_remove(r.below(20)));
        }
        if known.len() > 60 {
            _ = world.remove_collider(known[known.len() - 1 - r.below(30)]);
        }
    }
}

/// Hits near the corners of a world's meshes, on those meshes and on nothing, and others round `center`.
fn hits_for(world: &World, r: &mut Random, center: DVec3, count: usize) -> Vec<Hit> {
    let colliders: Vec<Option<Collider>> = world.colliders().map(Some).chain([None]).collect();
    let hit = |_| {
        let collider = r.pick(&colliders);
        let mesh = collider.and_then(|it| world.collider_info(it)).filter(|info| !info.triangles().is_empty());
        let corner = mesh.map(|info| info.transform().apply(r.pick(info.triangles())[0]));
        let anywhere = (center - DVec3::from(world.origin()) + r.vector(-7.0, 7.0)).as_vec3().into();
        let position = corner.unwrap_or(anywhere).map(|v| v + r.between(-0.2, 0.2) as f32);
        Hit::at(position).on(r.pick(&[collider, None])).impact(world.impacts().nth(r.below(4)))
    };
    (0..count).map(hit).collect()
}

/// Every column of the answers to some hits and to casts from them, as text in which each float has all its digits.
fn all_answers(world: &World, hits: &[Hit], seed: u64) -> String {
    let (mut batch, mut casts) = (Hits::new(), Casts::new());
    hits.iter().for_each(|&hit| batch.push(hit));
    all_kinds_of_cast(world, &mut Random::new(seed), hits).into_iter().for_each(|cast| casts.push(cast));
    let [mut of_hits, mut of_casts] = [(); 2].map(|()| Answers::with(everything()));
    world.resolve(&batch, &mut of_hits);
    world.cast(&casts, &mut of_casts);
    format!("{of_hits:?} {of_casts:?}")
}

/// The worlds give the same bits, handles included, once they have the same origin.
#[track_caller]
fn assert_same_bits(sender: &World, receiver: &World, hits: &[Hit]) {
    let mut receiver = receiver.clone();
    receiver.set_origin(sender.origin()).unwrap();
    assert!(sender.colliders().eq(receiver.colliders()));
    assert_eq!(all_answers(sender, hits, 1), all_answers(&receiver, hits, 1));
}

/// The worlds give the same answers but for the numbers of their ids and handles.
#[track_caller]
fn assert_same_by_name(sender: &World, receiver: &World, hits: &[Hit]) {
    let mut receiver = receiver.clone();
    receiver.set_origin(sender.origin()).unwrap();
    assert_eq!(sender.colliders().count(), receiver.colliders().count());
    let say = |world: &World, hit: Hit| {
        let number_of = |collider| world.colliders().position(|other| other == collider);
        let collider = hit.collider().and_then(|on| sender.colliders().position(|other| other == on));
        let impact = hit.impact_id().map(|impact| world.impact(sender.impact_name(impact)).unwrap());
        let answer = world.answer(hit.on(collider.and_then(|number| world.colliders().nth(number))).impact(impact));
        let surfaces = [Some(answer.surface), answer.medium].map(|id| id.map(|id| world.surface_info(id).name()));
        let effect = answer.effect.map(|effect| world.effect_info(effect).name());
        let numbers = [answer.friction, answer.depth];
        format!(
            "{surfaces:?} {} {effect:?} {numbers:?} {:?} {}",
            answer.source,
            answer.collider.map(number_of),
            answer.decals
        )
    };
    for &hit in hits {
        assert_eq!(say(sender, hit), say(&receiver, hit), "{hit:?}");
    }
}
