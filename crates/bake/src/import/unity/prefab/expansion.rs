//! Reads one file's game objects, and copies in its instances.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::census::source_of;
use super::{Address, Component, GameObject, Kind, Prefab, Prefabs, modifications};
use crate::import::unity::assets::Fault;
use crate::import::unity::class;
use crate::import::unity::ending::lacks;
use crate::import::unity::file::{AssetFile, Object};
use crate::import::unity::value::{Guid, Value};

const INCOMPLETE: &str = "a part of it is not in its file, which may be badly merged";

pub(super) fn expand(file: &AssetFile, prefabs: &mut Prefabs) -> Result<Prefab, String> {
    let mut expansion = Expansion {
        file,
        prefab: Prefab::default(),
        instances: FxHashMap::default(),
        written_out: FxHashSet::default(),
        parents: Vec::new(),
    };
    let whole = || file.objects.iter().filter(|object| !object.is_stripped);
    let is_transform = |object: &Object| matches!(object.class, class::TRANSFORM | class::RECT_TRANSFORM);
    for object in whole().filter(|object| object.class == class::GAME_OBJECT) {
        expansion.add_game_object(object)?;
    }
    for object in whole().filter(|object| is_transform(object)) {
        expansion.add_transform(object)?;
    }
    for object in whole().filter(|object| object.class == class::PREFAB_INSTANCE) {
        expansion.add_instance(object, prefabs)?;
    }
    for object in file.objects.iter().filter(|object| object.is_stripped) {
        expansion.add_stripped(object)?;
    }
    for object in whole() {
        expansion.add_component(object)?;
    }
    expansion.link_parents();
    expansion.link_levels_of_detail();
    Ok(expansion.prefab)
}

struct Expansion<'f> {
    file: &'f AssetFile,
    prefab: Prefab,
    instances: FxHashMap<i64, Instance>,
    /// The instances whose objects the file holds in full, as old editors sometimes wrote them.
    written_out: FxHashSet<i64>,
    /// Each object that has a parent, with the id of that one's transform.
    parents: Vec<(usize, i64)>,
}

struct Instance {
    source: Rc<Prefab>,
    /// Where the copies of the source's objects start.
    first: usize,
    /// What stands in for any object of the source that is gone.
    root: usize,
}

