//! Batches, which go in and come out as typed arrays.

use std::cell::RefCell;

use bytemuck::Pod;
use underfoot::internal::{CAST_COLUMN_NAMES, COLUMN_NAMES};
use underfoot::{Answers, Blend, CastColumns, Error, HitColumns, Want, World};

use crate::boundary::{Failure, Outcome, Read, Reply, Request, TypedArray, Value, Write, export, write_each};

/// In the order of their bits in a request.
const WANTS: [Want; 8] = [
    Want::SOURCES,
    Want::COLLIDERS,
    Want::EFFECTS,
    Want::DECALS,
    Want::FRICTIONS,
    Want::MEDIA,
    Want::SHELTER,
    Want::BLENDS,
];

thread_local! {
    /// One for each set of columns that has been wanted, so that only a larger batch allocates.
    static ANSWERS: RefCell<Vec<(Want, Answers)>> = const { RefCell::new(Vec::new()) };
}

impl Read<'_> for Want {
    fn read(request: &mut Request) -> Outcome<Self> {
        let bits: u8 = request.read()?;
        let wanted = (0..WANTS.len()).filter(|bit| bits >> bit & 1 == 1);
        Ok(wanted.fold(Self::SURFACES, |want, bit| want | WANTS[bit]))
    }
}

/// The first `count` rows of a typed array, which may be longer.
fn first_rows<'a, T>(rows: &'a [T], count: usize, name: &str) -> Outcome<&'a [T]> {
    rows.get(..count)
        .ok_or_else(|| Failure::invalid(format!("`{name}` has {} rows for a batch of {count}", rows.len())))
}

/// Reads a column, and adds it to the batch if it is given.
fn add_column<'a, Batch, T: Pod>(
    request: &mut Request<'a>,
    batch: Batch,
    (name, count): (&str, usize),
    add: fn(Batch, &'a [T]) -> Result<Batch, Error>,
) -> Outcome<Batch> {
    match request.read()? {
        Some(rows) => Ok(add(batch, first_rows(rows, count, name)?)?),
        None => Ok(batch),
    }
}

impl<'a> Read<'a> for HitColumns<'a> {
    fn read(request: &mut Request<'a>) -> Outcome<Self> {
        let count = request.read()?;
        let hits = Self::new(first_rows::<[f32; 3]>(request.read()?, count, "positions")?);
        let hits = add_column(request, hits, ("colliders", count), Self::colliders)?;
        let hits = add_column(request, hits, ("triangles", count), Self::triangles)?;
        let hits = add_column(request, hits, ("impacts", count), Self::impacts)?;
        let hits = add_column(request, hits, ("strengths", count), Self::strengths)?;
        add_column(request, hits, ("otherSurfaces", count), Self::other_surfaces)
    }
}

impl<'a> Read<'a> for CastColumns<'a> {
    fn read(request: &mut Request<'a>) -> Outcome<Self> {
        let count = request.read()?;
        let casts = Self::new(first_rows::<[f32; 3]>(request.read()?, count, "positions")?);
        let casts = add_column(request, casts, ("vectors", count), Self::vectors)?;
        let casts = add_column(request, casts, ("widths", count), Self::widths)?;
        let casts = casts.samples(request.read::<Option<_>>()?.unwrap_or_default());
        let casts = add_column(request, casts, ("colliders", count), Self::colliders)?;
        let casts = add_column(request, casts, ("skips", count), Self::skips)?;
        let casts = add_column(request, casts, ("impacts", count), Self::impacts)?;
        let casts = add_column(request, casts, ("strengths", count), Self::strengths)?;
        add_column(request, casts, ("otherSurfaces", count), Self::other_surfaces)
    }
}

/// The answers at this index of [`ANSWERS`].
struct Answered(usize);

fn answer(want: Want, fill: impl FnOnce(&mut Answers) -> Result<(), Error>) -> Outcome<Answered> {
    ANSWERS.with_borrow_mut(|all| {
        let index = all.iter().position(|(wanted, _)| *wanted == want).unwrap_or(all.len());
        if index == all.len() {
            all.push((want, Answers::with(want)));
        }
        fill(&mut all[index].1)?;
        Ok(Answered(index))
    })
}

fn plain<T: Pod>(column: &[T]) -> impl Write {
    TypedArray(column.iter().copied())
}

fn flags(column: &[bool]) -> impl Write {
    TypedArray(column.iter().map(|&flag| u8::from(flag)))
}

impl Write for Answered {
    fn write(self, reply: &mut Reply) {
        ANSWERS.with_borrow(|all| write_columns(&all[self.0].1, reply));
    }
}

fn write_columns(answers: &Answers, reply: &mut Reply) {
    write_each!(
        reply,
        answers.len(),
        plain(answers.surfaces()),
        TypedArray(answers.sources().iter().map(|&source| source as u8)),
        plain(answers.colliders()),
        plain(answers.effects()),
        flags(answers.decals()),
        plain(answers.frictions()),
        plain(answers.rolling_resistances()),
        plain(answers.media()),
        plain(answers.depths()),
        plain(answers.medium_effects()),
        flags(answers.sheltered()),
        TypedArray(answers.blends().iter().map(Blend::surfaces)),
        TypedArray(answers.blends().iter().map(Blend::weights)),
        TypedArray(answers.blends().iter().map(Blend::friction)),
        TypedArray(answers.blends().iter().map(Blend::rolling_resistance)),
        plain(answers.points()),
        plain(answers.normals()),
        plain(answers.distances()),
        plain(answers.triangles()),
        flags(answers.fronts()),
    );
}

export! {
    world: World;
    fn world_resolve(hits: HitColumns, want: Want) => answer(want, |answers| Ok(world.resolve(hits, answers)))?;
    fn world_cast(casts: CastColumns, want: Want) => answer(want, |answers| Ok(world.cast(casts, answers)))?;
    fn world_cast_through(casts: CastColumns, most: usize, want: Want) => {
        answer(want, |answers| world.cast_through(casts, most, answers))?
    };
}

// The package's tests hold its columns to these.
export! {
    fn column_names() => Value::list(COLUMN_NAMES.iter().chain(CAST_COLUMN_NAMES).copied());
}
