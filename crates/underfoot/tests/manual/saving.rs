//! The examples of `saving.md`.

use underfoot::frame::{Contacts, FrameLoop, Strike};
use underfoot::{Error, ErrorKind, Hit, Pack, Save, World};

fn field() -> Pack {
    let configuration = r#"
        fallback = { surface = "grass", impact = "shot" }
        impact.shot = {}
        surface = { grass.on.shot.sounds = ["thud.ogg"], mud = {} }
        condition.rain = { grass = "mud" }
        terrain = [{ name = "Field", size = [20, 0, 20], layers = [{ surface = "grass" }] }]
    "#;
    Pack::from_bytes(&underfoot_bake::Builder::from_toml(configuration).bake().unwrap().to_bytes()).unwrap()
}

#[test]
fn saving() -> Result<(), Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("slot.ufs");
    let pack = field();
    let mut world = World::new(pack.clone());
    let (terrain, mud) = (world.collider("Field")?, world.surface("mud")?);
    let frame = FrameLoop::new(1);

    world.paint(terrain, [12.0, 0.0, 3.5], 2.0, mud)?;
    frame.save(&world).write(&path)?; // or world.save(), with no frame loop

    let mut world = World::new(pack); // on another day
    let mut frame = FrameLoop::new(0);
    let restored = frame.restore(&mut world, &Save::open(&path)?)?;
    for notice in restored.notices() {
        eprintln!("{notice}"); // what no longer exists
    }

    assert_eq!(world.answer(Hit::at([12.0, 0.0, 3.5])).surface, mud);
    Ok(())
}

#[test]
fn sending_changes() -> Result<(), Error> {
    let [mut server, mut client] = [(); 2].map(|()| World::new(field()));
    let rain = server.condition("rain")?;

    client.restore(&server.save())?; // on joining
    let mut sent = server.clone();

    server.set_condition(rain, true)?; // each tick
    let delta = server.delta_since(&sent);
    sent = server.clone();

    match client.apply_delta(&delta) {
        Ok(_) => {}
        Err(error) if error.kind() == ErrorKind::Stale => {} // an old one came late
        Err(_) => _ = client.restore(&server.save())?,       // ask for a save
    }

    assert!(client.is_on(rain) && sent.is_on(rain));
    Ok(())
}

#[test]
fn rollback() {
    let mut world = World::new(field());
    let [mut frame, mut snapshot] = [1, 0].map(FrameLoop::new);
    let mut heard = 0;
    let mut run_frames = |frame: &mut FrameLoop, world: &World| {
        frame.begin(1.0 / 60.0);
        frame.resolve(world, Contacts::new().strikes(&[Strike::new(Hit::at([1.0, 0.0, 1.0]))]));
        heard += frame.commands().sounds().len();
    };

    snapshot.clone_from(&frame); // no allocation
    let world_then = world.clone();
    run_frames(&mut frame, &world);

    world = world_then; // a late input has come
    frame.roll_back(&snapshot); // no allocation
    run_frames(&mut frame, &world);

    assert_eq!(heard, 1);
}
