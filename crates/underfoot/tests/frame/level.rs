//! The level that the tests share, and short ways to say what happens in it.

use proptest::test_runner::{Config, RngSeed};
use underfoot::frame::{Commands, Contacts, FootContact, FrameLoop, Strike, WalkerSettings};
use underfoot::{AssetId, Hit, Pack, World};
use underfoot_bake::{Builder, Image, Mesh, Node, Scene, Vertices};

pub const STEP: f32 = 1.0 / 60.0;

/// Each surface but `asphalt` has a plain collider of its name. `Deck` is a mesh of mud from (0, 0, 0) to (2, 0, 2), and
/// `Shore` a terrain at x = 100 whose two texels are asphalt and ice.
pub const RULES: &str = r#"
    fallback.surface = "bare"
    impact = { boot = {}, jump = {}, tyre = {}, slick = { parent = "tyre" }, skid = {}, bullet = {} }
    collider = [
        { name = "asphalt", surface = "asphalt" }, { name = "ice", surface = "ice" }, { name = "mud", surface = "mud" },
        { name = "bare", surface = "bare" }, { name = "felt", surface = "felt" }, { name = "void", surface = "void" },
        { name = "rug", surface = "rug" }, { name = "steel", surface = "steel" },
        { name = "clean mud", surface = "mud", decals = false }, { name = "clean steel", surface = "steel", decals = false },
    ]
    object = [{ name = "Deck", surface = "mud" }]
    condition.frost = { asphalt = "ice" }
    effect.plain = { sounds = ["plain.ogg"], volume = 0.5, dust = { asset = "puff", count = 3 }, track = "sole", decal = "smudge" }

    [[terrain]]
    name = "Shore"
    position = [100, 0, 0]
    size = [2, 0, 2]
    layers = [{ surface = "asphalt" }, { surface = "ice", weights = "ice.png" }]

    [surface]
    bare = {}
    felt = { on.boot = { sounds = false, dust = false, track = false } }
    void = { silent = true }
    rug = { on.boot = false }
    ice = { friction = 0.1, rolling_resistance = 0.5, properties.curve = [4, 2], on.tyre = { sounds = ["hiss.ogg"] } }

    [surface.asphalt]
    friction = 0.8
    grip.slick = 1.5
    properties.curve = [10, 1.9]
    on.tyre = { sounds = ["hum_1.ogg", "hum_2.ogg"], pitch = [0.9, 1.1] }
    on.skid = { sounds = ["squeal.ogg"], dust = { asset = "smoke", count = 5 }, decal = "rubber" }
    on.boot = { sounds = ["tap.ogg"] }

    [surface.mud]
    on.jump = { sounds = ["splat.ogg"] }
    on.skid = { track = "rut", decal = "smear" }
    on.bullet = { track = "never", decal = "crater" }

    [surface.mud.on.boot]
    sounds = ["mud_1.ogg", "mud_2.ogg", "mud_3.ogg"]
    volume = [0.6, 0.8]
    pitch = [0.9, 1.2]
    dust = { asset = "splash", count = 12 }
    spawn = [{ asset = "clod", probability = 0.25 }, { asset = "bubble", probability = 1 }, { asset = "gold", probability = 0 }]
    track = "print"
    decal = "scuff"
    state = "Trodden"
    properties.noise = 0.8

    [surface.steel]
    footprints = false
    on.boot = { sounds = ["clank.ogg"], min_sound_frames = 3, track = "print", decal = "scuff" }
    on.bullet = { sounds = ["ping.ogg"], min_sound_frames = 3, decal = "dent" }
"#;

pub fn pack(rules: &str) -> Pack {
    let mut scene = Scene::new();
    let corners = Vertices::new([[0.0, 0.0, 0.0], [0.0, 0.0, 2.0], [2.0, 0.0, 2.0], [2.0, 0.0, 0.0]]);
    let deck = scene.add_mesh(Mesh::from_triangles(corners, [([0, 1, 2], None), ([0, 2, 3], None)]));
    scene.add_node(Node::new("Deck").mesh(deck));
    let builder =
        Builder::from_toml(rules).scene("deck", scene).image("ice.png", Image::from_u8(2, 1, 1, vec![0, 255]));
    baked(builder)
}

pub fn baked(builder: Builder) -> Pack {
    Pack::from_bytes(&builder.bake().unwrap_or_else(|error| panic!("{error}")).to_bytes()).unwrap()
}

pub fn world() -> World {
    World::new(pack(RULES))
}

pub fn on(world: &World, collider: &str) -> Hit {
    Hit::at([1.0, 0.0, 1.0]).on(world.collider(collider).unwrap())
}

/// Two boots, with no wait between steps.
pub fn boots(world: &World) -> WalkerSettings {
    WalkerSettings::new(2).impact(world.impact("boot").unwrap()).wait(0.0)
}

pub fn shot(world: &World, hit: Hit) -> Strike {
    Strike::new(hit.impact(world.impact("bullet").unwrap()))
}

/// One frame.
pub fn run<'a>(frame: &'a mut FrameLoop, world: &World, contacts: Contacts) -> &'a Commands {
    frame.begin(STEP);
    frame.resolve(world, contacts);
    frame.commands()
}

/// One frame with one step.
pub fn step<'a>(frame: &'a mut FrameLoop, world: &World, contact: FootContact) -> &'a Commands {
    run(frame, world, Contacts::new().feet(&[contact]))
}

/// The assets of a frame's sounds, dust and decals, in that order.
pub fn played<'a>(world: &'a World, commands: &Commands) -> Vec<&'a str> {
    let sounds = commands.sounds().iter().map(|c| c.asset);
    let dust = commands.dust().iter().map(|c| c.asset);
    let all = sounds.chain(dust).chain(commands.decals().iter().map(|c| c.asset));
    all.map(|asset: AssetId| world.asset_name(asset)).collect()
}

#[track_caller]
pub fn assert_near(found: [f32; 3], expected: [f32; 3]) {
    assert!(glam::Vec3::from(found).abs_diff_eq(expected.into(), 1e-4), "{found:?} is not {expected:?}");
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() }
}