impl Expansion<'_> {
    fn address(&self, reference: &Value) -> Option<Address> {
        self.prefab.addresses.get(&reference.reference()?.id).copied()
    }

    /// See [`lacks`].
    fn lacks_any<'v>(
        &self,
        owner: &Object,
        mut references: impl Iterator<Item = &'v Value<'v>>,
    ) -> Result<bool, String> {
        references.try_fold(false, |found, reference| Ok(found || lacks(self.file, owner, reference)?))
    }

    fn add_game_object(&mut self, object: &Object) -> Result<(), String> {
        let fields = self.file.fields(object, &["m_Component", "m_Name", "m_TagString", "m_IsActive"])?;
        let mut added = GameObject::new(&fields["m_Name"].text());
        added.set_tag(&fields["m_TagString"].text());
        added.is_active = fields["m_IsActive"].flag_or(true).map_err(|cause| self.file.fault(object, &cause))?;
        let components = fields["m_Component"].items().iter().flat_map(Value::entries).map(|(_, component)| component);
        if self.lacks_any(object, components)? {
            added.gap = Some(INCOMPLETE.into());
        }
        self.prefab.addresses.insert(object.id, Address { object: self.prefab.objects.len(), component: None });
        self.prefab.objects.push(added);
        Ok(())
    }

    fn add_transform(&mut self, object: &Object) -> Result<(), String> {
        let names = [
            "m_PrefabInternal",
            "m_GameObject",
            "m_LocalRotation",
            "m_LocalPosition",
            "m_LocalScale",
            "m_Children",
            "m_Father",
        ];
        let fields = self.file.fields(object, &names)?;
        let relatives = [&fields["m_GameObject"], &fields["m_Father"]].into_iter().chain(fields["m_Children"].items());
        let is_incomplete = self.lacks_any(object, relatives)?;
        let Some(address) = self.address(&fields["m_GameObject"]) else { return Ok(()) };
        let owner = &mut self.prefab.objects[address.object];
        read_transform(&fields, owner).map_err(|cause| self.file.fault(object, &cause))?;
        if is_incomplete {
            owner.gap = Some(INCOMPLETE.into());
        }
        self.prefab.addresses.insert(object.id, address);
        self.parents.extend(fields["m_Father"].reference().map(|parent| (address.object, parent.id)));
        self.written_out.extend(fields["m_PrefabInternal"].reference().map(|instance| instance.id));
        Ok(())
    }

    fn add_instance(&mut self, object: &Object, prefabs: &mut Prefabs) -> Result<(), String> {
        let Some(guid) = source_of(self.file, object)? else { return Ok(()) };
        if self.written_out.contains(&object.id) {
            return Ok(());
        }
        let fields = self.file.fields(object, &["m_Modification"])?;
        let changes = &fields["m_Modification"];
        lacks(self.file, object, &changes["m_TransformParent"])?;
        let source = source(guid, changes, prefabs)?;
        let first = self.prefab.objects.len();
        let parent = changes["m_TransformParent"].reference();
        for (at, original) in (first..).zip(&source.objects) {
            if original.parent.is_none() {
                self.parents.extend(parent.map(|parent| (at, parent.id)));
            }
            let parent = original.parent.map(|parent| first + parent);
            self.prefab.objects.push(GameObject { parent, ..original.clone() });
        }
        let root = first + source.objects.iter().position(|object| object.parent.is_none()).unwrap_or(0);
        let is_placed = modifications::apply(changes, &source, &mut self.prefab.objects[first..], &mut prefabs.budget)
            .map_err(|cause| self.file.fault(object, &cause))?;
        if !is_placed {
            let cause = "its position is set for an object that its prefab does not have, so it may be misplaced";
            self.prefab.objects[root].gap.get_or_insert_with(|| cause.into());
        }
        // No file refers into a scene, and the scene itself goes through stripped objects.
        if !crate::import::unity::is_scene(&self.file.path) {
            for (id, &address) in &source.addresses {
                let copy = Address { object: first + address.object, ..address };
                self.prefab.addresses.entry((object.id ^ id) & i64::MAX).or_insert(copy);
            }
        }
        self.instances.insert(object.id, Instance { source, first, root });
        Ok(())
    }

    fn add_stripped(&mut self, object: &Object) -> Result<(), String> {
        let names = ["m_CorrespondingSourceObject", "m_PrefabParentObject", "m_PrefabInstance", "m_PrefabInternal"];
        let fields = self.file.fields(object, &names)?;
        let instance = fields["m_PrefabInstance"].or(&fields["m_PrefabInternal"]);
        lacks(self.file, object, instance)?;
        let Some(instance) = instance.reference().and_then(|instance| self.instances.get(&instance.id)) else {
            return Ok(());
        };
        let original = fields["m_CorrespondingSourceObject"].or(&fields["m_PrefabParentObject"]).reference();
        let address = match original.and_then(|original| instance.source.addresses.get(&original.id)) {
            Some(&address) => Address { object: instance.first + address.object, ..address },
            None if matches!(object.class, class::TRANSFORM | class::RECT_TRANSFORM) => {
                Address { object: instance.root, component: None }
            }
            None => return Ok(()),
        };
        self.prefab.addresses.insert(object.id, address);
        Ok(())
    }

    fn add_component(&mut self, object: &Object) -> Result<(), String> {
        let Some(mut kind) = Kind::of_class(object.class) else { return Ok(()) };
        if object.class == class::MONO_BEHAVIOUR {
            let marks = self.file.fields(object, &["m_Faces", "m_fontAsset"])?;
            if !marks["m_fontAsset"].is_absent() {
                kind = Kind::Text;
            } else if marks["m_Faces"].items().first().is_none_or(|face| face["m_Indexes"].is_absent()) {
                return Ok(());
            }
        }
        let owner = &self.file.fields(object, &["m_GameObject"])?["m_GameObject"];
        lacks(self.file, object, owner)?;
        let Some(owner) = self.address(owner) else { return Ok(()) };
        let components = &mut self.prefab.objects[owner.object].components;
        self.prefab.addresses.insert(object.id, Address { component: Some(components.len()), ..owner });
        components.push(Component { kind, fields: Rc::new(self.file.fields(object, kind.fields())?.into_owned()) });
        Ok(())
    }

    fn link_parents(&mut self) {
        for &(child, parent) in &self.parents {
            let child = &mut self.prefab.objects[child];
            child.parent = self.prefab.addresses.get(&parent).map(|address| address.object);
            if child.parent.is_none() {
                child.gap = Some("its parent is not in its file, so it may be misplaced".into());
            }
        }
    }

    /// See [`Kind::LodGroup`].
    fn link_levels_of_detail(&mut self) {
        let Prefab { objects, addresses } = &mut self.prefab;
        for (at, object) in objects.iter_mut().enumerate() {
            for group in object.components.iter_mut().filter(|component| component.kind == Kind::LodGroup) {
                let levels = group.fields["m_LODs"].items();
                let mut renderers = levels.iter().flat_map(|level| level["renderers"].items());
                if renderers.any(|entry| entry["renderer"].reference().is_some()) {
                    replace_references(Rc::make_mut(&mut group.fields), &|id| {
                        addresses.get(&id).map_or(Value::Absent, |to| Value::Number(to.object as f64 - at as f64))
                    });
                }
            }
        }
    }
}

fn read_transform(fields: &Value, object: &mut GameObject) -> Result<(), String> {
    object.position = fields["m_LocalPosition"].vector()?;
    object.rotation = fields["m_LocalRotation"].numbers_or(["x", "y", "z", "w"], [0.0, 0.0, 0.0, 1.0])?.into();
    object.scale = fields["m_LocalScale"].numbers_or(["x", "y", "z"], [1.0; 3])?.into();
    Ok(())
}

/// The prefab that an instance copies. For one that is missing, an empty object holds what was added to it.
fn source(guid: Guid, changes: &Value, prefabs: &mut Prefabs) -> Result<Rc<Prefab>, String> {
    let cause = match prefabs.get(guid) {
        Ok(source) if !source.objects.is_empty() => return Ok(source),
        Ok(_) => "its prefab has no game objects".into(),
        Err(Fault::Gap(cause)) => cause,
        Err(Fault::Fatal(error)) => return Err(error),
    };
    let stand_in = GameObject { gap: Some(cause.into()), ..GameObject::new("Missing Prefab") };
    // Every instance names and places its root, and few do either to another object.
    let addresses = ["m_Name", "m_LocalRotation.w", "m_LocalPosition.x"].into_iter().filter_map(|path| {
        let change = changes["m_Modifications"].items().iter().find(|change| change["propertyPath"].text() == path)?;
        Some((change["target"].reference()?.id, Address { object: 0, component: None }))
    });
    Ok(Rc::new(Prefab { objects: vec![stand_in], addresses: addresses.collect() }))
}

fn replace_references(value: &mut Value<'static>, with: &impl Fn(i64) -> Value<'static>) {
    match value {
        Value::Reference(reference) => *value = with(reference.id),
        Value::List(items) => items.iter_mut().for_each(|item| replace_references(item, with)),
        Value::Map(entries) => entries.iter_mut().for_each(|(_, value)| replace_references(value, with)),
        _ => {}
    }
}
