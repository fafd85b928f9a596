//! An FBX or OBJ file as Unity imports it: a prefab, with meshes and materials that other files can name.

mod ids;
mod materials;
mod nodes;
mod settings;

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::ids::{Ids, Key};
pub(super) use self::materials::ModelMaterial;
use self::nodes::{ModelNode, ModelNodes};
use self::settings::Settings;
use super::assets::{Assets, Fault, missing};
use super::class;
use super::mesh::Submeshes;
use super::prefab::{Address, Component, Kind, Prefab};
use super::value::{Guid, Reference, Value};
use crate::import::project::stem_of;
use crate::import::{fbx, obj};

pub(super) struct Model {
    pub prefab: Rc<Prefab>,
    pub meshes: FxHashMap<i64, Submeshes>,
    pub materials: FxHashMap<i64, ModelMaterial>,
}

pub(super) fn is_model(path: &str) -> bool {
    super::has_extension(path, &["fbx", "obj"])
}

/// Each model that has been read.
#[derive(Default)]
pub(super) struct Models(FxHashMap<Guid, Result<Rc<Model>, Fault>>);

impl Models {
    pub fn get(&mut self, assets: &mut Assets, guid: Guid, what: &str) -> Result<Rc<Model>, Fault> {
        self.0.entry(guid).or_insert_with(|| read(assets, guid, what).map(Rc::new)).clone()
    }
}

fn read(assets: &mut Assets, guid: Guid, what: &str) -> Result<Model, Fault> {
    let path = assets.path(guid, what)?;
    let meta = assets.settings(&path, &settings::FIELDS)?;
    let settings = Settings::read(&meta).map_err(|cause| format!("`{path}.meta`: {cause}"))?;
    let name = stem_of(&path);
    let file = assets.project.import_with(&path, |file, bytes, read_side_file, warnings| {
        if super::has_extension(&path, &["fbx"]) {
            Ok(ModelNodes::of_fbx(fbx::read_authored(bytes, warnings)?, name, &settings))
        } else {
            Ok(ModelNodes::of_obj(obj::read_groups(file, bytes, read_side_file, warnings)?, name, &settings))
        }
    })?;
    let file = file.ok_or_else(|| missing("model", &path))?;

    let mut builder = Builder {
        guid,
        ids: Ids::new(&meta, &settings),
        settings: &settings,
        prefab: Prefab::default(),
        meshes: FxHashMap::default(),
        material_ids: Vec::new(),
    };
    let mut materials = FxHashMap::default();
    for material in materials::resolve(&file.materials, &path, &meta, &settings, assets) {
        let ids = builder.ids.of_asset(class::MATERIAL, "Material", &material.own.name);
        builder.material_ids.push(ids[0]);
        materials.extend(ids.into_iter().map(|id| (id, material.clone())));
    }
    let keys = ids::keys(&file.nodes);
    for (node, key) in file.nodes.iter().zip(&keys) {
        builder.add_node(node, key);
    }
    builder.add_levels_of_detail(&file.nodes, &keys[0]);
    Ok(Model { prefab: Rc::new(builder.prefab), meshes: builder.meshes, materials })
}

struct Builder<'a> {
    guid: Guid,
    ids: Ids,
    settings: &'a Settings,
    prefab: Prefab,
    meshes: FxHashMap<i64, Submeshes>,
    /// For each of the file's materials, and last for faces that have none.
    material_ids: Vec<i64>,
}

impl Builder<'_> {
    fn add_node(&mut self, node: &ModelNode, key: &Key) {
        let object = self.prefab.objects.len();
        self.prefab.objects.push(node.object.clone());
        self.prefab.objects[object].name = key.shown.as_str().into();
        for (class, name) in [(class::GAME_OBJECT, "GameObject"), (class::TRANSFORM, "Transform")] {
            let ids = self.ids.of_object(class, name, key);
            self.prefab.addresses.extend(ids.into_iter().map(|id| (id, Address { object, component: None })));
        }
        let Some(mesh) = &node.mesh else { return };
        let mesh_ids = self.ids.of_asset(class::MESH, "Mesh", &mesh.name);
        self.meshes.extend(mesh_ids.iter().map(|&id| (id, mesh.submeshes.clone())));

        let guid = self.guid;
        let reference = |id| Value::Reference(Reference { guid, id });
        let material_id = |material: &Option<usize>| self.material_ids[material.unwrap_or(self.material_ids.len() - 1)];
        let materials = ("m_Materials", Value::List(mesh.materials.iter().map(material_id).map(reference).collect()));
        let enabled = ("m_Enabled", Value::Number(node.is_visible.into()));
        let geometry = ("m_Mesh", reference(mesh_ids[0]));
        if mesh.is_skinned {
            let fields = Value::map([enabled, materials, geometry]);
            self.add_component(object, key, class::SKINNED_MESH_RENDERER, "SkinnedMeshRenderer", fields);
            return;
        }
        self.add_component(object, key, class::MESH_FILTER, "MeshFilter", Value::map([geometry]));
        self.add_component(object, key, class::MESH_RENDERER, "MeshRenderer", Value::map([enabled, materials]));
        if self.settings.adds_colliders {
            self.add_component(object, key, class::MESH_COLLIDER, "MeshCollider", Value::map([]));
        }
    }

    fn add_component(&mut self, object: usize, key: &Key, class: i32, class_name: &str, fields: Value<'static>) {
        let components = &mut self.prefab.objects[object].components;
        let address = Address { object, component: Some(components.len()) };
        components.extend(Kind::of_class(class).map(|kind| Component { kind, fields: Rc::new(fields) }));
        self.prefab.addresses.extend(self.ids.of_object(class, class_name, key).into_iter().map(|id| (id, address)));
    }

    /// Gives the root a group, if names end in `_LOD0`, `_LOD1` and so on.
    fn add_levels_of_detail(&mut self, nodes: &[ModelNode], root: &Key) {
        let mut levels: BTreeMap<u8, Vec<Value>> = BTreeMap::new();
        let mut level_of: Vec<Option<u8>> = vec![None];
        for (at, node) in nodes.iter().enumerate().skip(1) {
            let own =
                node.object.name.to_ascii_uppercase().rsplit_once("_LOD").and_then(|(_, level)| level.parse().ok());
            level_of.push(own.or(node.object.parent.and_then(|parent| level_of[parent])));
            if let Some(level) = level_of[at]
                && node.mesh.is_some()
            {
                levels.entry(level).or_default().push(Value::map([("renderer", Value::Number(at as f64))]));
            }
        }
        if !levels.is_empty() {
            let levels = levels.into_values().map(|renderers| Value::map([("renderers", Value::List(renderers))]));
            let fields = Value::map([("m_LODs", Value::List(levels.collect()))]);
            self.add_component(0, root, class::LOD_GROUP, "LODGroup", fields);
        }
    }
}
