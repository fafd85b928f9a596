//! Bakes each terrain's tiles: their heights, and their layers from images and rules.

use std::sync::Arc;

use underfoot_format::alphamap::Alphamap;
use underfoot_format::bvh::Bvh;
use underfoot_format::level_axes;
use underfoot_format::slot::Layer;
use underfoot_format::terrain::Terrain;

use super::alphamaps::{self, Stack};
use super::bindings::Bindings;
use super::heights::{Heights, Rules};
use super::inputs::Inputs;
use super::job::Job;
use super::objects::{Objects, Properties, Traits};
use super::weights::{AlphaCheck, Grid, Painter, image_paths};
use crate::config::{self, Align, FilePath};
use crate::diagnostics::{MAX_SHOWN, Spanned};
use crate::{Diagnostic, Image};

/// About how many images are decoded side by side.
const GROUP: usize = 4;

pub(super) struct Tile {
    /// Its column and row.
    place: [u32; 2],
    pub name: String,
    pub traits: Traits,
}

pub(super) struct BakedTerrain<'a> {
    pub written: &'a config::Terrain,
    /// The index in the pack of its first tile.
    pub first: u32,
    /// Those that are not ignored, row by row.
    pub tiles: Vec<Tile>,
}

pub(super) fn bake<'a>(
    job: &mut Job<'a>,
    inputs: &mut Inputs,
    bindings: &mut Bindings,
    objects: &mut Objects,
) -> Vec<BakedTerrain<'a>> {
    let mut baked = Vec::new();
    for written in &job.config.terrains {
        let (first, (tiles, ignored)) = (job.tables.terrains.len() as u32, tiles(job, objects, written));
        let layers = bindings.layers(job, Layer::TERRAIN, &written.layers);
        let stack =
            Stack { layers: &written.layers, stacked: written.stacked, first_slot: job.tables.push_layers(&layers) };
        let summits = ignored.iter().filter(|tile| may_be_highest(job, inputs, written, tile));
        let measured: Vec<[u32; 2]> = tiles.iter().chain(summits).map(|tile| tile.place).collect();
        let grounds = read_heights(job, inputs, written, &measured);
        let painted = paint(job, inputs, written, &measured[..tiles.len()], stack, &grounds);
        push_tiles(job, written, &tiles, grounds, &painted);
        baked.push(BakedTerrain { written, first, tiles });
    }
    baked
}

/// The column and row of each tile, row by row.
pub(super) fn places(terrain: &config::Terrain) -> impl Iterator<Item = [u32; 2]> + use<> {
    let [columns, rows] = terrain.tiles.unwrap_or([1, 1]);
    (0..rows).flat_map(move |row| (0..columns).map(move |column| [column, row]))
}

/// A terrain's name or one of its images' paths, for one tile.
pub(super) fn fill_in(terrain: &config::Terrain, text: &str, [x, y]: [u32; 2]) -> String {
    match terrain.tiles {
        Some(_) => text.replace("{x}", &x.to_string()).replace("{y}", &y.to_string()),
        None => text.into(),
    }
}

/// Whether an ignored tile's heights count: ignoring the summit must not move the snow line. A hole in the grid has none.
fn may_be_highest(job: &Job, inputs: &Inputs, terrain: &config::Terrain, tile: &Tile) -> bool {
    let exists = |path: &FilePath| {
        let own = Spanned { value: fill_in(terrain, path, tile.place), span: path.span };
        inputs.images.exists(&job.config.sources, &own)
    };
    terrain.layers.iter().any(|layer| layer.altitude.is_some()) && terrain.heightmap.as_ref().is_some_and(exists)
}

