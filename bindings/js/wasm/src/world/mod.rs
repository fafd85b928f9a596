//! The calls of a pack and a world.

mod batches;
mod edits;
mod explain;
mod hits;
mod info;
mod known;
mod names;
mod packs;
mod saves;
