//! From names to surfaces at run time: rebinding baked materials and textures, and classifying what was never baked.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use underfoot_format::pattern::{self, Patterns, Subject};
use underfoot_format::rules::Claim;
use underfoot_format::tables::Tables;

use super::part::Part;
use super::{Notice, World};
use crate::{Error, SurfaceId};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Material,
    Texture,
}

const KINDS: [Kind; 2] = [Kind::Material, Kind::Texture];

impl Kind {
    fn patterns<'a>(self, written: impl IntoIterator<Item = &'a str>) -> Patterns {
        if self == Self::Material { Patterns::of_names(written) } else { Patterns::of_textures(written) }
    }

    fn subjects<'a>(self, tables: &'a Tables) -> impl Iterator<Item = Subject> + 'a {
        let materials = if self == Self::Material { tables.materials } else { &[] };
        let textures = if self == Self::Texture { tables.textures } else { &[] };
        (materials.iter().map(|material| Subject::name(tables.text(material.name))))
            .chain(textures.iter().map(|texture| Subject::texture(tables.text(texture.name), texture.embedded != 0)))
    }
}

/// The bindings of one kind that were made at run time, oldest first.
#[derive(Default)]
struct Edits {
    written: Vec<(String, Option<SurfaceId>)>,
    patterns: Patterns,
}

impl Edits {
    /// The newest binding that matches.
    fn of(&self, subject: &Subject) -> Option<Option<SurfaceId>> {
        self.patterns.matches(subject).iter().map(|found| found.1).max().map(|newest| self.written[newest].1)
    }
}

/// By [`Kind`].
#[derive(Clone, Default)]
pub(crate) struct Bindings([Arc<Edits>; 2]);

/// What one pack's names are bound to, beyond its tables.
#[derive(Default)]
pub(crate) struct Bound {
    /// By [`Kind`]: the materials and textures that a run-time binding matches.
    edited: [FxHashMap<u32, Option<SurfaceId>>; 2],
    /// By [`Kind`]: the pack's own patterns, compiled when something is first classified.
    claims: OnceLock<[Patterns; 2]>,
}

impl Bindings {
    pub fn apply(&self, tables: &Tables) -> Bound {
        let edited = KINDS.map(|kind| {
            let edits = &self.0[kind as usize];
            let subjects = (0..).zip(kind.subjects(tables)).take(if edits.written.is_empty() { 0 } else { usize::MAX });
            subjects.filter_map(|(index, subject)| Some((index, edits.of(&subject)?))).collect()
        });
        Bound { edited, claims: OnceLock::new() }
    }

    /// The bindings that match something in `old` and nothing in `new`.
    pub fn lost(&self, old: &Tables, new: &Tables) -> Vec<Notice> {
        let mut notices = Vec::new();
        for (kind, edits) in KINDS.into_iter().zip(&self.0).filter(|(_, edits)| !edits.written.is_empty()) {
            let mut lost = vec![false; edits.written.len()];
            for (tables, state) in [(old, true), (new, false)] {
                let matched = kind.subjects(tables).flat_map(|subject| edits.patterns.matches(&subject));
                matched.for_each(|(_, index)| lost[index] = state);
            }
            let lost = edits.written.iter().zip(lost).filter(|edit| edit.1);
            notices.extend(lost.map(|((pattern, _), _)| Notice::BindingUnused(pattern.clone())));
        }
        notices
    }
}

impl Part {
    pub fn material_surface(&self, material: u32) -> Option<SurfaceId> {
        let edited = self.bound.edited[Kind::Material as usize].get(&material).copied();
        edited.unwrap_or_else(|| self.surface(self.tables().materials.get(material as usize)?.surface))
    }

    pub fn texture_surface(&self, texture: u32) -> Option<SurfaceId> {
        let edited = self.bound.edited[Kind::Texture as usize].get(&texture).copied();
        edited.unwrap_or_else(|| self.surface(self.tables().textures.get(texture as usize)?.surface))
    }