/// The tiles that are kept, and those that are ignored.
fn tiles(job: &mut Job, objects: &mut Objects, terrain: &config::Terrain) -> (Vec<Tile>, Vec<Tile>) {
    // The name as written stands for the whole grid, as a parent does for its children.
    let whole = objects.apply(Some(&terrain.name), Properties::default(), Traits::default()).0;
    let tile = |place: [u32; 2]| {
        let name = fill_in(terrain, &terrain.name, place);
        Tile { place, traits: objects.apply(Some(&name), Properties::default(), whole).0, name }
    };
    let (ignored, tiles): (Vec<Tile>, Vec<Tile>) = places(terrain).map(tile).partition(|tile| tile.traits.ignored);
    if let Some((name, overlay)) = tiles.iter().find_map(|tile| Some((&tile.name, tile.traits.overlay?))) {
        let warning = Diagnostic::warning(format!("`overlay` does nothing to the terrain `{name}`"));
        job.report(overlay.span, warning.help("only meshes are overlays"));
    }
    (tiles, ignored)
}

/// Something that is made from images, once for all the tiles whose paths come out the same.
struct PerTile<T> {
    /// `None` where an image could not be read.
    made: Vec<Option<T>>,
    /// For each tile, an index into `made`.
    of_tile: Vec<usize>,
}

impl<T> PerTile<T> {
    /// The first of each set of tiles that `paths` do not tell apart, and an empty place for what each set makes.
    fn plan<'p>(tiles: &[[u32; 2]], paths: impl Iterator<Item = &'p FilePath> + Clone) -> (Self, Vec<usize>) {
        let varies = ["{x}", "{y}"].map(|mark| u32::from(paths.clone().any(|path| path.contains(mark))));
        let (mut known, mut firsts) = (rustc_hash::FxHashMap::default(), Vec::new());
        let index = |(at, place): (usize, &[u32; 2])| {
            *known.entry([0, 1].map(|i| place[i] * varies[i])).or_insert_with(|| {
                firsts.push(at);
                firsts.len() - 1
            })
        };
        let of_tile = tiles.iter().enumerate().map(index).collect();
        (Self { made: firsts.iter().map(|_| None).collect(), of_tile }, firsts)
    }

    fn get(&self, tile: usize) -> Option<&T> {
        self.made[self.of_tile[tile]].as_ref()
    }
}

/// Reads the images at `paths` for each of `places`, a few tiles at a time, and drops them once `visit` has seen them.
fn read_tiles(
    job: &mut Job,
    inputs: &mut Inputs,
    terrain: &config::Terrain,
    paths: &[&FilePath],
    places: &[[u32; 2]],
    mut visit: impl FnMut(&mut Job, usize, &[FilePath], &[Option<Arc<Image>>]),
) {
    let sources = &job.config.sources;
    let distinct: rustc_hash::FxHashSet<&str> = paths.iter().map(|path| path.as_str()).collect();
    let (group, mut failures) = ((GROUP / distinct.len().max(1)).max(1), 0);
    for (start, chunk) in (0..).step_by(group).zip(places.chunks(group)) {
        job.progress("reading images", start, places.len());
        let of_tile =
            |&place| paths.iter().map(move |path| Spanned { value: fill_in(terrain, path, place), span: path.span });
        let filled: Vec<FilePath> = chunk.iter().flat_map(of_tile).collect();
        let images = inputs.load_images(job, &filled);
        filled.iter().for_each(|path| inputs.images.discard(sources, path));
        for at in 0..chunk.len() {
            let own = at * paths.len()..(at + 1) * paths.len();
            visit(job, start + at, &filled[own.clone()], &images[own]);
        }
        // One wrong path would otherwise be reported for each of up to a million tiles.
        failures += usize::from(images.iter().any(Option::is_none));
        if failures > MAX_SHOWN {
            break;
        }
    }
    paths.iter().for_each(|path| inputs.images.release(sources, path));
}

fn read_heights(job: &mut Job, inputs: &mut Inputs, terrain: &config::Terrain, tiles: &[[u32; 2]]) -> PerTile<Heights> {
    let (mut grounds, firsts) = PerTile::plan(tiles, terrain.heightmap.iter());
    let places: Vec<_> = firsts.iter().map(|&tile| tiles[tile]).collect();
    if let Some(path) = &terrain.heightmap {
        read_tiles(job, inputs, terrain, &[path], &places, |_, at, _, images| {
            grounds.made[at] = images[0].as_ref().map(|image| Heights::new(image, terrain.flip_heightmap));
        });
    }
    grounds
}

