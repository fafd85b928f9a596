//! Decals

use underfoot::frame::{Decal, DecalId, DecalSettings, PooledDecal};
use underfoot::{AssetId, Collider};

use crate::boundary::{Index, List, Out, Reserved, Vec2, Vec3};
use crate::frame::Frame;
use crate::worlds::World;

/// A decal and, if it is from the pool, its id and opacity.
type Shown = (Decal, Option<DecalId>, f32);

structs! {
    /// A decal to place or to draw.
    growing uf_decal for Shown as it {
        /// The place of its cause among the events of the frame that placed it.
        event: Index = it.0.event,
        /// In the pool, the same for as long as it shows: the low 32 bits are a place in your instances. Else 0.
        id: Option<DecalId> = it.1,
        /// The collider that it lies on, or 0.
        receiver: Option<Collider> = it.0.receiver,
        /// Which decal.
        asset: AssetId = it.0.asset,
        /// Its centre, already lifted.
        position: Vec3 = it.0.position,
        /// The way that it faces, of length 1.
        normal: Vec3 = it.0.normal,
        /// The way that its toes point, of length 1.
        forward: Vec3 = it.0.forward,
        /// The walker's or the strike's scale.
        scale: f32 = it.0.scale,
        /// How far it was lifted along the normal.
        lift: f32 = it.0.lift,
        /// From 1, intact, down to 0.
        opacity: f32 = it.2,
        /// Flip it from side to side: it is a left foot's track.
        mirrored: bool = it.0.mirrored,
        _reserved: Reserved<3> = Reserved,
    };

    /// How many decals the pool keeps, and which it takes.
    growing uf_decal_settings for DecalSettings as it {
        /// How many of the newest stay opaque.
        intact: u32,
        /// How many before those are dimmed.
        dimmed: u32,
        /// How many before those may be fading out.
        fading: u32,
        /// The seconds that fading out takes.
        fade_time: f32,
        /// Rejects a decal with a corner farther than this from its receiver. Infinity, the default, checks none.
        max_overhang: f32 = it.max_overhang.unwrap_or(f32::INFINITY),
        /// The width and length of a decal with no size of its own.
        default_size: Vec2,
    } => DecalSettings::new().intact(intact).dimmed(dimmed).fading(fading).fade_time(fade_time).default_size(default_size)
        .max_overhang((max_overhang != f32::INFINITY).then_some(max_overhang)),
        default uf_decal_settings_defaults = DecalSettings::new();
}

functions! {
    /// The last frame's new decals, for an engine with a pool of its own.
    fn uf_frame_new_decals(frame: &Frame, decals[capacity]: List<Shown>, count: Out<usize>) {
        count.set(decals.fill(frame.inner.commands().decals().iter().map(|&decal| (decal, None, 1.0))));
    }

    /// The pool's decals to draw, oldest first.
    fn uf_frame_pooled_decals(frame: &Frame, decals[capacity]: List<Shown>, count: Out<usize>) {
        let shown = |pooled: &PooledDecal| (pooled.decal, Some(pooled.id), pooled.opacity);
        count.set(decals.fill(frame.inner.decals.all().iter().map(shown)));
    }

    /// The decals that left the pool in the last frame. Hide these first: their places may be in use again.
    fn uf_frame_removed_decals(frame: &Frame, decals[capacity]: List<DecalId>, count: Out<usize>) {
        count.set(decals.fill(frame.inner.decals.removed().iter().copied()));
    }

    /// Changes the pool's settings, from the next frame on.
    fn uf_frame_set_decal_settings(frame: &mut Frame, settings: DecalSettings) {
        frame.inner.decals.set_settings(settings)?;
    }

    /// Gives a decal a size of its own, at scale 1.
    fn uf_frame_set_decal_size(frame: &mut Frame, world: &World, asset: AssetId, width: f32, length: f32) {
        frame.inner.decals.set_size(world, asset, [width, length])?;
    }

    /// Has the next frame empty the pool.
    fn uf_frame_clear_decals(frame: &mut Frame) {
        frame.inner.decals.clear();
    }
}
