//! Which entity stands for which collider.

use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::ecs::system::SystemParam;
use bevy::gltf::GltfMeshName;
use bevy::math::Affine3A;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy_camera::primitives::Aabb;
use underfoot::Collider;

use crate::level::Levels;
use crate::nodes::pose_of;
use crate::{Level, Surfaces};

/// Marks a glTF scene that was baked with `template = true`. Each of its nodes gets an instance of its template, from
/// whichever [`Level`] has it, for as long as the node lives.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Prefab;

/// Binds an entity to the collider with this name: a terrain, a `[[collider]]`, or a mesh that you gave a shape of your own.
/// It does not move that collider. Under a [`Level`], that level's pack is tried first.
#[derive(Component, Clone, Debug)]
pub struct NamedCollider(pub String);

/// A node as it was spawned, before physics or the game could move it.
#[derive(Debug)]
struct Spawned {
    /// The entity with its `Level` or `Prefab`.
    root: Entity,
    is_prefab: bool,
    name: String,
    in_file: Affine3A,
    in_world: Affine3A,
    /// Of its mesh, in its own coordinates.
    centre: Vec3,
}

/// The entities that are bound to colliders. In a glTF scene those are the nodes, and not their primitives.
#[derive(Resource, Debug, Default)]
pub struct Bindings {
    nodes: EntityHashMap<Spawned>,
    /// The nodes that are yet to be looked for.
    fresh: Vec<Entity>,
    /// The bound nodes whose transforms are yet to be passed on.
    unplaced: Vec<Entity>,
    by_node: EntityHashMap<Collider>,
    by_name: EntityHashMap<Collider>,
    entities: HashMap<Collider, Entity>,
    /// The last pose that a node gave each collider. Until a node has another, a move that the game has made through
    /// [`Surfaces`] stands, though the pack or the scene is reloaded.
    followed: HashMap<Collider, Affine3A>,
    /// By instance. One that has gone while its template has not was removed by the game, and is not spawned again.
    templates: HashMap<Collider, Collider>,
}

impl Bindings {
    /// The collider that an entity is bound to, for edits such as `set_surface`.
    pub fn collider(&self, entity: Entity) -> Option<Collider> {
        self.by_name.get(&entity).or_else(|| self.by_node.get(&entity)).copied()
    }

    /// The entity that is bound to a collider: the latest, if there are several.
    pub fn entity(&self, collider: Collider) -> Option<Entity> {
        self.entities.get(&collider).copied()
    }

    fn forget(&mut self, entity: Entity, collider: Option<Collider>) {
        if let Some(collider) = collider.filter(|&collider| self.entity(collider) == Some(entity)) {
            self.entities.remove(&collider);
        }
    }
}

