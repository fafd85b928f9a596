//! Whatever numbers the loop is given, those that it gives the engine are usable.

use glam::Vec3;
use proptest::prelude::*;
use underfoot::frame::{
    Collision, Contacts, DecalSettings, FootCast, FootContact, FrameLoop, Strike, StrikeCast, VehicleSettings,
    WalkerSettings, WheelCast, WheelContact,
};
use underfoot::{Cast, Hit, Transform, World};

use crate::level::*;

fn number() -> impl Strategy<Value = f32> {
    let wild = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::MIN, 1e30, -1e20, 1e-42, -0.0, -1.0];
    prop_oneof![2 => 0.0f32..2.0, 1 => prop::sample::select(wild.to_vec())]
}

/// One frame's numbers, which the wheel, the foot and the strike share.
#[derive(Clone, Copy, Debug)]
struct Given {
    seconds: f32,
    collider: &'static str,
    vectors: [[f32; 3]; 3],
    amounts: [f32; 3],
    deck_scale: [f32; 3],
    all_wheels: bool,
    casts: bool,
}

fn given() -> impl Strategy<Value = Given> {
    let vector = || [number(), number(), number()];
    let collider = prop::sample::select(vec!["Deck", "Deck", "mud", "asphalt", "Shore", "none"]);
    (number(), collider, [vector(), vector(), vector()], vector(), vector(), any::<[bool; 2]>()).prop_map(
        |(seconds, collider, vectors, amounts, deck_scale, [all_wheels, casts])| Given {
            seconds,
            collider,
            vectors,
            amounts,
            deck_scale,
            all_wheels,
            casts,
        },
    )
}

#[track_caller]
fn assert_usable(frame: &FrameLoop) {
    let commands = frame.commands();
    let finite = |vector: [f32; 3]| Vec3::from(vector).is_finite();
    let unit = |vector: [f32; 3]| Vec3::from(vector).is_normalized();
    let amount = |value: f32| (0.0..=f32::MAX).contains(&value);
    macro_rules! each {
        ($items:expr, $item:ident => $holds:expr) => {
            for $item in $items {
                assert!($holds, "{:?}", $item);
            }
        };
    }
    each!(commands.events(), event => unit(event.normal) && amount(event.volume) && amount(event.strength));
    each!(commands.sounds(), sound => finite(sound.position) && amount(sound.volume) && amount(sound.pitch));
    each!(commands.dust(), dust => finite(dust.position) && unit(dust.normal) && amount(dust.scale));
    each!(commands.spawns(), spawn => finite(spawn.position) && unit(spawn.normal) && amount(spawn.scale));
    each!(commands.loops(), sound => amount(sound.strength) && amount(sound.volume));
    each!(commands.scrapes(), sound => finite(sound.position) && amount(sound.strength) && amount(sound.volume));
    each!(commands.skid_marks().iter().chain(frame.marks.all()), mark => finite(mark.from) && finite(mark.to) && unit(mark.normal) && amount(mark.strength));
    let decals = commands.decals().iter().chain(frame.decals.all().iter().map(|pooled| &pooled.decal));
    each!(decals, decal => finite(decal.position) && unit(decal.normal) && unit(decal.forward) && amount(decal.scale));
    each!(frame.decals.all(), pooled => (0.0..=1.0).contains(&pooled.opacity));
    each!(frame.fleet.vehicles().flat_map(|car| frame.fleet.wheels(car)), wheel => amount(wheel.friction()));
}

fn play(frame: &mut FrameLoop, world: &mut World, given: Given) {
    let [position, normal, heading] = given.vectors;
    let [volume, scale, lift] = given.amounts;
    // One that is refused leaves the deck where it was.
    _ = world.set_transform(
        world.collider("Deck").unwrap(),
        Transform::new([0.0; 3], [0.0, 0.6, 0.0, 0.8], given.deck_scale),
    );
    let hit = Hit::at(position).on(world.collider(given.collider).ok());
    frame.begin(given.seconds);
    let contact = |wheel| WheelContact::new(wheel, hit).normal(normal).axle(heading).roll(volume).skid(scale);
    let wheels: Vec<_> =
        frame.fleet.vehicles().flat_map(|car| [0, 1, u32::MAX].map(|at| contact(car.wheel(at)))).collect();
    let walker = frame.crowd.walkers().next().unwrap();
    let due = frame.crowd.walk(&[lift]).iter().copied().chain([walker.foot(0), walker.foot(u32::MAX)]);
    let feet: Vec<_> =
        due.map(|foot| FootContact::new(foot, hit).normal(normal).heading(heading).volume(volume)).collect();
    let strikes = [shot(world, hit), Strike::new(hit.impact(world.impact("boot").ok()))]
        .map(|strike| strike.normal(normal).heading(heading).volume(volume).scale(scale).lift(lift));
    if given.casts {
        let cast = Cast::at(position).along(normal.map(|part| -part)).on(hit.collider());
        let wheels: Vec<_> =
            wheels.iter().map(|at| WheelCast::new(at.wheel, cast).axle(heading).roll(volume).skid(scale)).collect();
        let feet: Vec<_> = feet.iter().map(|at| FootCast::new(at.foot, cast).heading(heading).volume(volume)).collect();
        let strike = StrikeCast::new(cast.impact(world.impact("bullet").ok())).heading(heading).scale(scale).lift(lift);
        return frame.resolve(world, Contacts::new().wheel_casts(&wheels).foot_casts(&feet).strike_casts(&[strike]));
    }
    let collision = Collision::new([1, 2], strikes.map(|strike| strike.hit), lift).normal(normal).volume(volume);
    let collisions = [collision.scale(scale).scrape(world.impact("skid").ok()).slide(scale)];
    let contacts = Contacts::new().feet(&feet).strikes(&strikes).collisions(&collisions);
    frame.resolve(world, if given.all_wheels { contacts.all_wheels(&wheels) } else { contacts.due_wheels(&wheels) });
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn wild_numbers_give_usable_commands_and_leave_no_trace(frames in prop::collection::vec(given(), 20), overhang: bool) {
        let mut world = World::new(pack(&RULES.replace("volume = [0.6, 0.8]", "volume = [0.6, 3]")));
        let mut frame = FrameLoop::new(1);
        let car = VehicleSettings::new(2).tyre(world.impact("tyre")?).skid(world.impact("skid")?);
        let cars = [frame.fleet.add(car.interval(0.0).crossfade(true).width(0.3))?, frame.fleet.add(car)?];
        frame.crowd.add(boots(&world))?;
        frame.decals.set_settings(DecalSettings::new().intact(3).dimmed(3).max_overhang(overhang.then_some(0.02)))?;
        for given in frames {
            play(&mut frame, &mut world, given);
            assert_usable(&frame);
        }

        frame.begin(1.0);
        let wheels: Vec<_> = frame.fleet.due().iter().map(|&wheel| WheelContact::new(wheel, on(&world, "ice"))).collect();
        let feet: Vec<_> = frame.crowd.walk(&[9.0]).iter().map(|&foot| FootContact::new(foot, on(&world, "mud"))).collect();
        frame.resolve(&world, Contacts::new().due_wheels(&wheels).feet(&feet));
        prop_assert!(cars.iter().flat_map(|&car| frame.fleet.wheels(car)).map(|wheel| wheel.friction()).eq([0.1; 4]));
        prop_assert_eq!(frame.commands().sounds().len(), 2);
    }
}