    fn claims(&self, kind: Kind) -> &[Claim] {
        let rules = self.pack.rules();
        if kind == Kind::Material { &rules.material_patterns } else { &rules.texture_patterns }
    }
}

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
        self.bind(Kind::Material, pattern.to_owned(), surface.into())
    }

    /// Binds or unbinds textures as [`World::bind_material`] does materials. That reaches the layers and trees that name
    /// them too. A path is relative to the folder of the configuration that was baked.
    ///
    /// # Errors
    ///
    /// If the world has no such surface.
    pub fn bind_texture(&mut self, pattern: &str, surface: impl Into<Option<SurfaceId>>) -> Result<usize, Error> {
        self.bind(Kind::Texture, pattern::rebase("", pattern), surface.into())
    }

    /// Undoes every [`World::bind_material`] and [`World::bind_texture`].
    pub fn reset_bindings(&mut self) {
        self.rebind(Bindings::default());
    }

    /// The surface of something that was never baked, by the packs' own rules: its tag, else its material's name, else its
    /// main texture's name or path. `None` if none of them says; give it to [`World::add_collider`] either way.
    pub fn classify(&self, tag: Option<&str>, material: Option<&str>, texture: Option<&str>) -> Option<SurfaceId> {
        let by_texture = |path| self.claim(Kind::Texture, &Subject::texture(&pattern::join("", path), false));
        (tag.and_then(|tag| self.tagged(tag)))
            .or_else(|| self.claim(Kind::Material, &Subject::name(material?)))
            .or_else(|| by_texture(texture?))
    }

    fn tagged(&self, tag: &str) -> Option<SurfaceId> {
        self.catalog.surfaces.get(tag).map(|index| SurfaceId(index as u16)).or_else(|| {
            self.loaded().find_map(|part| {
                let at =
                    part.pack.rules().surfaces.iter().position(|surface| surface.tags.iter().any(|own| own == tag));
                part.surface(at? as u32)
            })
        })
    }

    fn claim(&self, kind: Kind, subject: &Subject) -> Option<SurfaceId> {
        let best_of = |part: &Part| {
            let compile =
                || KINDS.map(|kind| kind.patterns(part.claims(kind).iter().map(|claim| claim.pattern.as_str())));
            let &(rank, index) = part.bound.claims.get_or_init(compile)[kind as usize].matches(subject).first()?;
            Some((rank, part.surface(part.claims(kind)[index].surface)?))
        };
        let baked = || self.loaded().filter_map(best_of).min_by_key(|best| best.0).map(|best| best.1);
        self.bindings.0[kind as usize].of(subject).unwrap_or_else(baked)
    }

    fn bind(&mut self, kind: Kind, pattern: String, surface: Option<SurfaceId>) -> Result<usize, Error> {
        surface.map(|surface| self.known(surface)).transpose()?;
        let alone = kind.patterns([pattern.as_str()]);
        let subjects = self.loaded().flat_map(|part| kind.subjects(part.tables()));
        let matched = subjects.filter(|subject| !alone.matches(subject).is_empty()).count();

        let mut bindings = Bindings::clone(&self.bindings);
        let mut written = bindings.0[kind as usize].written.clone();
        written.retain(|edit| edit.0 != pattern);
        written.push((pattern, surface));
        let patterns = kind.patterns(written.iter().map(|edit| edit.0.as_str()));
        bindings.0[kind as usize] = Arc::new(Edits { written, patterns });
        self.rebind(bindings);
        Ok(matched)
    }

    fn rebind(&mut self, bindings: Bindings) {
        for part in self.parts.iter_mut().flatten().map(Arc::make_mut) {
            part.bound = Arc::new(bindings.apply(part.tables()));
        }
        self.bindings = Arc::new(bindings);
        self.rebuild_palettes();
    }
}