/// The hierarchy that Bevy's glTF loader makes: a root, the scene, its nodes, and a child for each primitive.
#[derive(SystemParam)]
pub(crate) struct Scenes<'w, 's> {
    parents: Query<'w, 's, &'static ChildOf>,
    children: Query<'w, 's, &'static Children>,
    names: Query<'w, 's, &'static Name>,
    poses: Query<'w, 's, &'static GlobalTransform>,
    primitives: Query<'w, 's, (&'static Transform, &'static Aabb, Option<&'static GltfMeshName>), With<Mesh3d>>,
    files: Query<'w, 's, (), With<WorldAssetRoot>>,
    roots: Query<'w, 's, Has<Prefab>, IsRoot>,
}

type IsRoot = Or<(With<Level>, With<Prefab>)>;
type IsNewRoot = Or<(Added<Level>, Added<Prefab>)>;

impl Scenes<'_, '_> {
    fn spawned(&self, node: Entity) -> Option<Spawned> {
        let lineage = || std::iter::once(node).chain(self.parents.iter_ancestors(node));
        let (root, is_prefab) = lineage().find_map(|entity| Some((entity, self.roots.get(entity).ok()?)))?;
        let scene =
            lineage().find(|&entity| self.parents.get(entity).is_ok_and(|of| self.files.contains(of.parent())))?;

        let mut min = Vec3::INFINITY;
        let mut max = Vec3::NEG_INFINITY;
        let mut mesh = None;
        for (transform, aabb, name) in self.primitives.iter_many(self.children.get(node).ok()?) {
            let [a, b] = [aabb.min(), aabb.max()].map(|corner| transform.transform_point(corner.into()));
            (min, max, mesh) = (min.min(a).min(b), max.max(a).max(b), name.map(|name| name.0.clone()));
        }
        let names = lineage().take_while(|&entity| entity != scene).filter_map(|entity| self.names.get(entity).ok());
        let name = names.map(Name::as_str).find(|name| !name.is_empty() && made_up(name).is_none()).map(str::to_owned);
        let name = name.or(mesh).or_else(|| Some(format!("#{}", made_up(self.names.get(node).ok()?)?)))?;

        let in_world = self.poses.get(node).ok()?.affine();
        let in_file = self.poses.get(scene).ok()?.affine().inverse() * in_world;
        Some(Spawned { root, is_prefab, name, in_file, in_world, centre: min.midpoint(max) })
    }
}

/// The node's index, if this is the name that Bevy makes up for a node without one.
fn made_up(name: &str) -> Option<u32> {
    name.strip_prefix("GltfNode")?.parse().ok()
}

pub(crate) fn notice(
    mut bindings: ResMut<Bindings>,
    scenes: Scenes,
    primitives: Query<Entity, Added<Mesh3d>>,
    roots: Query<Entity, IsNewRoot>,
) {
    let below = roots.iter().flat_map(|root| scenes.children.iter_descendants(root));
    let primitives = primitives.iter().chain(below).filter(|&entity| scenes.primitives.contains(entity));
    for node in scenes.parents.iter_many(primitives).map(ChildOf::parent) {
        if !bindings.nodes.contains_key(&node)
            && let Some(spawned) = scenes.spawned(node)
        {
            bindings.nodes.insert(node, spawned);
            bindings.fresh.push(node);
        }
    }
}

pub(crate) fn bind(
    (mut bindings, surfaces, levels): (ResMut<Bindings>, Option<ResMut<Surfaces>>, Res<Levels>),
    named: Query<(Entity, Ref<NamedCollider>)>,
    mut unnamed: RemovedComponents<NamedCollider>,
    mut despawned: RemovedComponents<GlobalTransform>,
    parents: Query<&ChildOf>,
) {
    let bindings = &mut *bindings;
    let mut orphans = Orphans::default();
    for entity in despawned.read() {
        let spawned = bindings.nodes.remove(&entity);
        let collider = bindings.by_node.remove(&entity);
        bindings.forget(entity, collider);
        if let (Some(spawned @ Spawned { is_prefab: true, .. }), Some(collider)) = (spawned, collider) {
            orphans.add(spawned, collider);
        }
    }
    for entity in unnamed.read() {
        let collider = bindings.by_name.remove(&entity);
        bindings.forget(entity, collider);
    }
    let Some(mut surfaces) = surfaces else { return };

    let fresh = std::mem::take(&mut bindings.fresh);
    let due: EntityHashSet =
        if levels.is_changed() { bindings.nodes.keys().copied().collect() } else { fresh.into_iter().collect() };
    for node in due {
        let Some(spawned) = bindings.nodes.get(&node) else { continue };
        let old = bindings.by_node.remove(&node);
        let new = if spawned.is_prefab {
            let exists = |collider: &Collider| surfaces.collider_info(*collider).is_some();
            let old = old.or_else(|| orphans.take_for(spawned));
            match old.filter(|old| exists(old) || bindings.templates.get(old).is_some_and(exists)) {
                Some(kept) => Some(kept),
                None => instance(&mut surfaces, &levels, spawned).map(|(instance, template)| {
                    bindings.templates.insert(instance, template);
                    instance
                }),
            }
        } else {
            original(&surfaces, &levels, spawned)
        };
        bindings.forget(node, old);
        if let Some(collider) = new {
            bindings.by_node.insert(node, collider);
            bindings.entities.insert(collider, node);
            bindings.unplaced.push(node);
        }
    }

    for collider in orphans.0.into_values().flatten().map(|(_, collider)| collider) {
        bindings.followed.remove(&collider);
        bindings.templates.remove(&collider);
        // It has gone already if its pack has.
        surfaces.remove_collider(collider).ok();
    }
    if levels.is_changed() {
        bindings.followed.retain(|&collider, _| surfaces.collider_info(collider).is_some());
        bindings.templates.retain(|instance, _| bindings.entities.contains_key(instance));
    }

    for (entity, name) in named.iter().filter(|(_, name)| name.is_changed() || levels.is_changed()) {
        let old = bindings.by_name.remove(&entity);
        bindings.forget(entity, old);
        let mut lineage = std::iter::once(entity).chain(parents.iter_ancestors(entity));
        let own_pack = lineage.find_map(|above| levels.0.get(&above)?.pack.as_ref());
        let own = own_pack.and_then(|(pack, _)| surfaces.collider_in(*pack, &name.0).ok());
        match own.map_or_else(|| surfaces.collider(&name.0), Ok) {
            Ok(collider) => {
                bindings.by_name.insert(entity, collider);
                bindings.entities.insert(collider, entity);
            }
            Err(error) => warn!("NamedCollider on {entity}: {error}"),
        }
    }
}

/// The instances of the prefabs' nodes that have just been despawned, by their root and their name, with their poses in their
/// file. A scene that is reloaded spawns its nodes again at once, and those take the instances over with their edits.
#[derive(Default)]
struct Orphans(HashMap<(Entity, String), Vec<(Affine3A, Collider)>>);

impl Orphans {
    fn add(&mut self, node: Spawned, instance: Collider) {
        self.0.entry((node.root, node.name)).or_default().push((node.in_file, instance));
    }

