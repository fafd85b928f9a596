//! The loop as a whole: determinism, clones and allocation.

use underfoot::frame::{Contacts, FootContact, FrameLoop, VehicleSettings, WheelContact};
use underfoot::internal::on_each_instruction_set;
use underfoot::{ErrorKind, World};

use crate::counting::allocations_in;
use crate::game::{FLOOD, Game};
use crate::level::*;

#[test]
fn the_same_seed_gives_the_same_commands_on_every_instruction_set_and_another_does_not() {
    let world = world();
    let first = Game::new(&world, 1).record(&world, 150);
    for world in on_each_instruction_set(&world) {
        assert!(Game::new(&world, 1).record(&world, 150) == first);
    }
    assert!(Game::new(&world, 2).record(&world, 150) != first);
}

#[test]
fn a_clone_replays_what_came_after_it() {
    let world = world();
    let mut game = Game::new(&world, 1);
    game.record(&world, 101);
    assert!(game.frame.crowd.deferred() > 0);
    let mut saved = game.clone();
    assert!(game.record(&world, 120) == saved.record(&world, 120));
}

#[test]
fn every_call_fits_in_32_kib_of_stack() {
    let world = world();
    let play = || Game::new(&world, 1).clone().record(&world, 120);
    let on_a_fiber = std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(32 * 1024).spawn_scoped(scope, play).unwrap().join().unwrap()
    });
    assert!(on_a_fiber == play());
}

#[test]
fn a_warm_frame_allocates_nothing() {
    let world = World::new(pack(&format!("{RULES}{FLOOD}")));
    let mut game = Game::new(&world, 1);
    assert!(allocations_in(|| (0..1500).for_each(|_| game.run(&world))) > 0);
    assert_eq!(allocations_in(|| (0..500).for_each(|_| game.run(&world))), 0);
}

#[test]
fn a_handle_works_in_its_loop_and_its_clones_and_in_no_other_even_of_the_same_seed() {
    let world = world();
    let start = || {
        let mut frame = FrameLoop::new(7);
        let car = frame.fleet.add(VehicleSettings::new(1)).unwrap();
        let walker = frame.crowd.add(boots(&world)).unwrap();
        let gun = frame.emitters.add();
        (frame, car, walker, gun)
    };
    let (own, car, walker, gun) = start();
    let wheels = [WheelContact::new(car.wheel(0), on(&world, "ice"))];
    let feet = [FootContact::new(walker.foot(0), on(&world, "mud"))];
    let contacts = Contacts::new().due_wheels(&wheels).feet(&feet);

    let mut clone = own.clone();
    assert_eq!(run(&mut clone, &world, contacts).events().len(), 1);
    assert_eq!(clone.fleet.surface(car), world.surface("ice").ok());
    clone.emitters.remove(gun).unwrap();

    drop(own);
    for _ in 0..100 {
        let (mut other, ..) = start();
        assert_eq!(run(&mut other, &world, contacts).events(), []);
        assert_eq!(other.fleet.samples(), 0);
        for removal in [other.fleet.remove(car), other.crowd.remove(walker), other.emitters.remove(gun)] {
            assert_eq!(removal.unwrap_err().kind(), ErrorKind::Stale);
        }
    }
}
