//! Rows of the columns in which vehicles, wheels, walkers and feet are kept.

use std::collections::BTreeMap;

/// Gives out ranges of rows, for a vehicle's wheels or a walker's feet. A range is reused for another of its length.
#[derive(Debug, Default)]
pub(super) struct RowAllocator {
    rows: usize,
    /// By length: the first row of each free range.
    free: Groups<u16, Vec<usize>>,
}

clone_in_place!(RowAllocator { rows, free });

/// A map in which an entry that is absent and one that is the default mean the same.
#[derive(Debug, Default)]
pub(super) struct Groups<K, V>(pub BTreeMap<K, V>);

impl<K: Copy + Ord, V: Clone + Default> Clone for Groups<K, V> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    /// It keeps the entries that `source` lacks, emptied, and so allocates only for a key that is new to it.
    fn clone_from(&mut self, source: &Self) {
        self.0.values_mut().for_each(|value| value.clone_from(&V::default()));
        for (&key, value) in &source.0 {
            self.0.entry(key).or_default().clone_from(value);
        }
    }
}

impl RowAllocator {
    /// Gives the first row.
    pub fn allocate(&mut self, length: u16) -> usize {
        if let Some(first) = self.free.0.get_mut(&length).and_then(Vec::pop) {
            return first;
        }
        let first = self.rows;
        self.rows += usize::from(length);
        first
    }

    pub fn free(&mut self, first: usize, length: u16) {
        self.free.0.entry(length).or_default().push(first);
    }
}

/// Writes to a row that is in a column, or just past its end.
pub(super) fn set_or_push<T>(column: &mut Vec<T>, row: usize, value: T) {
    match column.get_mut(row) {
        Some(old) => *old = value,
        None => column.push(value),
    }
}

/// The rows that pass a test, written to the front of `scratch` without a branch that could be mispredicted.
#[inline]
pub(super) fn select<'a, T>(column: &[T], scratch: &'a mut Vec<u32>, passes: impl Fn(&T) -> bool) -> &'a [u32] {
    scratch.resize(column.len(), 0);
    let selected = scratch.as_mut_slice();
    let mut count = 0;
    for (row, item) in (0..).zip(column) {
        selected[count] = row;
        count += usize::from(passes(item));
    }
    &selected[..count]
}
