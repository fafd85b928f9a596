//! Writes values, and notes which names and colliders they mention.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{IdKind, Stored};
use crate::Collider;

/// The ids of one kind that have been written.
#[derive(Default)]
struct UsedIds {
    /// Their indices in the world, in the order of first use.
    indices: Vec<usize>,
    /// Where each is in that list.
    numbers: FxHashMap<usize, u32>,
}

#[derive(Default)]
pub(crate) struct Writer {
    bytes: Vec<u8>,
    /// By [`IdKind`].
    ids: [UsedIds; 5],
    colliders: BTreeSet<Collider>,
}

impl Writer {
    // As `Reader::get`.
    #[inline(never)]
    pub fn put(&mut self, value: &impl Stored) {
        value.write(self);
    }

    pub fn put_bytes(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    pub fn put_text(&mut self, text: &str) {
        self.put(&(text.len() as u32));
        self.put_bytes(text.as_bytes());
    }

    pub fn put_list<T>(&mut self, items: impl IntoIterator<Item = T>, mut put_item: impl FnMut(&mut Self, T)) {
        self.put_counted(|writer| {
            let mut count = 0;
            for item in items {
                put_item(writer, item);
                count += 1;
            }
            count
        });
    }

    /// Writes how many bytes `put_value` writes, and then those.
    pub fn put_with_length(&mut self, put_value: impl FnOnce(&mut Self)) {
        self.put_counted(|writer| {
            let start = writer.bytes.len();
            put_value(writer);
            writer.bytes.len() - start
        });
    }

    fn put_counted(&mut self, put_and_count: impl FnOnce(&mut Self) -> usize) {
        let start = self.bytes.len();
        self.put(&0u32);
        let count = put_and_count(self) as u32;
        self.bytes[start..][..size_of::<u32>()].copy_from_slice(&count.to_le_bytes());
    }

    pub(super) fn put_id(&mut self, kind: IdKind, index: usize) {
        let used = &mut self.ids[kind as usize];
        let number = *used.numbers.entry(index).or_insert_with(|| {
            used.indices.push(index);
            used.indices.len() as u32 - 1
        });
        self.put(&number);
    }

    pub(super) fn put_collider(&mut self, collider: Collider) {
        self.colliders.insert(collider);
        self.put(&collider.to_bits());
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The indices of the ids whose names must be listed, in the order that the bytes number them.
    pub fn used_ids(&self, kind: IdKind) -> &[usize] {
        &self.ids[kind as usize].indices
    }

    pub fn used_colliders(&self) -> impl Iterator<Item = Collider> + '_ {
        self.colliders.iter().copied()
    }
}
