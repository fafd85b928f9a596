//! Gathers the images of a folder into **series**: one image, or the tiles of one.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use rayon::prelude::*;
use underfoot_bake::Diagnostic;
use underfoot_bake::internal::ImageSurvey;

use super::names::{self, Role, TileNumbers};
use crate::failure::{Failure, Outcome};

/// How many levels of folders inside the export's are looked in.
const DEPTH: usize = 2;

/// A tile's two numbers, the column first if its name tells which that is. An image that is no tile has zeros.
pub(in super::super) type Tile = [i32; 2];

/// The files of a series, before they are read.
pub(super) struct Listed {
    pub role: Role,
    /// From the export's folder.
    pub paths: BTreeMap<Tile, String>,
    names_axes: bool,
}

pub(in super::super) struct Series {
    pub(super) role: Role,
    /// From the export's folder.
    pub paths: BTreeMap<Tile, String>,
    pub images: BTreeMap<Tile, ImageSurvey>,
    /// Whether its names say which number is the column.
    pub(super) names_axes: bool,
}

/// The series of a folder, in the order of their names.
pub(super) fn list(folder: &Path) -> Outcome<Vec<Listed>> {
    let mut paths = Vec::new();
    find_images(folder, "", &mut paths)?;
    paths.sort();
    let mut families: BTreeMap<String, Vec<(String, TileNumbers)>> = BTreeMap::new();
    let mut whole = Vec::new();
    for path in paths {
        match names::tile_numbers(&path) {
            Some(tile) => families.entry(tile.family(&path)).or_default().push((path, tile)),
            None => whole.push(path),
        }
    }
    // A layer that is painted on one tile alone is still a tile, if there are others.
    if families.values().all(|tiles| tiles.len() == 1) {
        whole.extend(std::mem::take(&mut families).into_values().flatten().map(|(path, _)| path));
    }
    let separators = |at: usize| -> BTreeSet<_> {
        let mixed = families.values().map(|tiles| tiles.iter().filter_map(|(_, tile)| tile.numbers[at].separator));
        mixed.map(BTreeSet::from_iter).max_by_key(BTreeSet::len).unwrap_or_default()
    };
    let dash_is_sign = (0..2).any(|at| separators(at).len() > 1);

    let mut listed = Vec::new();
    for path in whole {
        listed.push(Listed { role: names::role(&path), paths: [([0, 0], path)].into(), names_axes: true });
    }
    for tiles in families.into_values() {
        let role = names::role(&tiles[0].0);
        let names_axes = tiles[0].1.column.is_some();
        let paths = tiles.into_iter().map(|(path, numbers)| (tile(&numbers, dash_is_sign), path)).collect();
        listed.push(Listed { role, paths, names_axes });
    }
    listed.sort_by(|a, b| a.paths.values().cmp(b.paths.values()));
    Ok(listed)
}

fn tile(found: &TileNumbers, dash_is_sign: bool) -> Tile {
    let values = found.numbers.each_ref().map(|number| match number.separator {
        Some('-') if dash_is_sign => -number.value,
        _ => number.value,
    });
    let column = found.column.unwrap_or(0);
    [values[column], values[1 - column]]
}

fn find_images(root: &Path, inner: &str, paths: &mut Vec<String>) -> Outcome {
    let folder = root.join(inner);
    let fail = |error| Failure::bad_input(format!("cannot read `{}`: {error}", folder.display()));
    for entry in fs::read_dir(&folder).map_err(fail)? {
        let entry = entry.map_err(fail)?;
        let name = entry.file_name();
        // A configuration cannot name the first kind, and the second is the system's own, such as macOS's `._` files.
        let is_usable = |name: &&str| !name.contains(|c: char| c == '\\' || c.is_control()) && !name.starts_with('.');
        let Some(name) = name.to_str().filter(is_usable) else { continue };
        if entry.path().is_dir() {
            if inner.matches('/').count() < DEPTH {
                find_images(root, &format!("{inner}{name}/"), paths)?;
            }
        } else if name.rsplit_once('.').is_some_and(|(_, end)| ImageSurvey::reads(&end.to_ascii_lowercase())) {
            paths.push(format!("{inner}{name}"));
        }
    }
    Ok(())
}

/// For comments: the first of some paths, and how many more there are.
pub(super) fn label(paths: &BTreeMap<Tile, String>) -> String {
    let first = paths.values().next().map_or("", String::as_str);
    if paths.len() > 1 { format!("{first} and {} more", paths.len() - 1) } else { first.into() }
}

impl Listed {
    pub fn read(&self, folder: &Path) -> Result<Series, Diagnostic> {
        let read: Vec<_> =
            self.paths.par_iter().map(|(&tile, path)| Ok((tile, ImageSurvey::read(&folder.join(path))?))).collect();
        let images = read.into_iter().collect::<Result<_, Diagnostic>>()?;
        Ok(Series { role: self.role, paths: self.paths.clone(), images, names_axes: self.names_axes })
    }
}

impl Series {
    pub fn first_path(&self) -> &str {
        self.paths.values().next().map_or("", String::as_str)
    }

    /// The tile to judge them all by: the one with the most contrast, since a flat one may be read in any way.
    pub fn sample(&self) -> (Tile, &ImageSurvey) {
        let contrast = |image: &ImageSurvey| image.channels[0].range[1] - image.channels[0].range[0];
        let best = self.images.iter().max_by(|a, b| contrast(a.1).total_cmp(&contrast(b.1)));
        best.map(|(&tile, image)| (tile, image)).expect("a series has at least one file")
    }

    pub fn image(&self) -> &ImageSurvey {
        self.sample().1
    }

    pub(super) fn is_grey(&self) -> bool {
        self.images.values().all(|image| image.is_grey)
    }

    /// The least and the greatest value of a channel in any tile.
    pub(super) fn range(&self, channel: usize) -> [f32; 2] {
        let ranges = self.images.values().map(|image| image.channels[channel].range);
        ranges.fold([f32::INFINITY, f32::NEG_INFINITY], |all, one| [all[0].min(one[0]), all[1].max(one[1])])
    }

    /// Its file's name, less the extension and any tile's numbers.
    pub(super) fn stem(&self) -> String {
        let path = self.first_path();
        let is_one_tile = self.paths.keys().eq(&[[0, 0]]);
        let numbers = if is_one_tile { None } else { names::tile_numbers(path) };
        let path = numbers.map_or(path.into(), |numbers| numbers.without_numbers(path));
        Path::new(&path).file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// One path for all its tiles, with `{x}` and `{y}`, if there is one. `swapped` has the column second in a [`Tile`].
    pub fn template(&self, swapped: bool) -> Option<String> {
        let path = self.first_path();
        let found = names::tile_numbers(path)?;
        let column = found.column.unwrap_or(0);
        let fits = |widths: &[usize; 2]| {
            self.paths.iter().all(|(tile, actual)| {
                let texts = [0, 1].map(|at| format!("{:01$}", tile[at ^ column], widths[at]));
                found.replace(path, [&texts[0], &texts[1]]) == *actual
            })
        };
        let written = found.numbers.each_ref().map(|number| number.span.len());
        let widths = [[0, 0], [written[0], 0], [0, written[1]], written].into_iter().find(fits)?;
        let marks = [0, 1].map(|at| {
            let axis = ["x", "y"][at ^ column ^ usize::from(swapped)];
            if widths[at] > 1 { format!("{{{axis}:0{}}}", widths[at]) } else { format!("{{{axis}}}") }
        });
        Some(found.replace(path, [&marks[0], &marks[1]]))
    }
}
