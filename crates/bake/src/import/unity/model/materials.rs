//! Which material Unity draws in place of each of a model's own.

use rustc_hash::FxHashMap;

use super::settings::{MaterialSearch, Naming, Reach, Settings};
use crate::import::project::{folder_of, join, stem_of};
use crate::import::unity::assets::Assets;
use crate::import::unity::material::DEFAULT_MATERIAL;
use crate::import::unity::value::{Guid, Reference, Value};
use crate::scene::{Material, TextureSource};

/// The id of the material in a `.mat` file.
const MAIN_MATERIAL: i64 = 2_100_000;

#[derive(Clone)]
pub(in crate::import::unity) struct ModelMaterial {
    pub own: Material,
    /// What is drawn instead.
    pub replacement: Option<Reference>,
}

/// One for each of `materials`, which are of the model at `path`, and a last one for faces that have none.
pub(super) fn resolve(
    materials: &[Material],
    path: &str,
    meta: &Value,
    settings: &Settings,
    assets: &Assets,
) -> Vec<ModelMaterial> {
    let remaps = meta["externalObjects"].pairs().filter(|(first, _)| first["type"].text() == "UnityEngine:Material");
    let remaps: FxHashMap<_, _> =
        remaps.filter_map(|(first, second)| Some((first["name"].text(), second.reference()?))).collect();
    let replacement = |material: &Material| {
        if !settings.imports_materials {
            return Some(DEFAULT_MATERIAL);
        }
        let searched = || search(material, path, settings.material_search.as_ref()?, assets);
        remaps.get(material.name.as_str()).copied().or_else(searched)
    };
    let mut resolved: Vec<_> = materials
        .iter()
        .map(|material| ModelMaterial {
            own: with_project_texture(material, path, assets),
            replacement: replacement(material),
        })
        .collect();
    // What the editor calls the material of such faces.
    let own = Material::new(if crate::import::unity::has_extension(path, &["obj"]) { "defaultMat" } else { "No Name" });
    resolved.push(ModelMaterial { replacement: replacement(&own).or(Some(DEFAULT_MATERIAL)), own });
    resolved
}

fn texture_path(material: &Material) -> Option<&str> {
    match &material.texture.as_ref()?.source {
        TextureSource::Path(path) => Some(path),
        TextureSource::Embedded(_) => None,
    }
}

fn search(material: &Material, model: &str, search: &MaterialSearch, assets: &Assets) -> Option<Reference> {
    let name = match (&search.naming, texture_path(material)) {
        (Naming::TextureElseMaterial | Naming::TextureElseModelAndMaterial, Some(texture)) => stem_of(texture).into(),
        (Naming::TextureElseMaterial | Naming::Material, _) => material.name.clone(),
        _ => format!("{}-{}", stem_of(model), material.name),
    };
    let file = name.replace(['/', '\\', ':', '*', '?', '"', '<', '>', '|'], "_") + ".mat";
    let mut candidates = assets.named(&file);
    let levels = if search.reach == Reach::Local { 1 } else { usize::MAX };
    let nearby =
        folders_upwards(model).take(levels).find_map(|above| in_folder(candidates.clone(), above, "Materials"));
    let (guid, _) = if search.reach == Reach::Everywhere { nearby.or_else(|| candidates.next())? } else { nearby? };
    Some(Reference { guid, id: MAIN_MATERIAL })
}

/// A model names its textures as they were on the artist's machine, and Unity finds them by their files' names.
fn with_project_texture(material: &Material, model: &str, assets: &Assets) -> Material {
    let mut found = material.clone();
    if let (Some(written), Some(texture)) = (texture_path(material), &mut found.texture) {
        let written = join(folder_of(model), written);
        let candidates = assets.named(written.rsplit('/').next().unwrap_or_default());
        let nearest = (candidates.clone().find(|(_, path)| *path == written))
            .or_else(|| folders_upwards(model).find_map(|above| in_folder(candidates.clone(), above, "Textures")))
            .or_else(|| candidates.clone().next());
        texture.source = assets.project.texture(nearest.map_or(&written, |(_, path)| path)).source;
    }
    found
}

/// The folder of the file at `path`, and then each above it.
fn folders_upwards(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(at, _)| &path[..at])
}

fn in_folder<'a>(
    mut candidates: impl Iterator<Item = (Guid, &'a str)>,
    above: &str,
    name: &str,
) -> Option<(Guid, &'a str)> {
    let folder = join(above, name);
    candidates.find(|(_, path)| folder_of(path).eq_ignore_ascii_case(&folder))
}
