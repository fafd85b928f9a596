//! A game for the tests that need a busy loop.

use underfoot::frame::{
    Collision, Commands, Contacts, DecalSettings, FootCast, FootContact, FrameLoop, PooledDecal, Strike, StrikeCast,
    VehicleSettings, WheelCast, WheelContact,
};
use underfoot::{Cast, Hit, World};

use crate::level::*;

/// Water over half of the deck.
pub const FLOOD: &str = r#"
    [[volume]]
    surface = "mud"
    medium = true
    center = [0, 0, 1]
    size = [2, 1, 2]
"#;

/// A game that uses every part of the loop.
#[derive(Clone)]
pub struct Game {
    pub frame: FrameLoop,
    pub tick: usize,
    pub grounds: Vec<Hit>,
    pub wheels: Vec<WheelContact>,
    pub feet: Vec<FootContact>,
    pub wheel_casts: Vec<WheelCast>,
    pub foot_casts: Vec<FootCast>,
    pub strike: Strike,
}

impl Game {
    pub fn new(world: &World, seed: u64) -> Self {
        Self::with_crowd_of(world, seed, 60)
    }

    /// With so many vehicles, and as many walkers.
    pub fn with_crowd_of(world: &World, seed: u64, count: usize) -> Self {
        let mut frame = FrameLoop::new(seed);
        let car = VehicleSettings::new(4).tyre(world.impact("tyre").unwrap()).skid(world.impact("skid").unwrap());
        for index in 0..count {
            frame
                .fleet
                .add(
                    car.blended(index % 3 == 0)
                        .crossfade(index % 7 == 0)
                        .width([0.0, 0.3][index % 2])
                        .interval([Some(0.0), Some(0.05), None, Some(0.2)][index % 4]),
                )
                .unwrap();
            frame.crowd.add(boots(world).crossfade(index % 3 == 0).pool(index as u8 % 2)).unwrap();
        }
        frame.crowd.set_cap(12);
        frame.voices.set_budget(40);
        frame.voices.set_listener([0.0; 3]).unwrap();
        frame.decals.set_settings(DecalSettings::new().max_overhang(0.02)).unwrap();
        let grounds = ["asphalt", "mud", "Deck", "ice", "Shore", "steel"].map(|name| on(world, name)).into();
        Self {
            frame,
            tick: 0,
            grounds,
            wheels: Vec::new(),
            feet: Vec::new(),
            wheel_casts: Vec::new(),
            foot_casts: Vec::new(),
            strike: shot(world, on(world, "Deck")),
        }
    }

    pub fn run(&mut self, world: &World) {
        let Self { frame, tick, grounds, wheels, feet, wheel_casts, foot_casts, strike } = self;
        *tick += 1;
        let ground = |index: usize| grounds[(index + *tick / 40) % 6].moved_to([(*tick % 20) as f32 / 10.0, 0.0, 1.0]);
        let vehicle = frame.fleet.vehicles().nth(*tick % frame.fleet.len()).unwrap();
        let settings = frame.fleet.settings(vehicle).unwrap();
        frame.fleet.remove(vehicle).and_then(|()| frame.fleet.add(settings)).unwrap();
        let walker = frame.crowd.walkers().nth(*tick % frame.crowd.len()).unwrap();
        let settings = frame.crowd.settings(walker).unwrap();
        frame.crowd.remove(walker).and_then(|()| frame.crowd.add(settings)).unwrap();

        let seconds = if *tick % 100 == 0 { 1.0 } else { STEP };
        frame.begin(seconds);
        // Every fifth vehicle and walker casts: on the deck, on the terrain, or at nothing.
        let casts = |index: usize| index.is_multiple_of(5);
        let cast = |index: usize| {
            let x = [0.0, 100.0, 50.0][(index + *tick / 40) % 3];
            Cast::at([x + (*tick % 20) as f32 / 10.0, 0.3, 1.0])
        };
        let axle = [0.0, 0.0, 1.0];
        wheels.clear();
        wheel_casts.clear();
        for &wheel in frame.fleet.due() {
            let index = wheel.vehicle.index();
            if casts(index) {
                wheel_casts.push(WheelCast::new(wheel, cast(index)).axle(axle).roll(*tick as f32).skid(1.0));
            } else {
                wheels.push(WheelContact::new(wheel, ground(index)).axle(axle).roll(*tick as f32).skid(1.0));
            }
        }
        feet.clear();
        foot_casts.clear();
        for &foot in frame.crowd.walk(&[5.0 * seconds; 60]) {
            let index = foot.walker.index();
            if casts(index) {
                foot_casts.push(FootCast::new(foot, cast(index)));
            } else {
                feet.push(FootContact::new(foot, ground(index)));
            }
        }
        let strikes = [*strike];
        let strike_casts = [StrikeCast::new(cast(0).impact(strike.hit.impact_id()))];
        let collisions = [0, 1, 2].map(|index| {
            let bodies = [index as u64, 3 + *tick as u64 / 30];
            let hits = [ground(index), strike.hit].map(|hit| hit.impact(strike.hit.impact_id()));
            Collision::new(bodies, hits, 1.0).scrape(world.impact("tyre").ok()).slide((*tick % 9) as f32)
        });
        let contacts = Contacts::new().feet(feet).strikes(&strikes).collisions(&collisions);
        let contacts = contacts.wheel_casts(wheel_casts).foot_casts(foot_casts).strike_casts(&strike_casts);
        frame.resolve(world, if *tick % 7 == 0 { contacts.all_wheels(wheels) } else { contacts.due_wheels(wheels) });
    }

    pub fn roll_back(&mut self, snapshot: &Self) {
        self.frame.roll_back(&snapshot.frame);
        self.tick = snapshot.tick;
    }

    pub fn record(&mut self, world: &World, frames: usize) -> Vec<(Commands, Vec<PooledDecal>)> {
        let one = |_| {
            self.run(world);
            (self.frame.commands().clone(), self.frame.decals.all().to_vec())
        };
        (0..frames).map(one).collect()
    }
}
