//! The examples of `docs/runtime.md`.

mod frame {
    use underfoot::{Answers, Hit, Hits, Source, World};

    fn frame(world: &World) -> Result<(), underfoot::Error> {
        let (field, footstep) = (world.collider("Field")?, world.impact("footstep")?);
        let (mut hits, mut answers) = (Hits::new(), Answers::new());

        hits.clear();
        hits.push(Hit::at([12.0, 0.0, 3.5]).on(field).impact(footstep));
        hits.push(Hit::at([f32::NAN, 0.0, 0.0]));
        world.resolve(&hits, &mut answers);

        assert_eq!(answers.sources(), [Source::Terrain, Source::Invalid]);
        assert_eq!(world.surface_info(answers.surfaces()[0]).name(), "grass");
        let effect = world.effect_info(answers.effects()[0].unwrap());
        assert_eq!(world.asset_name(effect.sounds().get().unwrap()[0]), "rustle.ogg");
        Ok(())
    }

    #[test]
    fn runs_as_shown() {
        frame(&super::level()).unwrap();
    }
}

mod wheels {
    use underfoot::{Answers, HitColumns, Want, World};

    fn wheels(world: &World) -> Result<(), underfoot::Error> {
        let positions = vec![[1.0, 0.0, 1.0], [2.5, 0.0, 1.0]];
        let colliders = vec![Some(world.collider("Field")?); 2];
        let mut answers = Answers::with(Want::FRICTIONS | Want::BLENDS);
        world.resolve(HitColumns::new(&positions).colliders(&colliders)?, &mut answers);

        assert_eq!(answers.frictions(), [0.5, 0.5]);
        assert_eq!(answers.blends()[0].weights(), [1.0, 0.0, 0.0, 0.0]);
        Ok(())
    }

    #[test]
    fn runs_as_shown() {
        wheels(&super::level()).unwrap();
    }
}

mod job {
    use underfoot::{AnswerColumns, HitColumns, Scratch, World};

    fn job(world: &World) -> Result<(), underfoot::Error> {
        let mut scratch = Scratch::new();
        let positions = vec![[1.0, 0.0, 1.0], [2.5, 0.0, 1.0]];
        let mut surfaces = [world.fallback_surface(); 2];
        let mut frictions = [0.0; 2];

        let mut columns = AnswerColumns::default();
        columns.surfaces = &mut surfaces;
        columns.frictions = &mut frictions;
        scratch.resolve_into(world, HitColumns::new(&positions), columns)?;
        assert_eq!(frictions, [0.5, 0.5]);
        Ok(())
    }

    #[test]
    fn runs_as_shown() {
        job(&super::level()).unwrap();
    }
}

mod contact {
    use underfoot::{Hit, World};

    fn contact(world: &mut World) -> Result<(), underfoot::Error> {
        let sinking = world.key::<f64>("sinking")?;
        world.set_condition(world.condition("rain")?, true)?;

        let answer = world.answer(Hit::at([12.0, 0.0, 3.5]).impact(world.impact("tyre")?));
        assert_eq!(answer.friction, 0.25);
        assert_eq!(world.surface_info(answer.surface).properties().get(sinking), Some(&0.1));
        Ok(())
    }

    #[test]
    fn runs_as_shown() {
        contact(&mut super::level()).unwrap();
    }
}

mod changes {
    use underfoot::{Hit, Volume, World};

    fn changes(world: &mut World) -> Result<(), underfoot::Error> {
        let (mud, here) = (world.surface("mud")?, [20.0, 0.0, 20.0]);
        let before = world.clone();
        let puddle = world.add_volume(&Volume::sphere(mud, here, 2.0))?;
        assert_eq!(world.answer(Hit::at(here)).surface, mud);
        assert_ne!(before.answer(Hit::at(here)).surface, mud);
        world.remove_patch(puddle)?;

        let surface = world.classify(None, Some("Planks_02"), None);
        let door = world.add_collider("Door", surface)?;
        assert_eq!(world.answer(Hit::at(here).on(door)).surface, world.surface("wood")?);
        Ok(())
    }

    #[test]
    fn runs_as_shown() {
        changes(&mut super::level()).unwrap();
    }
}

mod hot_reload {
    use underfoot::{Hit, Pack, Shared, World};

    fn hot_reload(world: World, rebaked: Pack) -> Result<(), underfoot::Error> {
        let (field, pack) = (world.collider("Field")?, world.packs().next().unwrap().0);
        let shared = Shared::new(world);
        std::thread::scope(|scope| {
            scope.spawn(|| assert_eq!(shared.snapshot().answer(Hit::at([5.0, 0.0, 5.0])).collider, Some(field)));
            for notice in shared.edit(|world| world.reload(pack, rebaked))? {
                eprintln!("{notice}");
            }
            Ok(())
        })
    }

    #[test]
    fn runs_as_shown() {
        hot_reload(super::level(), super::level().packs().next().unwrap().1.clone()).unwrap();
    }
}

mod landing {
    use underfoot::{Circumstances, Hit, Volume, World};

    fn landing(world: &mut World) -> Result<(), underfoot::Error> {
        let (mud, here) = (world.surface("mud")?, [20.0, 0.0, 20.0]);
        world.add_volume(&Volume::cuboid(mud, here, [4.0, 0.5, 4.0]).medium())?;
        world.set_condition_amount(world.condition("rain")?, 0.25)?;

        let answer = world.answer(Hit::at(here).strength(6.0));
        assert_eq!((answer.medium, answer.depth, answer.friction), (Some(mud), 0.25, 0.4375));
        assert_eq!(answer.effect, Some(world.effect("grass.footstep/landing")?));

        let gently = Circumstances::of(&answer).strength(0.5);
        assert_eq!(world.effect_in(answer.surface, &gently), Some(world.effect("grass.footstep")?));
        Ok(())
    }

    #[test]
    fn runs_as_shown() {
        landing(&mut super::level()).unwrap();
    }
}

mod rebase {
    use underfoot::{Hit, World};

    fn rebase(world: &mut World) -> Result<(), underfoot::Error> {
        world.set_origin([50.0, 0.0, 50.0])?;
        assert_eq!(world.answer(Hit::at([-40.0, 0.0, -40.0])).collider, Some(world.collider("Field")?));
        Ok(())
    }

    #[test]
    fn runs_as_shown() {
        rebase(&mut super::level()).unwrap();
    }
}

fn level() -> underfoot::World {
    crate::world_of("runtime.md")
}
