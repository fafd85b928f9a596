//! A whole game: a server, its clients, a rollback and a patch.

use glam::DVec3;
use underfoot::frame::{Contacts, FootCast, FrameLoop, VehicleSettings, WalkerSettings, WheelCast};
use underfoot::{Cast, Pack, World};

use super::{Editor, assert_same_bits, assert_same_by_name, hits_for, through_bytes};
use crate::level::Random;
use crate::yard::{self, RULES, SLABS};

const CENTER: DVec3 = DVec3::new(34.0, 2.0, 11.0);
const FRAMES: usize = 10_000;
const JOINS_AT: usize = 3_000;
const PATCHED_AT: usize = 7_000;
const ROLLBACK_EVERY: usize = 450;
const ROLLBACK_DEPTH: usize = 8;

/// A server or a client.
#[derive(Clone)]
struct Peer {
    world: World,
    frame: FrameLoop,
}

impl Peer {
    fn open(pack: &Pack) -> Self {
        let world = World::new(pack.clone());
        let mut frame = FrameLoop::new(5);
        for _ in 0..3 {
            frame.fleet.add(VehicleSettings::new(2).tyre(world.impact("tyre").unwrap())).unwrap();
            frame.crowd.add(WalkerSettings::new(2).impact(world.impact("foot").unwrap())).unwrap();
        }
        Self { world, frame }
    }

    /// One who has come with nothing, and is sent a save.
    fn join(pack: &Pack, server: &Self) -> Self {
        let mut peer = Self { world: World::new(pack.clone()), frame: FrameLoop::new(0) };
        let save = through_bytes(&server.frame.save(&server.world));
        assert_eq!(peer.frame.restore(&mut peer.world, &save).unwrap().notices(), []);
        peer.world.set_origin(server.world.origin()).unwrap();
        peer
    }

    /// Runs a frame, and gives its steps and the ground under each wheel.
    fn run(&mut self, tick: usize) -> String {
        let Self { world, frame } = self;
        let cast = |index: usize| {
            let position = CENTER + DVec3::new((tick % 140) as f64 * 0.1 - 7.0, 6.0, index as f64 - 1.0);
            Cast::at((position - DVec3::from(world.origin())).as_vec3()).along([0.0, -12.0, 0.0])
        };
        frame.begin(1.0 / 60.0);
        let due = frame.fleet.due().iter();
        let wheels: Vec<_> = due.map(|&wheel| WheelCast::new(wheel, cast(wheel.vehicle.index())).roll(1.0)).collect();
        let due = frame.crowd.walk(&[0.1; 3]).iter();
        let feet: Vec<_> = due.map(|&foot| FootCast::new(foot, cast(foot.walker.index()))).collect();
        frame.resolve(world, Contacts::new().wheel_casts(&wheels).foot_casts(&feet));

        let steps = frame.commands().events().iter().map(|step| (step.who, step.position, step.surface, step.effect));
        let wheels = frame.fleet.vehicles().flat_map(|vehicle| frame.fleet.wheels(vehicle));
        let grounds = wheels.map(|wheel| (wheel.surface(), wheel.collider(), wheel.friction()));
        format!("{:?} {:?}", steps.collect::<Vec<_>>(), grounds.collect::<Vec<_>>())
    }

    fn roll_back(&mut self, snapshot: &Self) {
        self.world = snapshot.world.clone();
        self.frame.roll_back(&snapshot.frame);
    }
}

/// The yard with a new slab and a new surface, so that every index and id is another.
fn patched_yard() -> Pack {
    let slabs: Vec<_> = [("Porch", 0.0, 9.0)].into_iter().chain(SLABS.into_iter().rev()).collect();
    yard::variant(&format!("surface.brick = {{}}\n{RULES}"), &slabs, "m1")
}

/// Restores the server's save onto the new bake, and holds the result to a reload of that bake.
fn patch(server: &Peer, pack: &Pack, r: &mut Random) -> Peer {
    let patched = Peer::join(pack, server);
    let mut reloaded = server.world.clone();
    assert_eq!(reloaded.reload(server.world.packs().next().unwrap().0, pack.clone()), Ok(vec![]));
    assert_same_by_name(&reloaded, &patched.world, &hits_for(&reloaded, r, CENTER, 2000));
    patched
}

#[test]
fn a_server_and_its_clients_agree_through_a_late_join_rollbacks_and_a_patch() {
    let r = &mut Random::new(20);
    let mut pack = yard::variant(RULES, &SLABS, "m1");
    let mut server = Peer::open(&pack);
    let mut clients = vec![Peer::open(&pack)];
    let mut editor = Editor { center: CENTER, ..Editor::default() };
    let mut baked: Vec<_> = server.world.colliders().collect();
    let mut sent = server.world.clone();
    let mut snapshots = None;
    let mut rolled_back_at = 0;
    let mut rollbacks = 0;
    let mut tick = 0;
    while tick < FRAMES {
        if tick == JOINS_AT {
            clients.push(Peer::join(&pack, &server));
        }
        if tick == PATCHED_AT {
            pack = patched_yard();
            server = patch(&server, &pack, r);
            clients.iter_mut().for_each(|client| *client = Peer::join(&pack, &server));
            baked = World::new(pack.clone()).colliders().collect();
            sent = server.world.clone();
        }
        if tick % ROLLBACK_EVERY == 1 {
            snapshots = Some((server.clone(), clients.clone()));
        }
        if tick % ROLLBACK_EVERY == 1 + ROLLBACK_DEPTH && rolled_back_at != tick {
            // The clients' worlds are not rolled back: the next delta undoes what the server has undone.
            let (old_server, old_clients) = snapshots.as_ref().unwrap();
            server.roll_back(old_server);
            clients.iter_mut().zip(old_clients).for_each(|(client, old)| client.frame.roll_back(&old.frame));
            rolled_back_at = tick;
            rollbacks += 1;
            tick -= ROLLBACK_DEPTH;
        }

        for _ in 0..r.below(3) {
            let before = server.world.clone();
            editor.edit(&mut server.world, r);
            // Nothing brings a baked collider back, so few may go.
            let is_gone = |world: &World| baked.iter().filter(|&&it| world.collider_info(it).is_none()).count();
            if is_gone(&server.world) > tick / 3000 {
                server.world = before;
            }
        }
        let delta = server.world.delta_since(&sent);
        sent = server.world.clone();
        let seen = server.run(tick);
        let hits = hits_for(&server.world, r, CENTER, 4);
        for client in &mut clients {
            client.world.apply_delta(&delta).unwrap();
            client.world.set_origin(server.world.origin()).unwrap();
            assert_eq!(client.run(tick), seen, "frame {tick}");
            assert_same_bits(&server.world, &client.world, &hits);
        }
        tick += 1;
    }
    assert_eq!((clients.len(), rollbacks), (2, FRAMES.div_ceil(ROLLBACK_EVERY)));
    assert!(server.frame.crowd.counts().steps() > 1000);
}
