//! The runtime, tested through its public API.
//!
//! `level` describes and bakes random small levels, `naive` answers hits on them by brute force, `yard` is a level made by
//! rule, and `agreement` holds the batch path equal to the single-hit calls. The other modules are tests, a topic each.

mod agreement;
mod level;
mod naive;
mod sealing;
mod yard;

mod casts;
mod collider_edits;
mod damaged_packs;
mod determinism;
mod extremes;
mod limits;
mod precision;
mod random_edits;
mod random_levels;
mod responses;
mod rule_edits;
mod saves;
mod small_stacks;
mod stories;
mod streaming;
mod threads;
mod ties;
mod verdicts;
mod wild_values;
