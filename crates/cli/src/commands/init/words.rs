//! Guesses a surface from the whole words of a name. A wrong guess is worse than none, so any doubt gives none.

use super::library::{SURFACES, Surface};

/// Words that may be written in one piece with a surface's, as in `woodfloor`.
const JOINERS: &str = "floor wall ceiling roof ground plank panel plate tile path road block mat material dark light \
                       old wet dry rough red white black grey gray";
/// After a surface's word these show that it is not what the thing is made of, as in `water_tower` or `tyre_marks`.
const NOT_MADE_OF: &str = "tower tank bottle pipe pump mill wheel heater can cooler bucket barrel fountain valve \
                           cream axe pick bag mark track skid plough plow mobile flap guard blower mower shop sign \
                           rack rim swing";
/// Before a surface's word these deny it.
const DENIALS: &str = "no non not without fake faux";
/// Words that say which of a material's images a file is, and nothing of the material.
const ROLES: &str = "albedo diffuse diff base color colour basecolor col map texture tex d k";

fn among(list: &str, word: &str) -> bool {
    let has = |word: &str| list.split_ascii_whitespace().any(|listed| listed == word);
    has(word) || word.strip_suffix('s').is_some_and(has)
}

/// The runs of letters in a name, parted at capitals too, in lower case: `HDWoodPlanks_02` has `hd`, `wood` and `planks`.
pub(super) fn split(name: &str) -> Vec<String> {
    // A combining accent belongs to its letter.
    let is_letter = |c: char| c.is_alphabetic() || ('\u{300}'..='\u{36f}').contains(&c);
    let mut words = Vec::new();
    for run in name.split(|c| !is_letter(c)).filter(|run| !run.is_empty()) {
        let letters: Vec<char> = run.chars().collect();
        let mut word = String::new();
        for (at, letter) in letters.iter().enumerate() {
            let next_is_small = letters.get(at + 1).is_some_and(|next| next.is_lowercase());
            if at > 0 && letter.is_uppercase() && (letters[at - 1].is_lowercase() || next_is_small) {
                words.push(std::mem::take(&mut word));
            }
            word.extend(letter.to_lowercase());
        }
        words.push(word);
    }
    words
}

/// The surface that one word stands for, and whether it is sure and not just a hint.
fn meaning(word: &str) -> Option<(&'static Surface, bool)> {
    let whole = |word: &str| {
        // Spectacles, and a forest.
        if ["glasses", "woods"].contains(&word) {
            return None;
        }
        let sure = SURFACES.iter().find(|surface| among(surface.words, word)).map(|surface| (surface, true));
        sure.or_else(|| SURFACES.iter().find(|surface| among(surface.hints, word)).map(|surface| (surface, false)))
    };
    let stem = word.strip_suffix('s').unwrap_or(word);
    let rests =
        JOINERS.split_ascii_whitespace().flat_map(|joiner| [stem.strip_suffix(joiner), word.strip_prefix(joiner)]);
    // Short words turn up by chance: `mat` and `ice`.
    whole(word).or_else(|| rests.flatten().filter(|rest| rest.len() > 3).find_map(whole))
}

fn from_words(words: &[String]) -> Option<&'static Surface> {
    let mut found = Vec::new();
    let mut at = 0;
    while at < words.len() {
        let denied = at > 0 && among(DENIALS, &words[at - 1]);
        // `Sand_Stone` is one word, but `S_Now` is not.
        let pair = words
            .get(at + 1)
            .filter(|next| next.len().min(words[at].len()) > 2)
            .map(|next| format!("{}{next}", words[at]));
        let paired = pair.and_then(|pair| SURFACES.iter().find(|surface| among(surface.words, &pair)));
        let meant = paired.map(|surface| (surface, true)).or_else(|| meaning(&words[at]));
        at += 1 + usize::from(paired.is_some());
        if denied {
            continue;
        }
        let Some((surface, sure)) = meant else { continue };
        let next = words.get(at).map_or("", String::as_str);
        let misleads = match surface.name {
            // A shading model.
            "metal" => ["rough", "roughness", "ness"].contains(&next),
            "water" | "ice" | "snow" | "sand" | "mud" | "foliage" => among(NOT_MADE_OF, next),
            _ => (!sure || surface.name == "grass") && among(NOT_MADE_OF, next),
        };
        if !misleads {
            found.push((surface, sure));
        }
    }
    let any_sure = found.iter().any(|&(_, sure)| sure);
    let mut rivals = found.into_iter().filter(|&(_, sure)| sure == any_sure).map(|(surface, _)| surface);
    let first = rivals.next()?;
    // `metal_grate` is the more exact of the two, and `wood_metal` could be either.
    rivals.try_fold(first, |best, other| match () {
        () if best.name == other.name || best.parent == Some(other.name) => Some(best),
        () => (other.parent == Some(best.name)).then_some(other),
    })
}