/// Each tile's alphamap, and whether it is aligned by corners.
fn paint(
    job: &mut Job,
    inputs: &mut Inputs,
    terrain: &config::Terrain,
    tiles: &[[u32; 2]],
    stack: Stack,
    grounds: &PerTile<Heights>,
) -> PerTile<(Alphamap, bool)> {
    let paths: Vec<&FilePath> = image_paths(&terrain.layers).collect();
    let reads_ground = paths.is_empty() || terrain.layers.iter().any(config::Layer::has_rules);
    let (mut painted, firsts) =
        PerTile::plan(tiles, paths.iter().copied().chain(terrain.heightmap.iter().filter(|_| reads_ground)));
    let places: Vec<_> = firsts.iter().map(|&tile| tiles[tile]).collect();
    let highest = grounds.made.iter().flatten().map(|ground| ground.relief[1]).fold(0.0, f64::max);
    let mut alpha = AlphaCheck::new(&terrain.layers);
    read_tiles(job, inputs, terrain, &paths, &places, |job, at, paths, images| {
        alpha.look(job, paths, images);
        let Some(images) = images.iter().cloned().collect::<Option<Vec<_>>>() else { return };
        let ground = grounds.get(firsts[at]);
        let painter = Painter::new(&terrain.layers, &images, |largest| match largest {
            Some(size) => Grid::new(size, terrain.align == Align::Corners, terrain.flip_weights),
            None => Grid::new(ground.map_or([1, 1], |ground| ground.size), true, false),
        });
        let rules = Rules::new(terrain, job.config.world.up, ground, highest, painter.grid);
        let read = |row: usize, weights: &mut [f32]| {
            painter.read(row, weights);
            rules.apply(row, weights);
        };
        painted.made[at] = Some((alphamaps::encode(job, stack, painter.grid, read, |_| ()), painter.grid.corners));
    });
    alpha.finish(job);
    painted
}

fn push_tiles(
    job: &mut Job,
    terrain: &config::Terrain,
    tiles: &[Tile],
    mut grounds: PerTile<Heights>,
    painted: &PerTile<(Alphamap, bool)>,
) {
    // Those that only ignored tiles have come last.
    let mut starts = vec![0; grounds.of_tile[..tiles.len()].iter().max().map_or(0, |last| last + 1)];
    for (start, ground) in starts.iter_mut().zip(&mut grounds.made).filter(|_| job.geometry) {
        *start = job.tables.heights.len() as u64;
        job.tables.heights.extend(ground.as_mut().map(|ground| std::mem::take(&mut ground.words)).unwrap_or_default());
    }
    for (at, tile) in tiles.iter().enumerate() {
        let mut position = terrain.position;
        for (axis, steps) in level_axes(job.config.world.up).into_iter().zip(tile.place) {
            position[axis] += f64::from(steps) * terrain.size[axis];
        }
        let (alphamap, corners) = painted.get(at).copied().unwrap_or_default();
        let stored = grounds.get(at).filter(|_| job.geometry);
        let [least, most] = grounds.get(at).map_or([0.0; 2], |ground| ground.relief);
        let outwards = |exact: f64, step: fn(f32) -> f32| {
            if f64::from(exact as f32) == exact { exact as f32 } else { step(exact as f32) }
        };
        job.tables.terrains.push(Terrain {
            position,
            size: terrain.size,
            alphamap,
            plane: alphamap.winners,
            refine: 0,
            corners: u32::from(corners),
            heights: starts[grounds.of_tile[at]],
            samples: stored.map_or([0; 2], |ground| ground.size.map(|side| side as u32)),
            float_heights: u32::from(stored.is_some_and(|ground| ground.float)),
            relief: [outwards(least, f32::next_down), outwards(most, f32::next_up)],
            layers: terrain.layers.len() as u32,
            trees: Bvh::EMPTY,
        });
    }
}
