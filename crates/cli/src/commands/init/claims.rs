//! Decides which surface claims each material, texture, tag and swatch, by patterns that match nothing else.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use underfoot_bake::internal::{TextureName, leads_outside};
use underfoot_format::pattern::{self, Patterns, Subject};

use super::census::{self, Census, Use};
use super::library::{self, UNKNOWN};
use super::swatches::{self, Swatch};
use super::words;

/// A material, a texture or an object in use.
pub(super) struct Item {
    pub pattern: String,
    pub surface: Option<&'static str>,
    pub area: f64,
    /// The part of the area that nothing else gives a surface.
    pub open_area: f64,
    /// The object with the most of it.
    pub object: String,
    /// For a material its texture's file name, and for a texture its material, of the most area.
    pub partner: String,
}

pub(super) struct Palette {
    pub pattern: String,
    pub area: f64,
    pub swatches: Vec<Proposal>,
    /// An atlas for it would reach a mesh without UVs, or another texture.
    pub unfit: bool,
}

pub(super) struct Proposal {
    pub swatch: Swatch,
    /// What the names of the objects that it covers suggest.
    pub surface: Option<&'static str>,
    /// The names of the objects with the most of it.
    pub objects: Vec<String>,
}

/// Each list has its largest area first.
pub(super) struct Claims {
    pub materials: Vec<Item>,
    pub textures: Vec<Item>,
    /// Those with area that has no surface, and a name that suggests one or else nothing to know them by but the name.
    pub objects: Vec<Item>,
    pub palettes: Vec<Palette>,
    /// For each surface that the scenes' tags need, the tags other than its own name.
    pub tags: BTreeMap<String, Vec<String>>,
}

impl Claims {
    pub fn of(census: &Census) -> Self {
        let by_material = grouped(census, |used| Some(&used.material).filter(|name| !name.is_empty()));
        let by_texture = grouped(census, |used| used.texture.as_ref());
        let texture_patterns = texture_patterns(by_texture.keys().copied());
        let mut palettes = palettes(census, &texture_patterns);
        let is_palette: FxHashSet<&str> = palettes.iter().map(|palette| palette.pattern.as_str()).collect();

        let material_guess = |&name: &&String| Guess {
            key: name.clone(),
            pattern: literal(name),
            subject: Subject::name(name),
            surface: words::surface_of_name(name),
        };
        let guesses: Vec<_> = by_material.keys().map(material_guess).collect();
        let patterns = Patterns::of_names(guesses.iter().map(|guess| guess.pattern.as_str()));
        let materials = safe_guesses(guesses, &patterns);

        let texture_guess = |(&texture, pattern): (&&TextureName, &String)| {
            let has_swatches = is_palette.contains(pattern.as_str()) || words::names_a_palette(&texture.name);
            Guess {
                key: texture.clone(),
                pattern: pattern.clone(),
                subject: Subject::texture(&texture.name, texture.embedded),
                surface: if has_swatches { None } else { words::surface_of_texture(&texture.name) },
            }
        };
        let guesses: Vec<_> = texture_patterns.iter().map(texture_guess).collect();
        let patterns = Patterns::of_textures(guesses.iter().map(|guess| guess.pattern.as_str()));
        let textures = safe_guesses(guesses, &patterns);

        let is_open = |used: &Use| {
            let by_texture = used.texture.as_ref().and_then(|name| *textures.get(name)?);
            !used.tagged && materials.get(&used.material).copied().flatten().or(by_texture).is_none()
        };
        let item = |pattern: String, surface, uses: &[(&Use, f64)], partner: fn(&Use) -> &str| Item {
            pattern,
            surface,
            area: uses.iter().map(|used| used.1).sum(),
            open_area: uses.iter().filter(|used| is_open(used.0)).map(|used| used.1).sum(),
            object: largest(uses.iter().map(|&(used, area)| (&*census.objects[used.object], area)), 1).concat(),
            partner: largest(uses.iter().map(|&(used, area)| (partner(used), area)), 1).concat(),
        };
        let material = |(&name, uses): (&&String, &Vec<_>)| {
            item(literal(name), materials[name], uses, |used| used.texture.as_ref().map_or("", file_name))
        };
        let texture = |(name, pattern): (&&TextureName, &String)| {
            item(pattern.clone(), textures[*name], &by_texture[name], |used| &used.material)
        };
        let by_object = grouped(census, |used| Some(&census.objects[used.object]).filter(|name| !name.is_empty()));
        let guessed = palettes.iter().flat_map(|palette| &palette.swatches).filter(|found| found.surface.is_some());
        let by_swatch: FxHashSet<_> =
            guessed.flat_map(|found| found.swatch.objects.keys().map(|&object| (object, found.surface))).collect();
        let object = |(&name, uses): (&&String, &Vec<(&Use, f64)>)| {
            let is_bare = |used: &Use| {
                used.material.is_empty()
                    && used.texture.as_ref().is_none_or(|name| !texture_patterns.contains_key(name))
            };
            let surface = words::surface_of_name(name);
            let wanted = uses.iter().any(|&(used, _)| is_open(used) && (surface.is_some() || is_bare(used)));
            let wanted = wanted && !uses.iter().any(|(used, _)| by_swatch.contains(&(used.object, surface)));
            wanted.then(|| item(literal(name), surface, uses, |used| &used.material))
        };
        palettes.sort_by(|a, b| b.area.total_cmp(&a.area));
        Self {
            materials: by_area(by_material.iter().map(material)),
            textures: by_area(texture_patterns.iter().map(texture)),
            objects: by_area(by_object.iter().filter_map(object)),
            palettes,
            tags: tags(census),
        }
    }
}

