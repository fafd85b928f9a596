//! Levels at the limits, and the shortcuts that keep large worlds quick.

use underfoot::internal::table_sizes;
use underfoot::{ErrorKind, Hit, Pack, World};
use underfoot_bake::{Builder, Image, Material, Mesh, Node, Scene, Vertices};

use crate::agreement::agreed;
use crate::level::{Random, for_seeds};
use crate::yard::{self, RULES, baked, says};

fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|at| line(at) + "\n").collect()
}

#[test]
fn the_last_of_the_most_surfaces_and_impacts_inherit_from_the_first() {
    let first =
        "fallback.surface = 's0'\neffect.thud = {}\nimpact.i0 = {}\nsurface.s0 = { grip.i0 = 0.5, on.i0 = 'thud' }\n";
    let surfaces = numbered(8191, |at| format!("surface.s{}.parent = 's{at}'", at + 1));
    let impacts = numbered(2047, |at| format!("impact.i{}.parent = 'i{at}'", at + 1));
    let mut world = World::new(baked(Builder::from_toml([first, &surfaces, &impacts].concat())));
    let (surface, impact) = (world.surface("s8191").unwrap(), world.impact("i2047").unwrap());
    world.set_friction(world.fallback_surface(), 3.0).unwrap();
    let collider = world.add_collider("Box", surface).unwrap();
    let answer = agreed(&world, &[Hit::at([0.0; 3]).on(collider).impact(impact); 9])[0].0;
    assert_eq!((answer.surface, answer.friction, answer.effect), (surface, 1.5, world.effect("thud").ok()));
    assert_eq!(world.load(yard::pack()).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn every_texel_of_the_widest_image_can_have_any_of_the_most_layers() {
    const WIDTH: usize = 32_769;
    let layers =
        numbered(254, |at| format!("{{ surface = 's{at}', weights = 'ids', color = '#{at:02x}{at:02x}{at:02x}' }},"));
    let terrain = format!("[[terrain]]\nname = 'Strip'\nsize = [{WIDTH}, 0, 1]\nlayers = [{layers}]");
    let text = format!("fallback.surface = 's0'\n{}{terrain}", numbered(254, |at| format!("surface.s{at} = {{}}")));
    let ids = Image::from_u8(WIDTH, 1, 1, (0..WIDTH).map(|x| (x % 254) as u8).collect());
    let world = World::new(baked(Builder::from_toml(text).image("ids", ids)));
    let hits: Vec<Hit> = (0..WIDTH).map(|x| Hit::at([x as f32 + 0.5, 0.0, 0.5])).collect();
    for (x, (answer, _)) in agreed(&world, &hits).into_iter().enumerate() {
        assert_eq!(world.surface_info(answer.surface).name(), format!("s{}", x % 254));
    }
}

/// Flat squares of one unit, `side` by `side`: planks for the first half along z, and then slate.
fn floor(scene: &mut Scene, side: u32) -> usize {
    let planks = scene.add_material(Material::new("planks"));
    let slate = scene.add_material(Material::new("slate").tag("stone"));
    let corners = (0..=side).flat_map(|z| (0..=side).map(move |x| [x as f32, 0.0, z as f32]));
    let triangles = (0..side * side).flat_map(|square| {
        let (at, material) = (square + square / side, if square * 2 < side * side { planks } else { slate });
        [[at, at + side + 1, at + 1], [at + 1, at + side + 1, at + side + 2]].map(|corners| (corners, material))
    });
    scene.add_mesh(Mesh::from_triangles(Vertices::new(corners.collect::<Vec<_>>()), triangles))
}

#[test]
fn a_place_a_tag_and_a_path_pass_down_a_hierarchy_ten_thousand_deep() {
    let mut scene = Scene::new();
    let mesh = floor(&mut scene, 1);
    let top = scene.add_node(Node::new("Top").tag("ice"));
    (1..=10_000).fold(top, |parent, depth| {
        let node = Node::new("Link").parent(parent).position([1.0, 0.0, 0.0]);
        scene.add_node(if depth % 2500 == 0 { node.mesh(mesh) } else { node })
    });
    let world = World::new(baked(Builder::from_toml(RULES).scene("chain", scene)));
    for depth in [2500, 10_000] {
        let position = [depth as f32 + 0.5, 0.0, 0.5];
        let collider = world.collider(&format!("Top{}", "/Link".repeat(depth))).unwrap();
        assert_eq!(world.answer(Hit::at(position)).collider, Some(collider));
        assert_eq!(says(&world, position, collider), "ice by tag");
    }
}

#[test]
fn a_very_far_hit_on_a_large_mesh_gets_its_near_side_and_one_answer_from_every_path() {
    let mut scene = Scene::new();
    let mesh = floor(&mut scene, 200);
    let shear = [[1.0, 0.0, 0.0, 0.0], [0.3, 1.0, 0.0, 0.0], [0.5, 0.2, 1.0, 0.0], [0.0, 5.0, 0.0, 1.0]];
    scene.add_node(Node::new("Floor").mesh(mesh));
    scene.add_node(Node::new("Sheared").mesh(mesh).transform(shear));
    let text = format!("{RULES}\ncollider = [{{ name = 'Proxy', surfaces_from = '*' }}]");
    let world = World::new(baked(Builder::from_toml(text).scene("floors", scene)));
    let colliders = ["Floor", "Sheared", "Proxy"].map(|name| world.collider(name).unwrap());
    for collider in colliders {
        let sides = [-1e6, 1e6].map(|z| says(&world, [100.0, 0.0, z], collider));
        assert_eq!(sides, ["wood by material", "stone by material"]);
    }
    for_seeds(2, |_, r| {
        let hits = r.several(200, 200, |r| {
            let position = r.vector(-1.0, 1.0) * 10f64.powf(r.between(4.0, 20.0));
            Hit::at(position.as_vec3()).on(r.pick(&colliders))
        });
        agreed(&world, &hits);
    });
}

#[test]
fn masks_that_are_painted_alike_share_their_texels_and_keep_their_surfaces() {
    let level = |second: &str| {
        let mut scene = Scene::new();
        for (name, z) in [("a", 0.0), ("b", 10.0)] {
            let material = scene.add_material(Material::new(name));
            let corners =
                Vertices::new([[0.0; 3], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]]).uvs([[0.0; 2], [0.0, 1.0], [1.0, 0.0]]);
            let mesh = scene.add_mesh(Mesh::from_triangles(corners, [([0, 1, 2], material)]));
            scene.add_node(Node::new(name).mesh(mesh).position([0.0, 0.0, z]));
        }
        let masks = format!(
            "mask = [{{ material = 'a', layers = [{{ surface = 'grass' }}, {{ surface = 'mud', weights = 'half' }}] }},
                {{ material = 'b', layers = [{{ surface = 'ice' }}, {{ surface = 'chalk', weights = 'half'{second} }}] }}]"
        );
        let half = Image::from_u8(2, 1, 1, vec![0, 255]);
        let pack = baked(Builder::from_toml(format!("{RULES}{masks}")).scene("both", scene).image("half", half));
        let texels = table_sizes(&pack).into_iter().find(|table| table.0 == "winners").unwrap().1;
        let world = World::new(pack);
        (texels, [[0.1, 0.1], [0.8, 0.1], [0.1, 10.1], [0.8, 10.1]].map(|[x, z]| says(&world, [x, 0.0, z], None)))
    };
    let by_mask = |names: [&str; 4]| names.map(|name| format!("{name} by mask"));
    assert_eq!(level(""), (2, by_mask(["grass", "mud", "ice", "chalk"])));
    assert_eq!(level(", invert = true"), (4, by_mask(["grass", "mud", "chalk", "ice"])));
}

