//! All about a surface, an effect or a collider.

use underfoot::{
    Collider, ColliderInfo, ColliderKind, EffectId, EffectInfo, ImpactId, Properties, Setting, SurfaceId, SurfaceInfo,
    World,
};

use super::known::Known;
use crate::boundary::{Failure, Outcome, TypedArray, Value, export, record};

/// The most points of a terrain that one call gives: a grid of 4097 × 4097, which takes 200 MB.
const MAX_TERRAIN_POINTS: usize = 4097 * 4097;

impl From<&Properties> for Value {
    fn from(properties: &Properties) -> Self {
        let convert = |value| match value {
            underfoot::Value::Number(number) => Self::from(number),
            underfoot::Value::Numbers(numbers) => Self::list(numbers.iter().copied()),
            underfoot::Value::Bool(flag) => Self::from(flag),
            underfoot::Value::Text(text) => Self::from(text),
            _ => Self::Null,
        };
        Self::Record(properties.iter().map(|(name, value)| (name.to_owned(), convert(value))).collect())
    }
}

fn surface(info: &SurfaceInfo) -> Value {
    record! {
        name: info.name(),
        parent: info.parent(),
        friction: info.friction(),
        rollingResistance: info.rolling_resistance(),
        takesFootprints: info.takes_footprints(),
        isSilent: info.is_silent(),
        muffles: info.muffles(),
        color: info.color(),
        properties: info.properties(),
    }
}

fn setting<T, V: Into<Value>>(setting: Setting<T>, convert: impl FnOnce(T) -> V) -> Value {
    match setting {
        Setting::Unset => Value::Null,
        Setting::Off => Value::Flag(false),
        Setting::Set(value) => convert(value).into(),
    }
}

fn effect(info: &EffectInfo) -> Value {
    record! {
        name: info.name(),
        parent: info.parent(),
        variantOf: info.variant_of(),
        sounds: setting(info.sounds(), |sounds| Value::list(sounds.iter().copied())),
        volume: setting(info.volume(), Value::from),
        pitch: setting(info.pitch(), Value::from),
        minSoundFrames: setting(info.min_sound_frames(), Value::from),
        dust: setting(info.dust(), |dust| record! { asset: dust.asset, count: dust.count }),
        spawn: setting(info.spawn(), |chances| {
            Value::list(chances.iter().map(|chance| record! { asset: chance.asset, probability: chance.probability }))
        }),
        track: setting(info.track(), Value::from),
        decal: setting(info.decal(), Value::from),
        state: setting(info.state(), Value::from),
        properties: info.properties(),
    }
}

fn collider(world: &World, collider: Collider) -> Option<Value> {
    let info = world.collider_info(collider)?;
    let kind = match info.kind() {
        ColliderKind::Mesh => "mesh",
        ColliderKind::Terrain => "terrain",
        _ => "plain",
    };
    Some(record! {
        name: info.name(),
        nodeName: info.node_name(),
        kind: kind,
        pack: world.pack_of(collider),
        isSolid: info.is_solid(),
        isOverlay: info.is_overlay(),
        isHidden: info.is_hidden(),
        isProxy: info.is_proxy(),
        isTemplate: info.is_template(),
        mediumReach: info.medium_reach(),
        tag: info.tag(),
        transform: info.transform().to_matrix_f64(),
        bounds: info.bounds(),
        triangleCount: info.triangle_count(),
        materials: Value::list(info.materials()),
        terrainSize: info.terrain_size(),
        terrainSamples: info.terrain_samples(),
    })
}

fn live(world: &World, collider: Collider) -> Outcome<ColliderInfo<'_>> {
    world.collider_info(collider).ok_or_else(|| Failure::stale("collider"))
}

fn terrain_points(info: ColliderInfo, columns: usize, rows: usize) -> Outcome<impl ExactSizeIterator<Item = [f32; 3]>> {
    if info.terrain_point([0.0; 2]).is_none() {
        return Err(Failure::invalid(format!("`{}` is no terrain, or its pack has no geometry", info.name())));
    }
    if columns < 2 || rows < 2 || columns.saturating_mul(rows) > MAX_TERRAIN_POINTS {
        let rule = format!("a grid has at least 2 × 2 points, and at most {MAX_TERRAIN_POINTS}");
        return Err(Failure::invalid(format!("{rule}, not {columns} × {rows}")));
    }
    Ok((0..columns * rows).map(move |index| {
        let along_columns = (index % columns) as f64 / (columns - 1) as f64;
        let along_rows = (index / columns) as f64 / (rows - 1) as f64;
        info.terrain_point([along_columns, along_rows]).unwrap_or([f32::NAN; 3])
    }))
}

export! {
    world: World;
    fn world_surface_info(id: SurfaceId) => surface(world.surface_info(id.known(world)?));
    fn world_effect_info(id: EffectId) => effect(world.effect_info(id.known(world)?));
    fn world_collider_info(handle: Collider) => Value::from(collider(world, handle));

    fn world_surface_properties(id: SurfaceId) => Value::from(world.surface_info(id.known(world)?).properties());
    fn world_effect_properties(id: EffectId) => Value::from(world.effect_info(id.known(world)?).properties());
    fn world_impact_properties(id: ImpactId) => Value::from(world.impact_properties(id.known(world)?));

    fn world_triangles(mesh: Collider) => TypedArray(live(world, mesh)?.triangles().iter().copied());
    fn world_terrain_points(terrain: Collider, columns: usize, rows: usize) => {
        TypedArray(terrain_points(live(world, terrain)?, columns, rows)?)
    };
    fn world_ground(terrain: Collider, position: [f32; 3]) => Value::from(live(world, terrain)?.ground(position));
}