    /// A node that has moved in its file may be another object, and gets a new instance.
    fn take_for(&mut self, node: &Spawned) -> Option<Collider> {
        let namesakes = self.0.get_mut(&(node.root, node.name.clone()))?;
        let unmoved = namesakes.iter().position(|&(in_file, _)| is_same_pose(in_file, node.in_file));
        Some(namesakes.swap_remove(unmoved?).1)
    }
}

/// A mesh that was never moved is the cheapest to search, so rounding alone must not move it.
fn is_same_pose(old: Affine3A, new: Affine3A) -> bool {
    old.matrix3.abs_diff_eq(new.matrix3, 1e-5)
        && old.translation.abs_diff_eq(new.translation, 1e-5 + 5e-7 * new.translation.length())
}

fn original(surfaces: &Surfaces, levels: &Levels, node: &Spawned) -> Option<Collider> {
    let (pack, nodes) = levels.0.get(&node.root)?.pack.as_ref().filter(|(_, nodes)| nodes.has(&node.name))?;
    // A scene is baked as its file has it, unless the configuration places it where the game spawns it.
    let placed = Affine3A::from_translation(surfaces.origin().map(|side| side as f32).into()) * node.in_world;
    let found = [node.in_file, placed].into_iter().find_map(|pose| nodes.find(&node.name, pose, node.centre, false));
    if found.is_none() {
        warn!("the pack has no `{}` at {}: is it older than the scene?", node.name, placed.translation);
    }
    surfaces.collider_in(*pack, found?).ok()
}

/// A new instance, and its template.
fn instance(surfaces: &mut Surfaces, levels: &Levels, node: &Spawned) -> Option<(Collider, Collider)> {
    let template = levels.0.values().filter_map(|level| level.pack.as_ref()).find_map(|(pack, nodes)| {
        surfaces.collider_in(*pack, nodes.find(&node.name, node.in_file, node.centre, true)?).ok()
    })?;
    let spawned = surfaces.spawn(template, transform(node.in_world));
    let instance = spawned.inspect_err(|error| warn!("cannot spawn `{}`: {error}", node.name)).ok()?;
    Some((instance, template))
}

pub(crate) fn follow(
    (mut bindings, mut surfaces): (ResMut<Bindings>, If<ResMut<Surfaces>>),
    moved: Query<(Entity, &GlobalTransform), Changed<GlobalTransform>>,
    poses: Query<(Entity, &GlobalTransform)>,
) {
    let unplaced = std::mem::take(&mut bindings.unplaced);
    for (node, pose) in poses.iter_many(unplaced).chain(&moved) {
        let (Some(&collider), pose) = (bindings.by_node.get(&node), pose.affine()) else { continue };
        if bindings.followed.get(&collider).is_some_and(|&last| is_same_pose(last, pose)) {
            continue;
        }
        bindings.followed.insert(collider, pose);
        if surfaces.collider_info(collider).is_some_and(|info| !is_same_pose(pose_of(&info), pose)) {
            surfaces.set_transform(collider, transform(pose)).unwrap_or_else(|error| warn!("{node}: {error}"));
        }
    }
}

fn transform(pose: Affine3A) -> underfoot::Transform {
    underfoot::Transform::from_matrix(Mat4::from(pose).to_cols_array())
        .expect("an affine matrix has the right last row")
}
