//! Reads the images of a terrain's tiles: a few at a time, and once for all the tiles that share them.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Image;
use crate::compile::Report;
use crate::compile::inputs::Store;
use crate::config::{ImageFile, Terrain, varies_along};
use crate::diagnostics::MAX_SHOWN;

/// About how many images are decoded side by side.
const IMAGES_AT_ONCE: usize = 4;

/// Something that is made from images, once for each group of tiles whose paths come out the same.
pub(super) struct PerTile<T> {
    /// `None` until it is made, and where an image could not be read.
    pub groups: Vec<Option<T>>,
    /// For each group, the index of its first tile.
    pub first_tiles: Vec<usize>,
    pub group_of_tile: Vec<usize>,
}

impl<T> PerTile<T> {
    /// Groups the tiles that the paths of `files` do not tell apart.
    pub fn new(tiles: &[[u32; 2]], files: &[&ImageFile]) -> Self {
        let varies = [0, 1].map(|axis| files.iter().any(|file| varies_along(&file.path, axis)));
        let mut known = FxHashMap::default();
        let mut first_tiles = Vec::new();
        let mut group_of_tile = Vec::with_capacity(tiles.len());
        for (at, tile) in tiles.iter().enumerate() {
            let key = [0, 1].map(|axis| if varies[axis] { tile[axis] } else { 0 });
            let group = *known.entry(key).or_insert(first_tiles.len());
            if group == first_tiles.len() {
                first_tiles.push(at);
            }
            group_of_tile.push(group);
        }
        Self { groups: first_tiles.iter().map(|_| None).collect(), first_tiles, group_of_tile }
    }

    pub fn get(&self, tile: usize) -> Option<&T> {
        self.groups[self.group_of_tile[tile]].as_ref()
    }

    pub fn or_default(&self, tile: usize) -> T
    where
        T: Copy + Default,
    {
        self.get(tile).copied().unwrap_or_default()
    }

    /// Converts what the first `tile_count` tiles have, and drops the rest.
    pub fn map_first<U>(self, tile_count: usize, mut convert: impl FnMut(T) -> U) -> PerTile<U> {
        let Self { groups, first_tiles, group_of_tile } = self;
        let wanted =
            groups.into_iter().zip(&first_tiles).map(|(group, &first)| if first < tile_count { group } else { None });
        PerTile { groups: wanted.map(|group| group.map(&mut convert)).collect(), first_tiles, group_of_tile }
    }
}

pub(super) struct TileImages<'a, 'r> {
    pub terrain: &'a Terrain,
    pub store: &'a mut Store<Image>,
    pub report: &'a Report<'r>,
}

impl TileImages<'_, '_> {
    pub fn has_heightmap(&self, tile: [u32; 2]) -> bool {
        let Some(ImageFile { path, .. }) = &self.terrain.heightmap else { return false };
        self.store.exists(self.report.sources, &self.terrain.fill_in(path, tile))
    }

    /// Makes something of each tile's image, if the terrain names one.
    pub fn read_each<T>(
        &mut self,
        file: Option<&ImageFile>,
        tiles: &[[u32; 2]],
        mut make: impl FnMut(&ImageFile, &Image) -> Option<T>,
    ) -> PerTile<T> {
        let mut made = PerTile::new(tiles, file.as_slice());
        if let Some(file) = file {
            let groups = &mut made.groups;
            self.read(&[file], tiles, &made.first_tiles, |group, files, images| {
                groups[group] = images[0].as_ref().and_then(|image| make(&files[0], image));
            });
        }
        made
    }

    /// Reads the images in `files` for each of the `chosen` tiles, and drops them once `visit` has seen them. That gets
    /// an index into `chosen`, the tile's files and its images.
    pub fn read(
        &mut self,
        files: &[&ImageFile],
        tiles: &[[u32; 2]],
        chosen: &[usize],
        mut visit: impl FnMut(usize, &[ImageFile], &[Option<Arc<Image>>]),
    ) {
        let sources = self.report.sources;
        let distinct: FxHashSet<&str> = files.iter().map(|file| file.path.as_str()).collect();
        let tiles_at_once = (IMAGES_AT_ONCE / distinct.len().max(1)).max(1);
        let mut failures = 0;
        for (start, chunk) in (0..).step_by(tiles_at_once).zip(chosen.chunks(tiles_at_once)) {
            self.report.progress("reading images", start, chosen.len());
            let mut filled: Vec<ImageFile> = Vec::new();
            for &tile in chunk {
                let path = |file: &ImageFile| self.terrain.fill_in(&file.path, tiles[tile]);
                filled.extend(files.iter().map(|file| ImageFile { path: path(file), layout: file.layout.clone() }));
            }
            let images = self.store.load_images(&filled, self.report);
            for file in &filled {
                self.store.discard(sources, &file.path);
            }
            for at in 0..chunk.len() {
                let own = at * files.len()..(at + 1) * files.len();
                visit(start + at, &filled[own.clone()], &images[own]);
            }
            // One wrong path would otherwise be reported for each of up to a million tiles.
            failures += usize::from(images.iter().any(Option::is_none));
            if failures > MAX_SHOWN {
                break;
            }
        }
        for file in files {
            self.store.release(sources, &file.path);
        }
    }
}
