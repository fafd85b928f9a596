//! The patterns by which the game has bound materials and textures at run time.

use std::collections::BTreeSet;
use std::sync::Arc;

use underfoot_format::pattern::{Patterns, Subject};
use underfoot_format::tables::Tables;

use super::Notice;
use crate::SurfaceId;
use crate::world::loaded::{NameKind, Rebound};

/// A pattern, and the surface that it binds to. With none it unbinds.
pub(crate) type Binding = (String, Option<SurfaceId>);

/// The bindings of one kind, oldest first.
#[derive(Default)]
struct OfKind {
    written: Vec<Binding>,
    patterns: Patterns,
}

/// By [`NameKind`].
#[derive(Clone, Default)]
pub(crate) struct Bindings([Arc<OfKind>; 2]);

impl Bindings {
    /// What the newest binding that matches a name binds it to.
    pub fn newest(&self, kind: NameKind, subject: &Subject) -> Option<Option<SurfaceId>> {
        let bindings = &self.0[kind as usize];
        let newest = bindings.patterns.matches(subject).iter().map(|&(_, index)| index).max()?;
        Some(bindings.written[newest].1)
    }

    /// These, and a newer one.
    pub fn with(&self, kind: NameKind, pattern: String, surface: Option<SurfaceId>) -> Self {
        let mut written = self.0[kind as usize].written.clone();
        written.retain(|(earlier, _)| *earlier != pattern);
        written.push((pattern, surface));
        self.replacing(kind, written)
    }

    /// Those of one kind, oldest first.
    pub fn written(&self, kind: NameKind) -> &[Binding] {
        &self.0[kind as usize].written
    }

    /// These, with others for one kind.
    pub fn replacing(&self, kind: NameKind, written: Vec<Binding>) -> Self {
        let patterns = kind.patterns(written.iter().map(|(pattern, _)| pattern.as_str()));
        let mut bindings = self.clone();
        bindings.0[kind as usize] = Arc::new(OfKind { written, patterns });
        bindings
    }

    /// What they make of a pack's names.
    pub fn apply(&self, tables: &Tables) -> Rebound {
        let mut rebound = Rebound::default();
        for kind in self.kinds_in_use() {
            let subjects = (0..).zip(kind.subjects(tables));
            rebound[kind as usize]
                .extend(subjects.filter_map(|(index, name)| Some((index, self.newest(kind, &name)?))));
        }
        rebound
    }

    /// The patterns of one kind that match something in any of these packs.
    pub fn in_use<'a>(&self, kind: NameKind, packs: impl IntoIterator<Item = &'a Tables<'a>>) -> BTreeSet<&str> {
        let bindings = &self.0[kind as usize];
        if bindings.written.is_empty() {
            return BTreeSet::new();
        }
        let subjects = packs.into_iter().flat_map(|tables| kind.subjects(tables));
        let matches = subjects.flat_map(|subject| bindings.patterns.matches(&subject));
        matches.map(|(_, index)| bindings.written[index].0.as_str()).collect()
    }

    /// Tells of the bindings of one kind whose patterns were in use, and match nothing in these packs.
    pub fn unused<'a>(
        &self,
        kind: NameKind,
        were_in_use: &BTreeSet<&str>,
        packs: impl IntoIterator<Item = &'a Tables<'a>>,
    ) -> Vec<Notice> {
        let in_use = self.in_use(kind, packs);
        let patterns = self.written(kind).iter().map(|(pattern, _)| pattern.as_str());
        let unused = patterns.filter(|pattern| were_in_use.contains(pattern) && !in_use.contains(pattern));
        unused.map(|pattern| Notice::BindingUnused(pattern.into())).collect()
    }

    fn kinds_in_use(&self) -> impl Iterator<Item = NameKind> {
        NameKind::ALL.into_iter().filter(|&kind| !self.0[kind as usize].written.is_empty())
    }
}
