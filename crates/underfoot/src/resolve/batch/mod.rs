//! The batch path.
//!
//! What a lookup costs is mispredicted branches and cache misses that wait on each other. So a batch is cut into chunks,
//! a chunk's hits are sorted into lists by the work that they need, each list goes through one tight kernel, and what a
//! stage will read is fetched by the stage before.

mod aims;
mod blend;
mod by_pack;
mod casts;
mod chunk;
mod circumstances;
mod covers;
mod lent;
mod listed;
mod locate;
mod media;
mod memory;
mod occupancy;
mod origins;
mod responses;
mod roofs;
mod routes;
mod scans;
mod scratch;
mod stages;
mod stops;
mod tasks;
mod terrains;
#[cfg(feature = "threads")]
mod threads;
mod through;
mod treads;
mod triangles;
mod trunks;

pub use self::lent::{JobSystem, LentScratch};
pub use self::listed::Listed;
pub use self::memory::free_thread_scratch;
use self::memory::with_thread_memory;
pub use self::scratch::Scratch;
use crate::{AnswerColumns, Answers, Cast, CastColumns, Error, Hit, HitColumns, MAX_CROSSINGS, World};

/// What a batch asks.
#[derive(Clone, Copy)]
pub enum Batch<'a> {
    /// A row for each hit.
    Hits(&'a HitColumns<'a>),
    /// A row for each cast.
    Casts(&'a CastColumns<'a>),
    /// So many rows of crossings for each cast.
    Through(&'a CastColumns<'a>, usize),
    /// As `Hits`, for those that are not in columns.
    ListedHits(Listed<'a, Hit>),
    /// As `Casts`, likewise.
    ListedCasts(Listed<'a, Cast>),
    /// As `Through`, likewise.
    ListedThrough(Listed<'a, Cast>, usize),
}

impl Batch<'_> {
    /// How many rows of answers it takes, or why it cannot be answered.
    pub fn rows(self) -> Result<usize, Error> {
        match self {
            Self::Hits(hits) => Ok(hits.len()),
            Self::Casts(casts) => Ok(casts.len()),
            Self::Through(casts, most) => rows_through(casts.len(), most),
            Self::ListedHits(hits) => Ok(hits.len),
            Self::ListedCasts(casts) => Ok(casts.len),
            Self::ListedThrough(casts, most) => rows_through(casts.len, most),
        }
    }

    /// Whether its answers have contacts.
    pub fn is_of_casts(self) -> bool {
        !matches!(self, Self::Hits(_) | Self::ListedHits(_))
    }

    /// Fills columns that fit it, in the caller's scratch or else in that of each thread.
    pub fn answer(self, world: &World, scratch: Option<&mut Scratch>, columns: AnswerColumns) -> Result<(), Error> {
        let rows = self.rows()?;
        columns.check(rows, if self.is_of_casts() { rows } else { 0 })?;
        match scratch {
            Some(scratch) => scratch.fill(world, self, columns),
            None => world.fill(self, columns),
        }
        Ok(())
    }
}

/// The rows of answers that `most` crossings of each cast take.
fn rows_through(casts: usize, most: usize) -> Result<usize, Error> {
    if !(1..=MAX_CROSSINGS).contains(&most) {
        return Err(Error::invalid(format!("a cast takes from 1 to {MAX_CROSSINGS} crossings, not {most}")));
    }
    casts.checked_mul(most).ok_or_else(|| Error::invalid(format!("{casts} casts are too many")))
}

impl World {
    /// Answers a batch of [`Hits`](crate::Hits) or [`HitColumns`], filling the columns that `answers` wants.
    ///
    /// Once a thread has resolved a batch and `answers` has had one as large, it allocates nothing unless it is split over
    /// threads: see [`World::allow_threads`]. A bad hit is not an error, but an answer whose source is
    /// [`Source::Invalid`](crate::Source::Invalid).
    pub fn resolve<'a>(&self, hits: impl Into<HitColumns<'a>>, answers: &mut Answers) {
        let hits = hits.into();
        self.fill(Batch::Hits(&hits), answers.resize(hits.len(), 0));
    }

    /// Answers a batch as [`World::resolve`] does, into the caller's own arrays.
    ///
    /// # Errors
    ///
    /// If the surfaces, or another column that is not empty, are not as many as the hits. Nothing is then written.
    pub fn resolve_into<'a>(&self, hits: impl Into<HitColumns<'a>>, columns: AnswerColumns) -> Result<(), Error> {
        Batch::Hits(&hits.into()).answer(self, None, columns)
    }

    /// Answers a batch of [`Casts`](crate::Casts) or [`CastColumns`] as [`World::resolve`] does hits, and fills the columns of
    /// their [contacts](Answers::contact) too. One that meets nothing has the source [`Source::Miss`](crate::Source::Miss).
    pub fn cast<'a>(&self, casts: impl Into<CastColumns<'a>>, answers: &mut Answers) {
        let casts = casts.into();
        self.fill(Batch::Casts(&casts), answers.resize(casts.len(), casts.len()));
    }

    /// Answers a batch as [`World::cast`] does, into the caller's own arrays.
    ///
    /// # Errors
    ///
    /// As [`World::resolve_into`].
    pub fn cast_into<'a>(&self, casts: impl Into<CastColumns<'a>>, columns: AnswerColumns) -> Result<(), Error> {
        Batch::Casts(&casts.into()).answer(self, None, columns)
    }

    /// Answers everything that each cast passes through, as [`World::crossings`] does, up to `most` for each.
    ///
    /// Each cast has `most` rows, so its crossings start at row `most` times its index. The rows after its last crossing are
    /// misses, and all the rows of an invalid cast are invalid.
    ///
    /// # Errors
    ///
    /// If `most` is 0 or over [`MAX_CROSSINGS`].
    pub fn cast_through<'a>(
        &self,
        casts: impl Into<CastColumns<'a>>,
        most: usize,
        answers: &mut Answers,
    ) -> Result<(), Error> {
        let casts = casts.into();
        let rows = rows_through(casts.len(), most)?;
        self.cast_through_into(casts, most, answers.resize(rows, rows))
    }

    /// Answers a batch as [`World::cast_through`] does, into the caller's own arrays.
    ///
    /// # Errors
    ///
    /// As [`World::cast_through`] and [`World::resolve_into`], with `most` rows for each cast.
    pub fn cast_through_into<'a>(
        &self,
        casts: impl Into<CastColumns<'a>>,
        most: usize,
        columns: AnswerColumns,
    ) -> Result<(), Error> {
        Batch::Through(&casts.into(), most).answer(self, None, columns)
    }

    fn fill(&self, batch: Batch, rows: AnswerColumns) {
        let on_this_thread =
            |first, rows: AnswerColumns| with_thread_memory(|memory| memory.fill(self, batch, first, rows));
        #[cfg(feature = "threads")]
        if self.threads {
            return threads::split_if_worthwhile(rows, on_this_thread);
        }
        on_this_thread(0, rows);
    }
}
