//! What the game has set on a pack's colliders, and the routes that follow from it.

use std::sync::Arc;

use underfoot_format::collider::{Collider as Record, Route};
use underfoot_format::slot::Code;

use super::runtime_slot;
use crate::SurfaceId;
use crate::answer::sources::{Own, first_own};
use crate::geometry::Geometry;

/// In a route's flags: no handle stands for the collider, as once it is gone.
pub(super) const NO_HANDLE: u32 = 1 << 7;
/// Above this many bits, a route's flags hold the index of its edit, plus 1.
const EDIT_SHIFT: u32 = 8;
/// The route of a collider that there never was.
pub(super) const NO_ROUTE: Route = Route::fixed(Code::INVALID, NO_HANDLE);

/// A collider with no geometry, added at run time.
#[derive(Clone, PartialEq)]
pub(crate) struct PlainCollider {
    pub name: Arc<str>,
    pub tag: Option<SurfaceId>,
}

#[derive(Clone)]
pub(crate) struct MaterialOverride {
    pub pattern: Arc<str>,
    /// The materials of the collider's mesh that the pattern matches, ascending.
    pub materials: Arc<[u32]>,
    pub surface: SurfaceId,
}

/// All that has been set on one collider, but for where it is.
#[derive(Clone, Default)]
pub(crate) struct Edit {
    pub plain: Option<PlainCollider>,
    pub surface: Option<SurfaceId>,
    /// Oldest first.
    pub materials: Vec<MaterialOverride>,
    pub decals: Option<bool>,
}

impl Edit {
    /// The tag that a plain collider was added with.
    pub fn tag(&self) -> Option<SurfaceId> {
        self.plain.as_ref()?.tag
    }

    /// The newest override of a material.
    pub fn surface_of(&self, material: u32) -> Option<SurfaceId> {
        let newest = self.materials.iter().rfind(|entry| entry.materials.binary_search(&material).is_ok())?;
        Some(newest.surface)
    }
}

#[derive(Clone, Default)]
pub(crate) struct Edits {
    /// A copy of the pack's routes, from the first edit on.
    routes: Option<Arc<Vec<Route>>>,
    /// Each edit, with its collider.
    list: Arc<Vec<(u32, Edit)>>,
}

impl Edits {
    pub(super) fn of_plain_colliders() -> Self {
        Self { routes: Some(Arc::new(vec![Route::fixed(Code::NOTHING, NO_HANDLE)])), list: Arc::default() }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.routes.is_none()
    }

    #[inline(always)]
    pub(super) fn routes(&self) -> Option<&[Route]> {
        self.routes.as_deref().map(Vec::as_slice)
    }

    #[inline(always)]
    pub fn get(&self, collider: u32) -> Option<&Edit> {
        self.list.get(self.index_of(collider)?).map(|(_, edit)| edit)
    }

    /// Each edit, with its collider.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &Edit)> {
        self.list.iter().map(|(collider, edit)| (*collider, edit))
    }

    #[inline(always)]
    fn index_of(&self, collider: u32) -> Option<usize> {
        let route = self.routes()?.get(collider as usize)?;
        ((route.flags >> EDIT_SHIFT) as usize).checked_sub(1)
    }

    /// Changes a collider's edit, which is made if it has none, and brings its route in line.
    pub(super) fn change(&mut self, geometry: &Geometry, collider: u32, change: impl FnOnce(&mut Edit)) {
        let index = self.index_of(collider).unwrap_or(self.list.len());
        let list = Arc::make_mut(&mut self.list);
        if index == list.len() {
            list.push((collider, Edit::default()));
        }
        let edit = &mut list[index].1;
        change(edit);
        let mut route = route_of(geometry, collider, edit);
        route.flags |= (index as u32 + 1) << EDIT_SHIFT;

        let unedited = |route: &Route| Route { flags: route.flags % (1 << EDIT_SHIFT), ..*route };
        let routes =
            self.routes.get_or_insert_with(|| Arc::new(geometry.tables().routes.iter().map(unedited).collect()));
        // An edit that is made again each frame keeps its route, so the table is not copied for each snapshot.
        if routes.get(collider as usize) != Some(&route) {
            let routes = Arc::make_mut(routes);
            routes.resize(routes.len().max(collider as usize + 1), NO_ROUTE);
            routes[collider as usize] = route;
        }
    }
}

fn route_of(geometry: &Geometry, collider: u32, edit: &Edit) -> Route {
    let tables = geometry.tables();
    let baked = tables.route_of(geometry.record(collider));
    let flags = match edit.decals {
        Some(true) => baked.flags & !Record::NO_DECALS,
        Some(false) => baked.flags | Record::NO_DECALS,
        None => baked.flags,
    };
    if geometry.is_removed(collider) {
        // A proxy that has moved still answers from a removed target, by that target's flags.
        return Route::fixed(Code::INVALID, flags | NO_HANDLE);
    }
    let one_by_one = Code::new(Code::SINGLE, 0);
    let edited = first_own(|own| match own {
        Own::Override => match edit.surface {
            Some(surface) => Some(runtime_slot(tables, surface, own)),
            None => (!edit.materials.is_empty()).then_some(one_by_one),
        },
        Own::Tag => Some(runtime_slot(tables, edit.tag()?, own)),
        Own::Mask | Own::Atlas | Own::Material | Own::Texture | Own::Tree | Own::Terrain => None,
    });
    let is_moved_proxy = geometry.is_proxy(collider) && geometry.moved_pose(collider).is_some();
    let flags = flags & !NO_HANDLE;
    match edited {
        Some(code) => Route::fixed(code, flags),
        None if is_moved_proxy => Route::fixed(one_by_one, flags),
        None => Route { flags, ..baked },
    }
}

// A route that is a fixed code spares its hits every other source.
const _: () = {
    let by_position = &[Own::Mask, Own::Atlas, Own::Material, Own::Texture, Own::Tree, Own::Terrain];
    assert!(Own::Override.precedes(&[Own::Tag]) && Own::Tag.precedes(by_position));
};
