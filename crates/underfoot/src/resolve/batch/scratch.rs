//! Batches in working memory that the caller owns.

use std::fmt;

use super::memory::Memory;
use super::{Batch, LentScratch, rows_through};
use crate::{AnswerColumns, Answers, CastColumns, Error, HitColumns, World};

/// The working memory of a batch, about two megabytes, for an engine that wants to own it.
///
/// [`World::resolve`] keeps one for each thread that has called it. With a `Scratch` of your own, such as one for each worker
/// of a job system, a batch uses no thread's storage, is never split over threads, and allocates nothing. It serves any world.
pub struct Scratch(pub(super) Storage);

pub(super) enum Storage {
    Owned(Box<Memory>),
    Lent(LentScratch),
}

impl Scratch {
    /// Allocates it.
    pub fn new() -> Self {
        Self(Storage::Owned(bytemuck::zeroed_box()))
    }

    /// As [`World::resolve`], on the calling thread.
    pub fn resolve<'a>(&mut self, world: &World, hits: impl Into<HitColumns<'a>>, answers: &mut Answers) {
        let hits = hits.into();
        self.fill(world, Batch::Hits(&hits), answers.resize(hits.len(), 0));
    }

    /// As [`World::resolve_into`], on the calling thread.
    ///
    /// # Errors
    ///
    /// As [`World::resolve_into`].
    pub fn resolve_into<'a>(
        &mut self,
        world: &World,
        hits: impl Into<HitColumns<'a>>,
        columns: AnswerColumns,
    ) -> Result<(), Error> {
        Batch::Hits(&hits.into()).answer(world, Some(self), columns)
    }

    /// As [`World::cast`], on the calling thread.
    pub fn cast<'a>(&mut self, world: &World, casts: impl Into<CastColumns<'a>>, answers: &mut Answers) {
        let casts = casts.into();
        self.fill(world, Batch::Casts(&casts), answers.resize(casts.len(), casts.len()));
    }

    /// As [`World::cast_into`], on the calling thread.
    ///
    /// # Errors
    ///
    /// As [`World::resolve_into`].
    pub fn cast_into<'a>(
        &mut self,
        world: &World,
        casts: impl Into<CastColumns<'a>>,
        columns: AnswerColumns,
    ) -> Result<(), Error> {
        Batch::Casts(&casts.into()).answer(world, Some(self), columns)
    }

    /// As [`World::cast_through`], on the calling thread.
    ///
    /// # Errors
    ///
    /// As [`World::cast_through`].
    pub fn cast_through<'a>(
        &mut self,
        world: &World,
        casts: impl Into<CastColumns<'a>>,
        most: usize,
        answers: &mut Answers,
    ) -> Result<(), Error> {
        let casts = casts.into();
        let rows = rows_through(casts.len(), most)?;
        self.cast_through_into(world, casts, most, answers.resize(rows, rows))
    }

    /// As [`World::cast_through_into`], on the calling thread.
    ///
    /// # Errors
    ///
    /// As [`World::cast_through_into`].
    pub fn cast_through_into<'a>(
        &mut self,
        world: &World,
        casts: impl Into<CastColumns<'a>>,
        most: usize,
        columns: AnswerColumns,
    ) -> Result<(), Error> {
        Batch::Through(&casts.into(), most).answer(world, Some(self), columns)
    }

    pub(super) fn fill(&mut self, world: &World, batch: Batch, rows: AnswerColumns) {
        match &mut self.0 {
            Storage::Owned(memory) => {
                memory.fill(world, batch, 0, rows);
            }
            Storage::Lent(lent) => lent.fill(world, batch, rows),
        }
    }
}

impl Default for Scratch {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Scratch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scratch").finish_non_exhaustive()
    }
}