/// The surface that a material's, an object's or a tag's name gives away. A `namespace:` says where a thing comes from,
/// and not what it is.
pub(super) fn surface_of_name(name: &str) -> Option<&'static str> {
    let name = name.rsplit_once(':').map_or(name, |(_, own)| own);
    from_words(&split(name)).map(|surface| surface.name)
}

/// The same for a texture's path. Its folder counts only if the file's name says nothing else, as in `oak/albedo.png`.
pub(super) fn surface_of_texture(path: &str) -> Option<&'static str> {
    let mut parts = path.rsplit('/');
    let file = parts.next()?;
    let mut words = split(file.rsplit_once('.').map_or(file, |(stem, _)| stem));
    if words.iter().all(|word| among(ROLES, word)) {
        words = split(parts.next()?);
    }
    // `mtl` is as often short for "material".
    let is_plate = |word: &String| word.ends_with("plate") || word.ends_with("panel");
    let is_sheet_metal = words.windows(2).any(|pair| pair[0] == "mtl" && is_plate(&pair[1]));
    from_words(&words).map(|surface| surface.name).or(is_sheet_metal.then_some("metal"))
}

/// Whether a texture's name says that it holds several materials.
pub(super) fn names_a_palette(path: &str) -> bool {
    let words = split(path.rsplit('/').next().unwrap_or(path));
    words.iter().any(|word| among("palette swatch swatches atlas colormap colourmap", word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_word_in_any_spelling_gives_its_surface() {
        for (name, surface) in [
            ("M_Wood_Planks_02", "wood"),
            ("asphaltWet", "asphalt"),
            ("HDRock3", "stone"),
            ("GRASS.001", "grass"),
            ("HugeTireMaterial", "rubber"),
            ("cretefloor", "concrete"),
            ("oldbricks", "brick"),
            ("fabric", "fabric"),
            ("Sand_Stone", "stone"),
            ("stone_tiles", "stone"),
            ("metal grate", "grate"),
            ("steel_water_tank", "metal"),
            ("dirt_track", "dirt"),
            ("stone_kit:set2:Wood", "wood"),
        ] {
            assert_eq!(surface_of_name(name), Some(surface), "{name}");
        }
    }

    #[test]
    fn a_part_of_a_word_or_a_doubtful_name_gives_none() {
        let names = "office police thousand sandwich environment entire rocket integrate embark drug Hollywood glasses \
                     metallic MetalRough WaterBottle ice_cream tyre_marks wood_metal no_snow S_Now rock_grass Material.004 \
                     snow_pack:lambert1";
        for name in names.split_ascii_whitespace().chain(["", "ice\u{301}"]) {
            assert_eq!(surface_of_name(name), None, "{name}");
        }
    }

    #[test]
    fn a_texture_takes_its_folder_only_when_its_own_name_is_a_role() {
        assert_eq!(surface_of_texture("art/gravel/albedo_2k.png"), Some("gravel"));
        assert_eq!(surface_of_texture("art/gravel/lamp.png"), None);
        assert_eq!(surface_of_texture("mtl_panel_02.jpg"), Some("metal"));
        assert_eq!(surface_of_texture("body_mtl.jpg"), None);
    }

    #[test]
    fn every_word_of_the_library_means_its_own_surface() {
        for surface in SURFACES {
            for word in surface.words.split_ascii_whitespace().chain(surface.hints.split_ascii_whitespace()) {
                assert_eq!(surface_of_name(word), Some(surface.name), "{word}");
            }
        }
    }
}
