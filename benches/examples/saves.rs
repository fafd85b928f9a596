//! For `just limits`: edits every collider of a pack, and takes the edits to other worlds by a save and by a delta.
//!
//! The pack has meshes, a terrain called `Field` under them, and a surface called `dirt`. It fails if an edit is lost.

use std::error::Error;

use underfoot::{Collider, Hit, Pack, Save, Transform, Volume, World};

/// Changes each mesh's surface, and spawns a copy over it. Every eighth gets a volume and paint beside it too.
fn edit(world: &mut World, meshes: &[(Collider, [f32; 3])]) -> Result<(), underfoot::Error> {
    let dirt = world.surface("dirt")?;
    let field = world.collider("Field")?;
    for (index, &(mesh, [x, y, z])) in meshes.iter().enumerate() {
        world.set_surface(mesh, dirt)?;
        world.spawn(mesh, Transform::at([x, y + 5.0, z]))?;
        if index % 8 == 0 {
            world.add_volume(&Volume::sphere(dirt, [x + 1.5, y, z], 0.25))?;
            world.paint(field, [x, y, z + 1.5], 0.25, dirt)?;
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let pack = Pack::open(std::env::args_os().nth(1).ok_or("give the path of a pack")?)?;
    let mut server = World::new(pack.clone());
    let corner = |collider| {
        let info = server.collider_info(collider).filter(|info| info.triangle_count() > 0)?;
        Some((collider, info.bounds()?[0]))
    };
    let meshes: Vec<_> = server.colliders().filter_map(corner).collect();
    let (saved, sent) = meshes.split_at(meshes.len() / 2);

    edit(&mut server, saved)?;
    let mut client = World::new(pack);
    client.restore(&Save::from_bytes(server.save().as_bytes())?)?;
    let earlier = server.clone();
    edit(&mut server, sent)?;
    client.apply_delta(&server.delta_since(&earlier))?;

    for &(_, [x, y, z]) in meshes.iter().step_by(meshes.len() / 100 + 1) {
        for position in [[x + 0.5, y, z + 0.5], [x + 0.5, y + 5.0, z + 0.5], [x + 1.5, y, z], [x, y, z + 1.5]] {
            let [expected, found] = [&server, &client].map(|world| world.answer(Hit::at(position)));
            if (found.surface, found.source) != (expected.surface, expected.source) {
                return Err(format!("at {position:?} the server has {expected:?}, and the client {found:?}").into());
            }
        }
    }
    Ok(())
}
