//! For `just limits`: the seconds that opening a pack and each edit to its rules take, as JSON.
//!
//! The pack has a condition, an effect and an impact. Each edit is made while a snapshot is held, as under `Shared`.

use std::error::Error;
use std::time::Instant;

use serde_json::json;
use underfoot::{Pack, World};

/// The least time of several tries, each on a fresh clone of the world.
fn time<T>(world: &World, edit: impl Fn(&mut World) -> Result<T, underfoot::Error>) -> Result<f64, underfoot::Error> {
    (0..7).try_fold(f64::INFINITY, |least, _| {
        let (mut world, start) = (world.clone(), Instant::now());
        edit(&mut world).map(|_| least.min(start.elapsed().as_secs_f64()))
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("give the path of a pack")?;
    let pack = Pack::open(&path)?;
    let world = World::new(pack.clone());
    let last = || Some((world.surfaces().last()?, world.impacts().last()?, world.effects().last()?));
    let (surface, impact, effect) = last().ok_or("the pack has no impact or no effect")?;
    let condition = world.conditions().next().ok_or("the pack has no condition")?;

    // Streaming: the more surfaces there are, the more tiles.
    let mut streamed = world.clone();
    let oldest = world.packs().next().ok_or("the world has no pack")?.0;
    let tiles = (0..world.surfaces().len() / 128).map(|_| Ok(streamed.load(pack.clone())?.0));
    let newest = tiles.collect::<Result<Vec<_>, underfoot::Error>>()?.pop().unwrap_or(oldest);

    let figures = json!({
        "World::open": time(&world, |_| World::open(&path))?,
        "set_friction": time(&world, |world| world.set_friction(world.fallback_surface(), 0.5))?,
        "set_effect": time(&world, |world| world.set_effect(surface, impact, effect))?,
        "set_condition": time(&world, |world| world.set_condition(condition, true))?,
        "load": time(&streamed, |world| world.load(pack.clone()))?,
        "unload the newest": time(&streamed, |world| world.unload(newest))?,
        "unload the oldest": time(&streamed, |world| world.unload(oldest))?,
    });
    println!("{figures}");
    Ok(())
}