/// Rules that have some of a few names, each defined in one of a few ways.
fn some_rules(r: &mut Random) -> Pack {
    let mut text = format!("fallback.surface = 's{}'\nimpact.step = {{}}\n", r.below(2));
    text += &numbered(2, |at| format!("effect.e{at} = {{}}"));
    for at in (0..2).chain(2 + r.below(3)..4) {
        let parent = if at > 0 && r.one_in(2) { "parent = 's0'" } else { "friction = 2" };
        text += &format!("surface.s{at} = {{ {parent}, on.step = 'e{}' }}\n", r.below(2));
    }
    for at in r.pick(&[&[][..], &[0], &[1], &[0, 1], &[1, 0]]) {
        text += &format!("condition.c{at} = {{ s0 = 's{at}', s1 = 's{}' }}\n", r.below(2));
    }
    text += "collider = [{ name = 'A', surface = 's0' }, { name = 'B', surface = 's1' }, { name = 'C' }]";
    baked(Builder::from_toml(text))
}

#[test]
fn loads_and_unloads_leave_the_rules_of_a_world_that_only_ever_had_the_packs_that_remain() {
    for_seeds(40, |_, r| {
        let packs = r.several(2, 4, some_rules);
        let mut world = World::new(packs[0].clone());
        for _ in 0..20 {
            let loaded: Vec<_> = world.packs().map(|(id, _)| id).collect();
            let pack = packs[r.below(packs.len())].clone();
            match r.below(5) {
                0 | 1 if loaded.len() > 1 => world.unload(r.pick(&loaded)).unwrap(),
                2 => drop(world.reload(r.pick(&loaded), pack).unwrap()),
                _ => drop(world.load(pack).unwrap()),
            }
            world.conditions().for_each(|condition| world.set_condition(condition, true).unwrap());

            let mut remaining = world.packs().map(|(_, pack)| pack.clone());
            let mut fresh = World::new(remaining.next().unwrap());
            remaining.for_each(|pack| drop(fresh.load(pack).unwrap()));
            fresh.conditions().for_each(|condition| fresh.set_condition(condition, true).unwrap());
            let facts = |of: &World| {
                let named = fresh.surfaces().map(|surface| of.surface(fresh.surface_info(surface).name()).unwrap());
                let answered = of.colliders().map(|collider| of.answer(Hit::at([0.0; 3]).on(collider)).surface);
                let fact = |surface| {
                    let effect = of.effect_info(of.effect_of(surface, of.impact("step").unwrap()).unwrap());
                    format!("{} {} {}", of.surface_info(surface).name(), of.friction(surface, None), effect.name())
                };
                named.chain(answered).map(fact).collect::<Vec<_>>()
            };
            assert_eq!(facts(&world), facts(&fresh));
        }
    });
}
