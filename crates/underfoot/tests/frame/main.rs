//! The frame loop, through its public API.

mod casts;
mod collisions;
mod counting;
mod decals;
mod effects;
mod engine;
mod feet;
mod game;
mod level;
mod marks;
mod media;
mod park;
mod rollback;
mod saves;
mod schedules;
#[path = "../runtime/sealing.rs"]
mod sealing;
mod settling;
mod travel;
mod treads;
mod tyres;
mod units;
mod voices;
mod wheels;
mod whole;
mod wild_values;
