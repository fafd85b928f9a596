//! Gives the scene a mesh for each pairing of a Unity mesh with a renderer's materials.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Converter;
use crate::import::unity::assets::Fault;
use crate::import::unity::material;
use crate::import::unity::mesh::{self, Submeshes};
use crate::import::unity::prefab::{GameObject, Kind};
use crate::import::unity::value::{Reference, Value};
use crate::scene::{Mesh, Primitive};

/// The most triangles that may be baked again because their materials differ. Each takes about 100 bytes.
const MAX_REPEATED_TRIANGLES: usize = 1 << 25;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    Asset(Reference),
    /// By the address of the script's fields, which instances share until they modify them.
    ProBuilder {
        script: *const Value<'static>,
        material_count: usize,
    },
}

#[derive(Default)]
pub(super) struct Renderers {
    sources: FxHashMap<Source, Result<Submeshes, Fault>>,
    /// Indices into the scene's materials.
    materials: FxHashMap<Reference, Result<usize, Fault>>,
    /// Indices into the scene's meshes.
    meshes: FxHashMap<(Source, Vec<Option<usize>>), usize>,
    repeated_triangles: usize,
}

pub(super) fn is_shown(object: &GameObject) -> Result<bool, String> {
    const SHADOWS_ONLY: usize = 3;
    let Some(renderer) = object.renderer() else { return Ok(false) };
    Ok(renderer["m_Enabled"].flag_or(true)? && renderer["m_CastShadows"].whole()? != SHADOWS_ONLY)
}

impl Converter<'_> {
    /// The index in the scene of what an object's renderer would draw, if that has triangles.
    pub(super) fn mesh(&mut self, object: &GameObject) -> Result<Option<usize>, String> {
        let Some(renderer) = object.renderer() else { return Ok(None) };
        let slots = renderer["m_Materials"].items();
        let is_skinned = object.component(Kind::MeshRenderer).is_none();
        let holder = if is_skinned { None } else { object.component(Kind::MeshFilter) };
        let stored = &holder.map_or(renderer, Rc::as_ref)["m_Mesh"];
        // A scene's copy of a ProBuilder mesh may be older than its prefab. But the first scripts had no submeshes.
        let script = object
            .component(Kind::ProBuilderMesh)
            .filter(|script| stored.reference().is_none() || script["m_MeshFormatVersion"].flag_or(false) == Ok(true));
        let source = match (script, stored.reference()) {
            (Some(script), _) => Source::ProBuilder { script: Rc::as_ptr(script), material_count: slots.len() },
            (None, Some(reference)) => Source::Asset(reference),
            (None, None) => {
                if !stored.is_absent() && object.component(Kind::Text).is_none() {
                    self.gaps.push("it has a renderer but no saved mesh; a script that builds one is not run".into());
                }
                return Ok(None);
            }
        };

        let is_repeat = self.renderers.sources.contains_key(&source);
        let submeshes = self.renderers.sources.entry(source).or_insert_with(|| match source {
            Source::Asset(reference) => mesh::read(reference, &mut self.prefabs.assets, &mut self.prefabs.models),
            Source::ProBuilder { material_count, .. } => {
                Ok(mesh::probuilder(script.map_or(&Value::Absent, Rc::as_ref), material_count)?)
            }
        });
        let submeshes = submeshes.clone();
        let Some(submeshes) = self.or_warn(submeshes)? else { return Ok(None) };
        let Some(last) = submeshes.last().and_then(|primitive| primitive.material) else { return Ok(None) };
        // Further materials only draw the last submesh again.
        let materials = slots.iter().take(last + 1).map(|slot| self.material(slot)).collect::<Result<_, _>>()?;
        let key = (source, materials);
        if let Some(&mesh) = self.renderers.meshes.get(&key) {
            return Ok(Some(mesh));
        }

        let with_material = |primitive: &Primitive| Primitive {
            material: primitive.material.and_then(|submesh| *key.1.get(submesh)?),
            ..primitive.clone()
        };
        let mesh = Mesh::new(submeshes.iter().map(with_material));
        if is_repeat {
            self.renderers.repeated_triangles += mesh.triangle_count() + mesh.primitives.len();
            if self.renderers.repeated_triangles > MAX_REPEATED_TRIANGLES {
                return Err(format!("over {MAX_REPEATED_TRIANGLES} triangles are repeated with other materials"));
            }
        }
        let mesh = self.scene.add_mesh(mesh);
        self.renderers.meshes.insert(key, mesh);
        Ok(Some(mesh))
    }

    /// The index in the scene of the material in one of a renderer's slots.
    pub(super) fn material(&mut self, slot: &Value) -> Result<Option<usize>, String> {
        let Some(reference) = slot.reference() else { return Ok(None) };
        let index = self.renderers.materials.entry(reference).or_insert_with(|| {
            let material = material::read(reference, &mut self.prefabs.assets, &mut self.prefabs.models)?;
            Ok(self.scene.add_material(material))
        });
        let index = index.clone();
        self.or_warn(index)
    }
}