#[test]
fn a_normal_and_a_heading_of_any_length_keep_their_directions() {
    let world = world();
    let mut frame = FrameLoop::new(1);
    for length in [1e-30, 1e30] {
        let strike = shot(&world, on(&world, "mud")).normal([length, 0.0, 0.0]).heading([0.0, 0.0, -length]);
        let decal = run(&mut frame, &world, Contacts::new().strikes(&[strike])).decals()[0];
        assert_eq!((decal.normal, decal.forward), ([1.0, 0.0, 0.0], [0.0, 0.0, -1.0]));
    }
}

#[test]
fn a_vehicle_with_no_wheels_and_a_walker_with_no_feet_are_never_due() {
    let world = world();
    let mut frame = FrameLoop::new(1);
    let car = frame.fleet.add(VehicleSettings::new(0)).unwrap();
    frame.crowd.add(WalkerSettings::new(0)).unwrap();
    frame.begin(10.0);
    assert!(frame.fleet.due().is_empty() && frame.crowd.walk(&[10.0]).is_empty());
    frame.resolve(&world, Contacts::new().all_wheels(&[WheelContact::new(car.wheel(0), on(&world, "ice"))]));
    assert_eq!(frame.fleet.surface(car), None);
}

#[test]
fn a_strength_that_is_negative_or_nan_picks_the_variants_of_0() {
    let soft = |name: &str| {
        format!(r#"{{ sounds = ["{name}"], variant.soft = {{ when.strength = [0, 0.5], sounds = ["soft_{name}"] }} }}"#)
    };
    let rules = format!(
        r#"
        fallback.surface = "asphalt"
        impact.boot = {{}}
        volume = [{{ surface = "water", medium = true, center = [101, 0, 1], size = [2, 1, 2] }}]
        surface = {{ asphalt.on.boot = {}, ice.on.boot = {}, water.on.boot = {} }}

        [[terrain]]
        name = "Shore"
        position = [100, 0, 0]
        size = [2, 0, 2]
        layers = [{{ surface = "asphalt" }}, {{ surface = "ice", weights = "ice.png" }}]
        "#,
        soft("tap"),
        soft("click"),
        soft("wade"),
    );
    let world = World::new(pack(&rules));
    let boot = world.impact("boot").unwrap();
    for strength in [0.0, f32::NAN, -1.0, f32::NEG_INFINITY] {
        let mut frame = FrameLoop::new(1);
        let walker = frame.crowd.add(boots(&world).crossfade(true)).unwrap();
        let hit = Hit::at([100.75, 0.0, 1.0]).impact(boot).strength(strength);
        let cast = Cast::at([100.75, 0.1, 1.0]).impact(boot).strength(strength);
        let mut heard = |contacts: Contacts| played(&world, run(&mut frame, &world, contacts));

        let struck = ["soft_tap", "soft_wade"];
        assert_eq!(heard(Contacts::new().strikes(&[Strike::new(hit)])), struck, "{strength}");
        assert_eq!(heard(Contacts::new().strike_casts(&[StrikeCast::new(cast)])), struck, "{strength}");
        let trodden = ["soft_tap", "soft_click", "soft_wade"];
        assert_eq!(heard(Contacts::new().feet(&[FootContact::new(walker.foot(0), hit)])), trodden, "{strength}");
        assert_eq!(heard(Contacts::new().foot_casts(&[FootCast::new(walker.foot(1), cast)])), trodden, "{strength}");
        // A collision goes by its own strength, and not by its hits'.
        assert_eq!(heard(Contacts::new().collisions(&[Collision::new([1, 2], [hit; 2], strength)])), [""; 0]);
        assert_eq!(heard(Contacts::new().collisions(&[Collision::new([1, 3], [hit; 2], 1.0)])), ["tap", "wade"]);
    }
}
