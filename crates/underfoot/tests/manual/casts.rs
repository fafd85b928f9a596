//! The examples of `docs/casts.md`.

use underfoot::{Pack, World};
use underfoot_bake::{Builder, Material, Mesh, Node, Scene, Vertices};

mod foot {
    use underfoot::{Cast, World};

    fn foot(world: &World) -> Result<(), underfoot::Error> {
        let (answer, contact) = world.answer_cast(Cast::at([-1.0, 0.25, 2.0]));
        let contact = contact.expect("the road is within reach");

        assert_eq!(world.surface_info(answer.surface).name(), "asphalt");
        assert_eq!((contact.point, contact.normal), ([-1.0, 0.0, 2.0], [0.0, 1.0, 0.0]));
        Ok(())
    }

    #[test]
    fn runs_as_shown() {
        foot(&super::street()).unwrap();
    }
}

mod tyre {
    use underfoot::{Cast, Samples, World};

    fn rumble(world: &World) -> Result<(), underfoot::Error> {
        let rumble = world.key::<f64>("rumble")?;
        let tyre = Cast::at([0.0, 0.3, 2.0]).across([0.3, 0.0, 0.0]).samples(Samples::new(6)?);
        let (_, _, blend) = world.answer_cast_blended(tyre);

        let mut shake = 0.0;
        for (surface, weight) in blend.iter() {
            let of_surface = world.surface_info(surface).properties().get(rumble);
            shake += of_surface.unwrap_or(&0.0) * f64::from(weight);
        }
        assert_eq!(shake, 0.4);
        assert_eq!(blend.friction(), 0.75);
        Ok(())
    }

    #[test]
    fn runs_as_shown() {
        rumble(&super::street()).unwrap();
    }
}

mod bullet {
    use underfoot::{Cast, World};

    fn shoot(world: &World) -> Result<(), underfoot::Error> {
        let stopping = world.key::<f64>("stopping")?;
        let shot = Cast::at([-1.0, 1.0, 0.0]).along([0.0, 0.0, 100.0]);
        let mut crossings = world.crossings(shot).peekable();

        let mut energy = 5.0;
        let mut entered = Vec::new();
        while let Some((answer, entry)) = crossings.find(|(_, contact)| contact.front) {
            let surface = world.surface_info(answer.surface);
            entered.push(surface.name());
            let Some((_, exit)) = crossings.next_if(|(_, contact)| !contact.front) else { break };
            let thickness = f64::from(exit.distance - entry.distance);
            energy -= thickness * surface.properties().get(stopping).unwrap_or(&0.0);
            if energy <= 0.0 {
                break;
            }
        }
        assert_eq!(entered, ["wood", "brick"]);
        assert!(energy < 0.0);
        Ok(())
    }

    #[test]
    fn runs_as_shown() {
        shoot(&super::street()).unwrap();
    }
}

mod route {
    use underfoot::{Answers, Cast, Casts, Want, World};

    fn loudness(world: &World, from: [f32; 3], to: [f32; 3], steps: u16) -> Result<f64, underfoot::Error> {
        let loudness = world.key::<f64>("loudness")?;
        let step = |index: u16| {
            let share = (f32::from(index) + 0.5) / f32::from(steps);
            Cast::at([0, 1, 2].map(|axis| from[axis] + (to[axis] - from[axis]) * share))
        };
        let mut answers = Answers::with(Want::SURFACES);
        world.cast(&(0..steps).map(step).collect::<Casts>(), &mut answers);

        let on_the_ground = (0..answers.len()).filter(|&step| answers.contact(step).is_some());
        let surfaces = on_the_ground.map(|step| world.surface_info(answers.surfaces()[step]));
        Ok(surfaces.filter_map(|surface| surface.properties().get(loudness)).sum())
    }

    fn compare(world: &World) -> Result<(), underfoot::Error> {
        assert_eq!(loudness(world, [-2.0, 0.5, 0.0], [-2.0, 0.5, 8.0], 10)?, 10.0);
        assert_eq!(loudness(world, [-2.0, 0.5, 0.0], [2.0, 0.5, 8.0], 10)?, 20.0);
        Ok(())
    }

    #[test]
    fn runs_as_shown() {
        compare(&super::street()).unwrap();
    }
}

fn street() -> World {
    let level =
        |[left, right]: [f32; 2]| [[left, 0.0, -1.0], [left, 0.0, 20.0], [right, 0.0, -1.0], [right, 0.0, 20.0]];
    // It faces towards less z if its first x is the lesser.
    let upright = |[first, last]: [f32; 2], z: f32| [[first, 0.0, z], [first, 2.0, z], [last, 0.0, z], [last, 2.0, z]];
    let sheets = [
        ("Road", "road", level([-4.0, 0.0])),
        ("Kerb", "kerb", level([0.0, 4.0])),
        ("PlankNear", "plank", upright([-4.0, 4.0], 10.0)),
        ("PlankFar", "plank", upright([4.0, -4.0], 10.02)),
        ("WallNear", "wall", upright([-4.0, 4.0], 15.0)),
        ("WallFar", "wall", upright([4.0, -4.0], 15.3)),
    ];
    let mut scene = Scene::new();
    for (name, material, corners) in sheets {
        let material = scene.add_material(Material::new(material));
        let vertices = Vertices::new(corners.to_vec());
        let mesh = scene.add_mesh(Mesh::from_triangles(vertices, [([0, 1, 2], material), ([2, 1, 3], material)]));
        scene.add_node(Node::new(name).mesh(mesh));
    }
    let baked = Builder::from_toml(&super::blocks("casts.md", "toml")[0]).scene("street", scene).bake().unwrap();
    World::new(Pack::from_bytes(&baked.to_bytes()).unwrap())
}
