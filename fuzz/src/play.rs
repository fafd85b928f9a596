//! Does with a pack all that a game may, and checks that every answer is in range.

use std::hint::black_box;

use underfoot::frame::{Contacts, FootContact, FrameLoop, Strike, VehicleSettings, WalkerSettings, WheelContact};
use underfoot::internal::{EffectOrigin, Painting, TriangleInfo, Usage};
use underfoot::{
    Answer, Answers, Blend, Cast, Casts, Collider, Hit, Hits, Pack, PatchId, Source, Transform, Volume, Want, World,
};

use crate::Dice;

/// A world, and every handle that it has given out.
pub struct Game {
    world: World,
    dice: Dice,
    /// Its packs are as a bake wrote them, so batches must equal single hits.
    sound: bool,
    colliders: Vec<Collider>,
    patches: Vec<PatchId>,
}

impl Game {
    pub fn new(pack: Pack, sound: bool, dice: Dice) -> Self {
        Self { sound, ..Self::in_world(World::new(pack), dice) }
    }

    /// In a world that may be damaged.
    pub fn in_world(world: World, dice: Dice) -> Self {
        Self { colliders: world.colliders().take(64).collect(), world, dice, sound: false, patches: Vec::new() }
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// Asks about a few dozen hits and casts, in batches and one by one.
    pub fn query(&mut self) {
        let mut hits: Vec<Hit> = (0..20).map(|_| self.hit()).collect();
        self.ask(&hits);
        // A batch that is all on one collider has kernels of its own.
        let collider = self.collider();
        hits.truncate(9);
        hits.iter_mut().for_each(|hit| *hit = hit.on(collider));
        self.ask(&hits);
        let casts: Vec<Cast> = (0..12).map(|_| self.cast()).collect();
        self.ask_casts(&casts);
        self.ask_crossings(&casts[..4]);
    }

    fn ask_crossings(&self, casts: &[Cast]) {
        const ROWS: usize = 3;
        let mut answers = Answers::new();
        self.world.cast_through(&casts.iter().copied().collect::<Casts>(), ROWS, &mut answers).unwrap();
        for (at, &cast) in casts.iter().enumerate() {
            let rows = at * ROWS..(at + 1) * ROWS;
            let batched: Vec<_> = rows.filter_map(|row| answers.get(row).zip(answers.contact(row))).collect();
            let single: Vec<_> = self.world.crossings(cast).take(ROWS).collect();
            let mut all = batched.iter().chain(&single);
            assert!(all.all(|(answer, _)| answer.surface.index() < self.world.surfaces().len()));
            if self.must_agree_at(cast.position()) {
                assert_eq!(batched, single, "{cast:?}");
            }
        }
    }

    fn ask_casts(&self, casts: &[Cast]) {
        let mut answers = Answers::with(Want::ANSWERS | Want::BLENDS);
        self.world.cast(&casts.iter().copied().collect::<Casts>(), &mut answers);
        for (at, &cast) in casts.iter().enumerate() {
            let batched = (answers.get(at).unwrap(), answers.contact(at), answers.blends()[at]);
            let single @ (answer, contact, blend) = self.world.answer_cast_blended(cast);
            self.assert_in_range((batched.0, batched.2));
            self.assert_in_range((answer, blend));
            if self.must_agree_at(cast.position()) {
                assert_eq!(batched, single, "{cast:?}");
                assert_eq!(contact.is_none(), matches!(answer.source, Source::Miss | Source::Invalid), "{cast:?}");
            }
        }
        let explanation = self.world.explain_cast(casts[0]);
        self.assert_in_range((explanation.answer, explanation.blend));
    }

    fn ask(&mut self, hits: &[Hit]) {
        let (world, batch) = (&self.world, hits.iter().copied().collect::<Hits>());
        let [all, surfaces] = [Want::ANSWERS | Want::BLENDS, Want::SURFACES].map(|want| {
            let mut answers = Answers::with(want);
            world.resolve(&batch, &mut answers);
            answers
        });
        for (at, &hit) in hits.iter().enumerate() {
            let (batched, single) = ((all.get(at).unwrap(), all.blends()[at]), world.answer_blended(hit));
            self.assert_in_range(batched);
            self.assert_in_range(single);
            assert!(surfaces.surfaces()[at].index() < world.surfaces().len());
            if self.must_agree_at(hit.position()) {
                assert_eq!((batched, surfaces.surfaces()[at]), (single, single.0.surface), "{hit:?}");
            }
        }
        for &hit in &hits[..2] {
            let explanation = world.explain(hit);
            self.assert_in_range((explanation.answer, explanation.blend));
            let mut told = explanation.sources.iter().filter_map(|step| step.surface);
            assert!(told.all(|surface| surface.index() < world.surfaces().len()));
        }
    }

    /// Whether batches must equal single calls. The manual gives both limits.
    fn must_agree_at(&self, position: [f32; 3]) -> bool {
        let is_past_the_boxes = position.iter().any(|value| (1e36..=f32::MAX).contains(&value.abs()));
        let is_origin_too_far = self.world.origin().iter().any(|value| value.abs() > 1e12);
        self.sound && !is_past_the_boxes && !is_origin_too_far
    }

    fn assert_in_range(&self, (answer, blend): (Answer, Blend)) {
        let surfaces = self.world.surfaces().len();
        assert!(blend.surfaces().iter().chain([&answer.surface]).all(|surface| surface.index() < surfaces));
        assert!(answer.medium.is_none_or(|medium| medium.index() < surfaces));
        let mut effects = answer.effect.into_iter().chain(answer.medium_effect);
        assert!(effects.all(|effect| effect.index() < self.world.effects().len()));
        assert!(blend.weights().iter().all(|weight| (0.0..=1.0).contains(weight)), "{blend:?}");
        let numbers = [answer.friction, answer.rolling_resistance, blend.friction(), blend.rolling_resistance()];
        assert!(numbers.iter().all(|number| (0.0..=f32::MAX).contains(number)), "{answer:?} {blend:?}");
    }

    fn collider(&mut self) -> Option<Collider> {
        self.dice.any(self.colliders.iter().copied())
    }

    /// Most often on a triangle, and else anywhere about the level.
    fn hit(&mut self) -> Hit {
        let (collider, dice) = (self.collider(), &mut self.dice);
        let info = collider.and_then(|collider| self.world.collider_info(collider));
        let triangle = dice.below(info.as_ref().map_or(0, |info| info.triangle_count()) + 1);
        let position = match info.and_then(|info| Some((info.transform(), *info.triangles().get(triangle)?))) {
            Some((transform, [a, b, c])) if !dice.one_in(4) => {
                let [s, t] = dice.vector(0.0, 0.6);
                transform.apply([0, 1, 2].map(|axis| a[axis] + s * (b[axis] - a[axis]) + t * (c[axis] - a[axis])))
            }
            _ => [dice.about(-1.0, 17.0), dice.about(0.0, 4.0), dice.about(-1.0, 13.0)],
        };
        let hit = Hit::at(position).on(collider.filter(|_| !dice.one_in(3)));
        let hit = if dice.one_in(2) { hit.triangle(triangle as u32) } else { hit };
        let hit = hit.strength(dice.about(0.0, 2.0)).with(dice.any(self.world.surfaces()));
        hit.impact(dice.any(self.world.impacts()).filter(|_| !dice.one_in(4)))
    }

    /// Most often through a hit, and else straight down from one.
    fn cast(&mut self) -> Cast {
        let hit = self.hit();
        let mut cast = Cast::at(hit.position()).impact(hit.impact_id());
        if !self.dice.one_in(4) {
            let length = self.dice.pick(&[0.1, 1.0, 100.0]);
            let vector: [f32; 3] = self.dice.vector(-length, length);
            let before = self.dice.about(0.0, 1.0);
            cast = cast.along(vector).moved_to([0, 1, 2].map(|axis| hit.position()[axis] - vector[axis] * before));
        }
        if self.dice.one_in(4) {
            cast = cast.across(self.dice.vector::<3>(-0.5, 0.5));
        }
        self.dice.pick(&[cast, cast, cast.on(hit.collider()), cast.skip(hit.collider())])
    }

    /// Calls every accessor that describes the world.
    pub fn describe(&mut self) {
        let (position, world, dice) = (self.hit().position(), &self.world, &mut self.dice);
        for info in world.colliders().take(16).filter_map(|collider| world.collider_info(collider)) {
            _ = black_box((info.kind(), info.bounds(), info.transform(), info.materials().count(), info.tag()));
            black_box((info.is_template(), info.is_overlay(), info.is_proxy(), info.is_solid()));
            black_box((info.distance(position), info.ground(position), info.terrain_size(), info.terrain_samples()));
            black_box((world.collider(info.name()).ok(), world.collider_near(info.node_name(), position).ok()));
            if let Some(triangle) = TriangleInfo::of(info, dice.below(info.triangle_count())) {
                black_box((triangle.material(), triangle.texture(), triangle.varies()));
                assert!(triangle.surface_at(dice.vector(0.0, 0.5)).0.index() < world.surfaces().len());
            }
            if let Some(painting) = Painting::of(info) {
                let texel = painting.size().map(|side| dice.below(side + 1));
                painting.weights(texel, &mut [0; 8]);
                assert!(painting.surface_at(texel).index() < world.surfaces().len());
                assert!(painting.winner(texel).is_none_or(|layer| layer < painting.layers().count()));
            }
        }
        for surface in Usage::of(world).surfaces {
            black_box(world.surface_info(surface).properties().iter().count());
            black_box(dice.any(world.impacts()).map(|impact| EffectOrigin::of(world, surface, impact)));
        }
        black_box(world.effects().map(|effect| world.effect_info(effect).properties().iter().count()).sum::<usize>());
        black_box(world.classify(Some("Timber"), Some("planks"), Some("art/slate.png")));
    }

    /// Makes any edit, which may be refused. `packs` are those that it may load.
    pub fn edit(&mut self, packs: &[&Pack]) {
        let (collider, place) = (self.collider(), self.hit().position());
        let Self { world, dice, colliders, patches, .. } = self;
        let surface = dice.any(world.surfaces()).unwrap();
        let (some, pattern) = (Some(surface).filter(|_| !dice.one_in(4)), dice.pick(&["*", "plank*", "cart", "lawn"]));
        let transform = Transform::new(place, dice.vector(-1.0, 1.0), dice.vector(-2.0, 2.0));
        let loaded = dice.any(world.packs().map(|pack| pack.0).collect::<Vec<_>>().into_iter());
        let (impact, condition) = (dice.any(world.impacts()), dice.any(world.conditions()));
        match (dice.below(24), collider, loaded) {
            (0, Some(collider), _) => _ = world.set_surface(collider, some),
            (1, Some(collider), _) => _ = world.set_material_surface(collider, pattern, some),
            (2, Some(collider), _) => _ = world.set_decals(collider, dice.pick(&[None, Some(true), Some(false)])),
            (3 | 4, Some(collider), _) => _ = world.set_transform(collider, transform),
            (5 | 6, Some(collider), _) => colliders.extend(world.spawn(collider, transform)),
            (7, Some(collider), _) => _ = world.remove_collider(collider),
            (8, ..) => colliders.extend(world.add_collider("plain", some)),
            (9, ..) => _ = world.bind_material(pattern, some),
            (10, ..) => _ = world.bind_texture(pattern, some),
            (11, ..) => _ = condition.map(|condition| world.set_condition(condition, !dice.one_in(4))),
            (12, ..) => {
                let volume = Volume::cuboid(surface, place, dice.vector(1.0, 6.0)).rotated(dice.vector(-1.0, 1.0));
                let volume = if dice.one_in(2) { volume.replacing(world.surfaces().step_by(2)) } else { volume };
                let volume = if dice.one_in(3) { volume.medium() } else { volume };
                patches.extend(world.add_volume(&volume));
            }
            (13, ..) => {
                let radius = dice.about(1.0, 6.0);
                patches.extend(colliders.iter().find_map(|&on| world.paint(on, place, radius, surface).ok()));
            }
            (14, ..) => _ = dice.any(patches.iter()).map(|&patch| world.remove_patch(patch)),
            (15, ..) => _ = world.set_origin(dice.vector(-2.0, 2.0).map(f64::from)),
            (16, ..) => {
                _ = world.set_friction(surface, dice.about(0.0, 2.0));
                _ = impact.map(|impact| world.set_effect(surface, impact, dice.any(world.effects())));
            }
            (17, ..) => {
                _ = world.load(dice.pick(packs).clone());
                colliders.extend(world.colliders().take(64));
            }
            (18, _, Some(id)) => _ = world.unload(id),
            (19, Some(collider), _) => _ = world.set_hidden(collider, dice.pick(&[None, Some(true), Some(false)])),
            (20, ..) => _ = condition.map(|condition| world.set_condition_amount(condition, dice.about(0.0, 1.0))),
            (21, ..) => _ = impact.map(|impact| world.set_grip(surface, impact, dice.about(0.0, 2.0))),
            (_, _, Some(id)) => _ = world.reload(id, dice.pick(packs).clone()),
            _ => world.reset_bindings(),
        }
    }

    /// Runs a few frames of a vehicle, a walker and a gun.
    pub fn frames(&mut self) {
        let (mut frame, impact) = (FrameLoop::new(7), self.dice.any(self.world.impacts()));
        let vehicle = VehicleSettings::new(2).tyre(impact).skid(impact).interval(0.0).blended(self.dice.one_in(2));
        frame.fleet.add(vehicle).unwrap();
        frame.crowd.add(WalkerSettings::new(2).impact(impact)).unwrap();
        for _ in 0..2 {
            frame.begin(self.dice.about(0.1, 0.5));
            let wheel = |&wheel| WheelContact::new(wheel, self.hit()).roll(5.0).skid(self.dice.about(0.0, 3.0));
            let wheels: Vec<_> = frame.fleet.due().iter().map(wheel).collect();
            let foot = |&foot| FootContact::new(foot, self.hit()).heading([1.0, 0.0, 0.0]);
            let feet: Vec<_> = frame.crowd.walk(&[1.0]).iter().map(foot).collect();
            let strikes = [Strike::new(self.hit()).normal(self.dice.vector(-1.0, 1.0))];
            frame.resolve(&self.world, Contacts::new().due_wheels(&wheels).feet(&feet).strikes(&strikes));
            for sound in frame.commands().sounds() {
                assert!(sound.asset.index() < self.world.assets().len());
                assert!(sound.pitch.is_finite() && sound.volume.is_finite(), "{sound:?}");
            }
        }
    }

    /// All of the above.
    pub fn play(mut self, packs: &[&Pack]) {
        self.query();
        self.describe();
        (0..self.dice.below(10)).for_each(|_| self.edit(packs));
        self.query();
        if self.dice.one_in(2) { self.describe() } else { self.frames() }
    }
}