fn grouped<'a, K: Ord>(census: &'a Census, key: impl Fn(&'a Use) -> Option<K>) -> BTreeMap<K, Vec<(&'a Use, f64)>> {
    let mut groups: BTreeMap<K, Vec<_>> = BTreeMap::new();
    for (used, &area) in &census.areas {
        if let Some(key) = key(used) {
            groups.entry(key).or_default().push((used, area));
        }
    }
    groups
}

fn by_area(items: impl Iterator<Item = Item>) -> Vec<Item> {
    let mut items: Vec<_> = items.collect();
    items.sort_by(|a, b| b.area.total_cmp(&a.area));
    items
}

/// The names with the most area, apart from the empty one.
fn largest<'a>(areas: impl Iterator<Item = (&'a str, f64)>, count: usize) -> Vec<String> {
    let mut sums: BTreeMap<&str, f64> = BTreeMap::new();
    for (name, area) in areas.filter(|(name, _)| !name.is_empty()) {
        *sums.entry(name).or_default() += area;
    }
    let mut sums: Vec<_> = sums.into_iter().collect();
    sums.sort_by(|a, b| b.1.total_cmp(&a.1));
    sums.into_iter().take(count).map(|(name, _)| name.into()).collect()
}

/// The narrowest pattern for a name. Patterns have no escapes, so a `*` can only be matched by a wildcard.
pub(super) fn literal(name: &str) -> String {
    name.replace('*', "?")
}

fn file_name(TextureName { name, embedded }: &TextureName) -> &str {
    if *embedded { name } else { name.rsplit('/').next().unwrap_or(name) }
}

/// The ends of a path that have a folder, shortest first: `/c/d.png` and `/b/c/d.png` of `a/b/c/d.png`.
fn endings(path: &str) -> impl Iterator<Item = &str> {
    let all = path.rmatch_indices('/').skip(1).map(|(slash, _)| &path[slash..]);
    all.take_while(|ending| !ending.starts_with("/../"))
}

/// A pattern for each texture that one can single out: its file name if no other has that, else its path.
fn texture_patterns<'a>(textures: impl Iterator<Item = &'a TextureName> + Clone) -> BTreeMap<&'a TextureName, String> {
    let mut namesakes: FxHashMap<String, usize> = FxHashMap::default();
    let mut namesakes_by_ending: FxHashMap<String, usize> = FxHashMap::default();
    for texture in textures.clone() {
        *namesakes.entry(file_name(texture).to_lowercase()).or_default() += 1;
        for ending in endings(&texture.name) {
            *namesakes_by_ending.entry(ending.to_lowercase()).or_default() += 1;
        }
    }
    // The pack keeps patterns, so one names no more folders outside the level than it must.
    let telling_ending = |texture: &'a TextureName| {
        let is_own = |ending: &&str| namesakes_by_ending[&ending.to_lowercase()] == 1;
        if leads_outside(&texture.name) { endings(&texture.name).find(is_own) } else { None }
    };
    let pattern = |texture: &'a TextureName| {
        let file = file_name(texture);
        if file.is_empty() {
            return (namesakes.len() == 1).then(|| "*".to_owned());
        }
        // In an embedded image's name, a separator would make the pattern a path.
        let needs_wildcard = |c: char| c == '*' || c.is_control() || (texture.embedded && matches!(c, '/' | '\\'));
        let escaped = |text: &str| text.replace(needs_wildcard, "?");
        if texture.embedded || namesakes[&file.to_lowercase()] == 1 {
            Some(escaped(file))
        } else if let Some(ending) = telling_ending(texture) {
            Some(format!("*{}", escaped(ending)))
        } else {
            Some(escaped(&pattern::rebase("", &format!("./{}", texture.name))))
        }
    };
    textures.filter_map(|texture| Some((texture, pattern(texture)?))).collect()
}

