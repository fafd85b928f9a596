//! Packs and configurations of every released format version, which must go on giving the answers stored beside them.

mod casts;
mod packs;
mod saves;
mod sections;
mod v1;
mod v2;
