//! Runs the built `underfoot` command as a user would. One module a topic, in one program so that it links once.

mod bake;
mod bench;
mod calls;
mod casts;
mod check;
mod defaults;
#[cfg(unix)]
mod destinations;
mod explain;
mod export;
mod gates;
mod godot;
mod images;
mod init;
mod init_terrains;
mod inspect;
mod kits;
#[cfg(unix)]
mod limits;
mod manual;
mod map;
mod odd_levels;
mod query;
mod report;
mod responses;
mod sandbox;
mod saved_files;
mod simulate;
mod terrains;
mod watch;