/// The surface that a material's or a texture's name suggests.
struct Guess<K> {
    key: K,
    pattern: String,
    subject: Subject,
    surface: Option<&'static str>,
}

/// Keeps each guess whose pattern would win no name that was guessed otherwise, and would tie with no other surface's.
/// `patterns` are those of the guesses.
fn safe_guesses<K: Ord>(guesses: Vec<Guess<K>>, patterns: &Patterns) -> BTreeMap<K, Option<&'static str>> {
    let mut surfaces: Vec<_> = guesses.iter().map(|guess| guess.surface).collect();
    for (own, guess) in guesses.iter().enumerate() {
        let matches = patterns.matches(&guess.subject);
        let own_rank = matches.iter().find(|&&(_, index)| index == own).map(|&(rank, _)| rank);
        if own_rank.is_none() {
            surfaces[own] = None;
        }
        for (rank, other) in matches {
            let would_win = guess.surface.is_none() || own_rank.is_none_or(|own_rank| rank <= own_rank);
            if would_win && guesses[other].surface != guess.surface {
                surfaces[other] = None;
            }
        }
    }
    guesses.into_iter().map(|guess| guess.key).zip(surfaces).collect()
}

fn palettes(census: &Census, written: &BTreeMap<&TextureName, String>) -> Vec<Palette> {
    let mut object_areas = vec![0.0; census.objects.len()];
    for (used, area) in &census.areas {
        object_areas[used.object] += area;
    }
    // An atlas applies to every texture that its pattern matches.
    let patterns = Patterns::of_textures(written.values().map(String::as_str));
    let mut reach = vec![0; written.len()];
    for TextureName { name, embedded } in written.keys() {
        let matches = patterns.matches(&Subject::texture(name, *embedded));
        let distinct: FxHashSet<usize> = matches.into_iter().map(|(_, index)| index).collect();
        for index in distinct {
            reach[index] += 1;
        }
    }
    let palette = |((&name, pattern), reach): ((&&TextureName, &String), usize)| {
        let texture = census.textures.get(name).filter(|texture| census::may_be_palette(name) && !texture.ambiguous)?;
        let found = swatches::find(&texture.footprints, texture.picture.as_ref(), words::names_a_palette(&name.name));
        let propose = |swatch: Swatch| Proposal {
            surface: if reach == 1 { surface_of_objects(&swatch, &census.objects, &object_areas) } else { None },
            objects: largest(swatch.objects.iter().map(|(&object, &area)| (&*census.objects[object], area)), 2),
            swatch,
        };
        let area = found.iter().map(|swatch| swatch.area).sum();
        let swatches: Vec<_> = found.into_iter().map(propose).collect();
        let unfit = texture.lacks_uvs || reach > 1;
        (!swatches.is_empty()).then(|| Palette { pattern: pattern.clone(), area, swatches, unfit })
    };
    written.iter().zip(reach).filter_map(palette).collect()
}

/// A colour is no evidence, but this is: the swatch is most of some objects that are named for one surface, those have a
/// good part of it, and it is most of no object that is named for another.
fn surface_of_objects(swatch: &Swatch, names: &[String], areas: &[f64]) -> Option<&'static str> {
    let mostly = swatch.objects.iter().filter(|&(&object, &area)| area > 0.6 * areas[object]);
    let votes: Vec<_> =
        mostly.filter_map(|(&object, &area)| Some((words::surface_of_name(&names[object])?, area))).collect();
    let surface = votes.first()?.0;
    let area: f64 = votes.iter().map(|vote| vote.1).sum();
    (votes.iter().all(|vote| vote.0 == surface) && area > 0.5 * swatch.area).then_some(surface)
}

/// A tag that names no surface would be a warning, so one that the library does not know gets a surface of its own.
fn tags(census: &Census) -> BTreeMap<String, Vec<String>> {
    let mut surfaces: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for tag in census.tags.iter().filter(|tag| library::find(tag).is_none() && *tag != UNKNOWN) {
        let own = || tag.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "_");
        let name = words::surface_of_name(tag).map_or_else(own, String::from);
        let others = (name != *tag).then(|| tag.clone());
        surfaces.entry(name).or_default().extend(others);
    }
    surfaces
}
