//! From names to surfaces at run time: rebinding baked materials and textures, and classifying what was never baked.

use std::sync::Arc;

use underfoot_format::pattern::{self, Subject};

use super::World;
use super::loaded::NameKind;
use super::rules::Bindings;
use crate::{Error, SurfaceId};

impl World {
    /// Binds every material whose name matches a pattern to a surface, over its tag and the configuration. `None` unbinds
    /// them, so that their texture decides. The newest binding that matches wins.
    ///
    /// Gives how many of the loaded packs' materials match. None need: the binding also holds for packs that are loaded
    /// later, and for [`World::classify`].
    ///
    /// # Errors
    ///
    /// If the world has no such surface.
    pub fn bind_material(&mut self, pattern: &str, surface: impl Into<Option<SurfaceId>>) -> Result<usize, Error> {
        self.bind(NameKind::Material, pattern.to_owned(), surface.into())
    }

    /// Binds or unbinds textures as [`World::bind_material`] does materials. That reaches the layers and trees that name
    /// them too. A path is relative to the folder of the configuration that was baked.
    ///
    /// # Errors
    ///
    /// If the world has no such surface.
    pub fn bind_texture(&mut self, pattern: &str, surface: impl Into<Option<SurfaceId>>) -> Result<usize, Error> {
        self.bind(NameKind::Texture, pattern::rebase("", pattern), surface.into())
    }

    /// Undoes every [`World::bind_material`] and [`World::bind_texture`].
    pub fn reset_bindings(&mut self) {
        self.rebind(Bindings::default());
    }

    /// The surface of something that was never baked, by the packs' own rules: its tag, else its material's name, else its
    /// main texture's name or path. `None` if none of them says; give it to [`World::add_collider`] either way.
    pub fn classify(&self, tag: Option<&str>, material: Option<&str>, texture: Option<&str>) -> Option<SurfaceId> {
        let by_texture = |path| self.claim(NameKind::Texture, &Subject::texture(&pattern::join("", path), false));
        tag.and_then(|tag| self.tagged(tag))
            .or_else(|| self.claim(NameKind::Material, &Subject::name(material?)))
            .or_else(|| by_texture(texture?))
    }

    fn tagged(&self, tag: &str) -> Option<SurfaceId> {
        if let Some(index) = self.rules.catalog.surfaces.get(tag) {
            return Some(SurfaceId(index as u16));
        }
        self.packs.iter().find_map(|loaded| {
            let surfaces = &loaded.pack().rules().surfaces;
            let index = surfaces.iter().position(|surface| surface.tags.iter().any(|own| own == tag))?;
            loaded.surfaces.id(index as u32)
        })
    }

    fn claim(&self, kind: NameKind, subject: &Subject) -> Option<SurfaceId> {
        self.rules.bindings.newest(kind, subject).unwrap_or_else(|| {
            let claims =
                self.packs.iter().filter_map(|loaded| loaded.surfaces.claim(loaded.pack().rules(), kind, subject));
            claims.min_by_key(|&(rank, _)| rank).map(|(_, surface)| surface)
        })
    }

    fn bind(&mut self, kind: NameKind, pattern: String, surface: Option<SurfaceId>) -> Result<usize, Error> {
        self.known_or_none(surface)?;
        let alone = kind.patterns([pattern.as_str()]);
        let subjects = self.packs.iter().flat_map(|pack| kind.subjects(pack.tables()));
        let matched = subjects.filter(|subject| !alone.matches(subject).is_empty()).count();
        self.rebind(self.rules.bindings.with(kind, pattern, surface));
        Ok(matched)
    }

    pub(super) fn rebind(&mut self, bindings: Bindings) {
        for pack in self.packs.iter_mut() {
            pack.surfaces.set_rebound(bindings.apply(pack.tables()));
        }
        self.rules.bindings = Arc::new(bindings);
        self.rebuild_palettes();
        self.note_edit();
    }
}
