//! The keys that each table takes. Any other is an error.

/// A kind of table: what messages call it, and its keys.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Keys {
    pub table: &'static str,
    pub keys: &'static [&'static str],
}

macro_rules! tables {
    ($($constant:ident $table:literal: $($key:ident)*;)*) => {
        $(pub(crate) const $constant: Keys = Keys { table: $table, keys: &[$(stringify!($key)),*] };)*

        /// Every kind of table, to hold the schema against.
        #[cfg(test)]
        pub(crate) const ALL: &[Keys] = &[$($constant),*];
    };
}

tables! {
    ROOT "the configuration":
        include world fallback impact surface effect condition scene object collider terrain mask atlas volume;
    WORLD "[world]": up units_per_metre reach tolerance roof trust_triangles;
    FALLBACK "[fallback]": surface impact decals;
    IMPACT "an impact": parent properties;
    SURFACE "a surface":
        parent friction rolling_resistance grip on tags materials textures extend footprints silent muffles color
        properties;
    EFFECT "an effect": parent sounds volume pitch min_sound_frames dust spawn track decal state properties variant;
    VARIANT "a variant": when sounds volume pitch min_sound_frames dust spawn track decal state properties;
    WHEN "`when`": strength depth impact with condition;
    DUST "`dust`": asset count;
    SPAWN "`spawn`": asset probability;
    SCENE "[[scene]]": file root prefix axes scale rotation position template conventions ignore_materials;
    OBJECT "[[object]]": name collider surface decals sheltered hidden ignore surfaces_from overlay medium;
    COLLIDER "[[collider]]": name surface surfaces_from decals sheltered;
    TERRAIN "[[terrain]]":
        name position size turn heightmap holes align flip_weights flip_heightmap tiles first_tile flip_tiles stacked
        sum_layers layers trees;
    IMAGE "an image": file samples size big_endian channels transpose flip_columns;
    LAYER "a layer": surface texture weights channel color id bits vertex_color altitude height slope invert gain;
    TREES "`trees`": surface texture radius height placements;
    MASK "[[mask]]": material uv_set color_set srgb stacked sum_layers layers;
    ATLAS "[[atlas]]": texture regions;
    REGION "a region": surface uv;
    VOLUME "[[volume]]": surface center size rotation radius replaces medium;
}
