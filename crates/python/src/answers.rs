//! A batch's answers, whose columns NumPy reads in place.

use std::sync::{Arc, Mutex, PoisonError};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use underfoot::{Blend, Source, Want};

/// A larger batch's memory is freed rather than kept for the next: this many hits are 24 MiB, or 56 with blends.
const MOST_SPARE_HITS: usize = 1 << 20;

// `_answers.py` spells out this layout, which is `repr(C)`.
const _: () = assert!(size_of::<Blend>() == 32);

/// The columns of the last batch that Python let go of. Fresh memory would cost a page fault for every 170 hits, which is
/// as much as answering them.
#[derive(Clone, Default)]
pub(crate) struct Spare(Arc<Mutex<Option<(Want, underfoot::Answers)>>>);

impl Spare {
    fn swap(&self, other: Option<(Want, underfoot::Answers)>) -> Option<(Want, underfoot::Answers)> {
        std::mem::replace(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner), other)
    }
}

#[pyclass(frozen, module = "underfoot._native")]
pub(crate) struct Answers {
    pub columns: underfoot::Answers,
    want: Want,
    spare: Spare,
}

impl Answers {
    /// Room for the columns with these names.
    pub fn new(names: &[String], spare: &Spare) -> PyResult<Self> {
        let want = names.iter().try_fold(Want::SURFACES, |all, name| want(name).map(|one| all | one))?;
        let kept = spare.swap(None).filter(|kept| kept.0 == want);
        let columns = kept.map_or_else(|| underfoot::Answers::with(want), |kept| kept.1);
        Ok(Self { columns, want, spare: spare.clone() })
    }
}

impl Drop for Answers {
    fn drop(&mut self) {
        if self.columns.len() <= MOST_SPARE_HITS {
            self.spare.swap(Some((self.want, std::mem::take(&mut self.columns))));
        }
    }
}

#[pymethods]
impl Answers {
    fn __len__(&self) -> usize {
        self.columns.len()
    }

    /// Where a column starts, if it was filled. It stays there, unchanged, while this object lives.
    fn address(&self, name: &str) -> PyResult<Option<usize>> {
        fn start<T>(column: &[T]) -> usize {
            column.as_ptr().expose_provenance()
        }
        let columns = &self.columns;
        Ok(self.want.contains(want(name)?).then(|| match name {
            "sources" => start(columns.sources()),
            "colliders" => start(columns.colliders()),
            "effects" => start(columns.effects()),
            "decals" => start(columns.decals()),
            "frictions" => start(columns.frictions()),
            "rolling_resistances" => start(columns.rolling_resistances()),
            "blends" => start(columns.blends()),
            _ => start(columns.surfaces()),
        }))
    }
}

fn want(name: &str) -> PyResult<Want> {
    Ok(match name {
        "surfaces" => Want::SURFACES,
        "sources" => Want::SOURCES,
        "colliders" => Want::COLLIDERS,
        "effects" => Want::EFFECTS,
        "decals" => Want::DECALS,
        "frictions" | "rolling_resistances" => Want::FRICTIONS,
        "blends" => Want::BLENDS,
        _ => {
            let known = "surfaces, sources, colliders, effects, decals, frictions, rolling_resistances and blends";
            return Err(PyValueError::new_err(format!("no column is named `{name}`; there are {known}")));
        }
    })
}

/// Each source's number and name.
#[pyfunction]
pub(crate) fn source_names() -> Vec<(u8, &'static str)> {
    use Source::*;
    let all = [Invalid, Volume, Override, Overlay, Tag, Mask, Atlas, Material, Texture, Tree, Terrain, Fallback];
    all.into_iter().map(|source| (source as u8, source.name())).collect()
}
