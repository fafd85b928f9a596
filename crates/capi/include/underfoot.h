// underfoot: what is under this foot, wheel or bullet? For C99 and C++11.
// Generated from the library's source by `just bindings`. Do not edit.
//
// - A function gives UF_OK or another status, and then `uf_last_error` says why. Its results are its last arguments,
//   and a call that fails writes none. Null, where it is not allowed, is UF_INVALID_ARGUMENT.
// - A handle that a function makes is yours to `_free`, once. Freeing null does nothing. While a call takes a handle
//   without `const`, no other thread may use that handle.
// - Start a struct from its `_init` function, if it has one. That sets the defaults, and zeroes the `reserved` members,
//   which must stay zero and which a later release may rename and use.
// - A struct that starts with `size` may grow in later releases, so it needs `_init` even if the library will fill it.
//   In an array that the library fills, only the first one does.
// - Later releases only add, so a program that was built with this header runs with their libraries. Any enum may gain
//   values: give each `switch` a default, and read nothing into their order.
// - A function that takes `capacity` and `count` writes as many items as fit, and sets `count` to how many there are.
// - Strings and paths are UTF-8. Positions are relative to the world's origin. A quaternion is x, y, z, w. A transform
//   is a 4 x 4 matrix, column after column, with the position in elements 12 to 14.
// - The id 0 stands for none, except for a surface and a key. UF_NO_SURFACE is UF_INVALID_ARGUMENT, unless a function
//   says what it does with no surface.

#ifndef UNDERFOOT_H
#define UNDERFOOT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The release of this header.
#define UF_VERSION_MAJOR 0
#define UF_VERSION_MINOR 1
#define UF_VERSION_PATCH 0
#define UF_VERSION (UF_VERSION_MAJOR * 1000000u + UF_VERSION_MINOR * 1000u + UF_VERSION_PATCH)

/// No surface.
#define UF_NO_SURFACE UINT16_MAX
/// No triangle, material, mesh, parent or cap.
#define UF_NO_INDEX UINT32_MAX
/// The stride of a column that has one value for all hits.
#define UF_STRIDE_SAME SIZE_MAX

#define UF_DEFINE_INIT(type, defaults) \
    static inline type type##_init(void) { \
        type value; \
        memset(&value, 0, sizeof value); \
        value.size = sizeof value; \
        defaults(&value); \
        return value; \
    }

/// Text with no NUL at its end: print it with "%.*s". It lasts until the handle that gave it is changed or freed.
typedef struct uf_text {
    const char *data;
    size_t length;
} uf_text;

/// A surface: a number from 0, with no gaps.
typedef uint16_t uf_surface;
/// A kind of impact: a number from 1, with no gaps.
typedef uint16_t uf_impact;
/// An effect: a number from 1, with no gaps.
typedef uint32_t uf_effect;
/// A clip, particles, a spawn, a decal or a state: a number from 1, with no gaps.
typedef uint32_t uf_asset;
/// A condition, such as rain.
typedef uint32_t uf_condition;
/// The name of a property.
typedef uint32_t uf_key;
/// A pack that a world has loaded.
typedef uint32_t uf_pack_id;
/// A volume or a painted disc that was added at run time.
typedef uint64_t uf_patch;
/// A collider. It goes stale when the collider is removed.
typedef uint64_t uf_collider;
/// A vehicle. The low 32 bits are a small index that no other live one has.
typedef uint64_t uf_vehicle;
/// A walker. The low 32 bits are a small index that no other live one has.
typedef uint64_t uf_walker;
/// A source of strikes' sounds.
typedef uint64_t uf_emitter;
/// A decal in the pool.
typedef uint64_t uf_decal_id;

/// What a call came to.
typedef int32_t uf_status;
enum {
    /// It worked.
    UF_OK = 0,
    /// A file could not be read or written.
    UF_IO = 1,
    /// The bytes are not a pack.
    UF_NOT_A_PACK = 2,
    /// The pack ends early.
    UF_TRUNCATED = 3,
    /// The pack, or a struct, is from a later release.
    UF_NEWER_VERSION = 4,
    /// The pack contradicts itself or its checksums.
    UF_DAMAGED = 5,
    /// Nothing has that name.
    UF_UNKNOWN_NAME = 6,
    /// The handle or id is of something that is gone.
    UF_STALE = 7,
    /// An argument makes no sense, such as a null pointer.
    UF_INVALID_ARGUMENT = 8,
    /// The world would pass one of its limits.
    UF_LIMIT = 9,
    /// The bake found errors in its inputs.
    UF_BAKE_FAILED = 10,
    /// A bug in underfoot. Free whatever the call was changing.
    UF_PANIC = 11,
};

/// What decided a surface.
typedef uint8_t uf_source;
enum {
    UF_SOURCE_INVALID = 0,
    UF_SOURCE_VOLUME = 1,
    UF_SOURCE_OVERRIDE = 2,
    UF_SOURCE_OVERLAY = 3,
    UF_SOURCE_TAG = 4,
    UF_SOURCE_MASK = 5,
    UF_SOURCE_ATLAS = 6,
    UF_SOURCE_MATERIAL = 7,
    UF_SOURCE_TEXTURE = 8,
    UF_SOURCE_TREE = 9,
    UF_SOURCE_TERRAIN = 10,
    UF_SOURCE_FALLBACK = 11,
};

/// What shape a collider has.
typedef uint8_t uf_collider_kind;
enum {
    UF_COLLIDER_KIND_MESH = 0,
    UF_COLLIDER_KIND_TERRAIN = 1,
    UF_COLLIDER_KIND_PLAIN = 2,
};

/// Which of a wheel's two loops.
typedef uint8_t uf_loop_kind;
enum {
    UF_LOOP_KIND_ROLL = 0,
    UF_LOOP_KIND_SKID = 1,
};

/// What to do with a loop.
typedef uint8_t uf_loop_action;
enum {
    UF_LOOP_ACTION_START = 0,
    UF_LOOP_ACTION_CHANGE = 1,
    UF_LOOP_ACTION_STOP = 2,
};

/// Why a step was not taken.
typedef uint8_t uf_skip;
enum {
    UF_SKIP_NONE = 0,
    UF_SKIP_INACTIVE = 1,
    UF_SKIP_STATE = 2,
    UF_SKIP_WAITING = 3,
    UF_SKIP_NOT_GROUND = 4,
    UF_SKIP_REPLACED = 5,
};

/// What a texture coordinate outside 0 to 1 reads.
typedef uint8_t uf_wrap;
enum {
    UF_WRAP_REPEAT = 0,
    UF_WRAP_CLAMP = 1,
    UF_WRAP_MIRROR = 2,
};

/// A baked level. A world keeps its packs alive, so a pack may be freed as soon as it is loaded.
typedef struct uf_pack uf_pack;
uf_status uf_pack_free(uf_pack *handle);

/// Packs, and the edits over them. Any number of threads may query one, while none edits it.
typedef struct uf_world uf_world;
uf_status uf_world_free(uf_world *handle);

/// Hands a world from a thread that edits to threads that query. Any thread may use it at any time.
typedef struct uf_shared_world uf_shared_world;
uf_status uf_shared_world_free(uf_shared_world *handle);

/// A simulation's wheels, feet and decals. Each frame: begin, find the contacts that are due, resolve, and act on the
/// commands. Once it has seen its busiest frame, it allocates nothing.
typedef struct uf_frame uf_frame;
uf_status uf_frame_free(uf_frame *handle);

/// Nodes, meshes and materials, which refer to each other by index. The bake checks them.
typedef struct uf_scene_data uf_scene_data;
uf_status uf_scene_data_free(uf_scene_data *handle);

/// Vertices, and runs of triangles over them.
typedef struct uf_mesh_data uf_mesh_data;
uf_status uf_mesh_data_free(uf_mesh_data *handle);

/// One run of the compiler. What it is given from memory is copied, and stands in for the file of that name.
typedef struct uf_bake uf_bake;
uf_status uf_bake_free(uf_bake *handle);

/// The message of this thread's last failure, until its next. It is never null.
const char *uf_last_error(void);

/// The `UF_VERSION` of the library, which should be no less than that of the header.
uint32_t uf_version(void);

// ---- Packs and worlds -----------------------------------------------------------------------------------------------

/// Maps a file, which must then not be rewritten in place.
uf_status uf_pack_open(const char *path, uf_pack **pack);

/// Reads a file into memory, for hot reloading.
uf_status uf_pack_read(const char *path, uf_pack **pack);

/// Copies bytes, such as those of an engine's asset.
uf_status uf_pack_from_bytes(const uint8_t *bytes, size_t count, uf_pack **pack);

/// The pack's bytes, as in its file.
uf_status uf_pack_bytes(const uf_pack *pack, uint8_t *bytes, size_t capacity, size_t *count);

/// Checks the checksums, which reads the whole pack.
uf_status uf_pack_verify(const uf_pack *pack);

/// A world of the pack in a file, which is mapped and must then not be rewritten in place.
uf_status uf_world_open(const char *path, uf_world **world);

/// A world of one pack.
uf_status uf_world_create(const uf_pack *pack, uf_world **world);

/// A cheap snapshot, which later edits do not reach.
uf_status uf_world_clone(const uf_world *world, uf_world **copy);

/// Adds a pack, such as a streamed tile. Its surfaces and the like are joined to the world's by name.
uf_status uf_world_load(uf_world *world, const uf_pack *pack, uf_pack_id *id);

/// Replaces a loaded pack with a new bake of it. Handles and edits carry over by name.
uf_status uf_world_reload(uf_world *world, uf_pack_id id, const uf_pack *pack);

/// Removes a pack, with its colliders and their edits.
uf_status uf_world_unload(uf_world *world, uf_pack_id id);

/// What the last load or reload could not keep as it was, a line for each.
uf_status uf_world_notices(const uf_world *world, uf_text *notices);

/// The loaded packs, oldest first.
uf_status uf_world_packs(const uf_world *world, uf_pack_id *packs, size_t capacity, size_t *count);

/// Moves the point that all positions are relative to. Nothing moves in the level.
uf_status uf_world_set_origin(uf_world *world, double x, double y, double z);

/// Allows, as at first, or forbids splitting a large batch over underfoot's own threads.
uf_status uf_world_allow_threads(uf_world *world, bool allowed);

/// Starts by publishing a snapshot of a world.
uf_status uf_shared_world_create(const uf_world *world, uf_shared_world **shared);

/// Publishes a snapshot of a world, whole.
uf_status uf_shared_world_publish(const uf_shared_world *shared, const uf_world *world);

/// Turns a reader's own world into the one that was last published. It allocates nothing.
uf_status uf_shared_world_snapshot(const uf_shared_world *shared, uf_world *world);

// ---- Names and ids --------------------------------------------------------------------------------------------------

/// The surface with this name. Its id lasts through loads and reloads.
uf_status uf_world_surface(const uf_world *world, const char *name, uf_surface *surface);

/// The name of a surface, which is empty for no surface.
uf_status uf_world_surface_name(const uf_world *world, uf_surface surface, uf_text *name);

/// Every surface, in the order of their ids.
uf_status uf_world_surfaces(const uf_world *world, uf_surface *surfaces, size_t capacity, size_t *count);

/// The impact with this name. Its id lasts through loads and reloads.
uf_status uf_world_impact(const uf_world *world, const char *name, uf_impact *impact);

/// The name of an impact, which is empty for none.
uf_status uf_world_impact_name(const uf_world *world, uf_impact impact, uf_text *name);

/// Every impact, in the order of their ids.
uf_status uf_world_impacts(const uf_world *world, uf_impact *impacts, size_t capacity, size_t *count);

/// The effect with this name. Its id lasts through loads and reloads.
uf_status uf_world_effect(const uf_world *world, const char *name, uf_effect *effect);

/// The name of an effect, which is empty for none.
uf_status uf_world_effect_name(const uf_world *world, uf_effect effect, uf_text *name);

/// Every effect, in the order of their ids.
uf_status uf_world_effects(const uf_world *world, uf_effect *effects, size_t capacity, size_t *count);

/// The condition with this name. Its id lasts through loads and reloads.
uf_status uf_world_condition(const uf_world *world, const char *name, uf_condition *condition);

/// The name of a condition.
uf_status uf_world_condition_name(const uf_world *world, uf_condition condition, uf_text *name);

/// Every condition, in the order of their ids.
uf_status uf_world_conditions(const uf_world *world, uf_condition *conditions, size_t capacity, size_t *count);

/// The asset or state with this name. Its id lasts through loads and reloads.
uf_status uf_world_asset(const uf_world *world, const char *name, uf_asset *asset);

/// The name of an asset or state, which is empty for none.
uf_status uf_world_asset_name(const uf_world *world, uf_asset asset, uf_text *name);

/// Every asset or state, in the order of their ids.
uf_status uf_world_assets(const uf_world *world, uf_asset *assets, size_t capacity, size_t *count);

// ---- Colliders ------------------------------------------------------------------------------------------------------

/// What a collider is, and where.
typedef struct uf_collider_info {
    uint32_t size;
    /// What shape it has.
    uf_collider_kind kind;
    /// Whether it is a prefab to spawn.
    bool is_template;
    /// Whether it is drawn over others, and has no physics.
    bool is_overlay;
    /// Whether others answer for it.
    bool is_proxy;
    /// How many triangles its mesh has.
    uint32_t triangle_count;
    /// From its mesh's coordinates to the world's.
    float transform[16];
    /// The lowest corner of a box round it, unless it is plain.
    float min[3];
    /// The highest corner.
    float max[3];
} uf_collider_info;
UF_DEFINE_INIT(uf_collider_info, (void))

/// The collider with this name. Look it up once, and keep it in the physics body's user data.
uf_status uf_world_collider(const uf_world *world, const char *name, uf_collider *collider);

/// The collider with this name in one pack, for tiles that repeat names.
uf_status uf_world_collider_in(const uf_world *world, uf_pack_id pack, const char *name, uf_collider *collider);

/// Of the colliders whose node has this name, the one at a position, for engines that repeat names.
uf_status uf_world_collider_near(const uf_world *world, const char *node, const float position[3],
    uf_collider *collider);

/// Every collider.
uf_status uf_world_colliders(const uf_world *world, uf_collider *colliders, size_t capacity, size_t *count);

/// A collider's name.
uf_status uf_world_collider_name(const uf_world *world, uf_collider collider, uf_text *name);

/// All about a collider.
uf_status uf_world_collider_info(const uf_world *world, uf_collider collider, uf_collider_info *info);

/// Three corners for each triangle of a collider's mesh, in the mesh's own coordinates. Each of `corners` is 3 floats.
uf_status uf_world_collider_corners(const uf_world *world, uf_collider collider, float *corners, size_t capacity,
    size_t *count);

/// The point of a terrain's ground that is over or under a position.
uf_status uf_world_ground(const uf_world *world, uf_collider terrain, const float position[3], float ground[3]);

// ---- Single hits ----------------------------------------------------------------------------------------------------

/// A position, and whatever else is known of a contact. One that is all zeros names triangle 0.
typedef struct uf_hit {
    /// Relative to the world's origin.
    float position[3];
    /// The triangle's number in the mesh's file, or all bits set (-1) for none. A wrong one costs a search.
    uint32_t triangle;
    /// What was hit. With 0, the nearest collider within reach answers.
    uf_collider collider;
    /// What hit it. With 0, the fallback impact is taken.
    uf_impact impact;
    uint8_t reserved[6];
} uf_hit;
static inline uf_hit uf_hit_init(void) {
    uf_hit value;
    memset(&value, 0, sizeof value);
    value.triangle = UF_NO_INDEX;
    return value;
}

/// The answer to one hit.
typedef struct uf_answer {
    uint32_t size;
    /// The surface, after conditions.
    uf_surface surface;
    /// What decided it.
    uf_source source;
    /// Whether a decal may be left.
    bool decals;
    /// The collider that the hit named or that was found for it, or 0.
    uf_collider collider;
    /// What this impact does on this surface, or 0.
    uf_effect effect;
    /// The surface's friction, times its grip for the impact.
    float friction;
    /// The surface's rolling resistance.
    float rolling_resistance;
    uint8_t reserved[4];
} uf_answer;
UF_DEFINE_INIT(uf_answer, (void))

/// The four heaviest surfaces under a hit. Unlike the winner, it does not jump at a painted edge.
typedef struct uf_blend {
    /// Heaviest first. Places that are not needed repeat the first.
    uf_surface surfaces[4];
    /// They sum to 1. Places that are not needed have 0.
    float weights[4];
    /// The surfaces' frictions, mixed by weight.
    float friction;
    /// Their rolling resistances, likewise.
    float rolling_resistance;
} uf_blend;

/// Answers one hit, with no lock and no allocation: for physics callbacks. A batch is several times as fast.
uf_status uf_world_answer(const uf_world *world, const uf_hit *hit, uf_answer *answer);

/// The blend under one hit.
uf_status uf_world_blend(const uf_world *world, const uf_hit *hit, uf_blend *blend);

// ---- Batches --------------------------------------------------------------------------------------------------------

/// One field of every hit, at any alignment: a plain array, or a member in an array of your own structs.
typedef struct uf_column {
    /// The first hit's value, or null if the hits have no such field.
    const void *first;
    /// The bytes from one value to the next. 0 is a plain array. With `UF_STRIDE_SAME`, every hit has the first value.
    size_t stride;
} uf_column;

/// A batch of hits in your own arrays, which are read in place.
typedef struct uf_hit_columns {
    uint32_t size;
    uint8_t reserved[4];
    /// How many hits there are.
    size_t count;
    /// Three floats each. Required.
    uf_column positions;
    /// A `uf_collider` each.
    uf_column colliders;
    /// 32 bits each.
    uf_column triangles;
    /// A `uf_impact` each.
    uf_column impacts;
} uf_hit_columns;
UF_DEFINE_INIT(uf_hit_columns, (void))

/// Your own arrays for a batch's answers, each with room for every hit. One that is null costs nothing.
typedef struct uf_answer_columns {
    uint32_t size;
    uint8_t reserved[4];
    /// Required.
    uf_surface *surfaces;
    /// What decided each surface.
    uf_source *sources;
    /// The colliders that were named or found.
    uf_collider *colliders;
    /// The effects.
    uf_effect *effects;
    /// Whether decals may be left.
    bool *decals;
    /// The winning surfaces' frictions.
    float *frictions;
    /// Their rolling resistances.
    float *rolling_resistances;
    /// The dearest column.
    uf_blend *blends;
} uf_answer_columns;
UF_DEFINE_INIT(uf_answer_columns, (void))

/// Answers a batch. A bad hit is no error: its source is `UF_SOURCE_INVALID`. The answers' arrays must be aligned, and
/// overlap neither each other nor the hits. Only a thread's first batch allocates, unless the batch is split.
uf_status uf_world_resolve(const uf_world *world, const uf_hit_columns *hits, const uf_answer_columns *answers);

// ---- Surfaces, effects and their properties -------------------------------------------------------------------------

/// A surface, with all that it inherits.
typedef struct uf_surface_info {
    uint32_t size;
    /// The surface that it inherits from, if any.
    uf_surface parent;
    /// Whether a step leaves its effect's track here, rather than its decal.
    bool takes_footprints;
    /// Whether no impact has an effect on it.
    bool silent;
    /// Its friction, before any impact's grip.
    float friction;
    /// Its rolling resistance.
    float rolling_resistance;
} uf_surface_info;
UF_DEFINE_INIT(uf_surface_info, (void))

/// An effect, with all that it inherits. An id is 0 where it has none.
typedef struct uf_effect_info {
    uint32_t size;
    /// The effect that it inherits from.
    uf_effect parent;
    /// The least and the greatest volume, or 1.
    float volume[2];
    /// The least and the greatest pitch, or 1.
    float pitch[2];
    /// An emitter plays at most one sound in this many frames.
    uint32_t min_sound_frames;
    /// The particles to emit.
    uf_asset dust;
    /// How many of them.
    uint32_t dust_count;
    /// What a step leaves on a surface that takes footprints.
    uf_asset track;
    /// What any other impact leaves.
    uf_asset decal;
    /// The state to set on the collider that was hit.
    uf_asset state;
} uf_effect_info;
UF_DEFINE_INIT(uf_effect_info, (void))

/// Something that an effect may spawn.
typedef struct uf_spawn_chance {
    /// What.
    uf_asset asset;
    /// From 0 to 1.
    float probability;
} uf_spawn_chance;

/// All about a surface.
uf_status uf_world_surface_info(const uf_world *world, uf_surface surface, uf_surface_info *info);

/// All about an effect.
uf_status uf_world_effect_info(const uf_world *world, uf_effect effect, uf_effect_info *info);

/// The clips that an effect chooses from.
uf_status uf_world_effect_sounds(const uf_world *world, uf_effect effect, uf_asset *sounds, size_t capacity,
    size_t *count);

/// What an effect may spawn.
uf_status uf_world_effect_spawns(const uf_world *world, uf_effect effect, uf_spawn_chance *spawns, size_t capacity,
    size_t *count);

/// A surface's friction, times its grip for an impact.
uf_status uf_world_friction(const uf_world *world, uf_surface surface, uf_impact impact, float *friction);

/// The effect of an impact on a surface, or 0.
uf_status uf_world_effect_of(const uf_world *world, uf_surface surface, uf_impact impact, uf_effect *effect);

/// The key of a property of surfaces or effects. Look it up once: it lasts through loads and reloads.
uf_status uf_world_key(const uf_world *world, const char *name, uf_key *key);

/// A surface's number, or `otherwise` if it has none for this key.
uf_status uf_world_surface_number(const uf_world *world, uf_surface surface, uf_key key, double otherwise,
    double *value);

/// A surface's boolean, or `otherwise` if it has none for this key.
uf_status uf_world_surface_flag(const uf_world *world, uf_surface surface, uf_key key, bool otherwise, bool *value);

/// A surface's string, which is null if it has none for this key.
uf_status uf_world_surface_text(const uf_world *world, uf_surface surface, uf_key key, uf_text *value);

/// A surface's list of numbers, which is empty if it has none for this key.
uf_status uf_world_surface_numbers(const uf_world *world, uf_surface surface, uf_key key, double *values,
    size_t capacity, size_t *count);

/// An effect's number, or `otherwise` if it has none for this key.
uf_status uf_world_effect_number(const uf_world *world, uf_effect effect, uf_key key, double otherwise, double *value);

/// An effect's boolean, or `otherwise` if it has none for this key.
uf_status uf_world_effect_flag(const uf_world *world, uf_effect effect, uf_key key, bool otherwise, bool *value);

/// An effect's string, which is null if it has none for this key.
uf_status uf_world_effect_text(const uf_world *world, uf_effect effect, uf_key key, uf_text *value);

/// An effect's list of numbers, which is empty if it has none for this key.
uf_status uf_world_effect_numbers(const uf_world *world, uf_effect effect, uf_key key, double *values, size_t capacity,
    size_t *count);

// ---- Edits and run-time classification ------------------------------------------------------------------------------

/// Overrides a collider's surface, or with no surface clears that.
uf_status uf_world_set_surface(uf_world *world, uf_collider collider, uf_surface surface);

/// Overrides those of one collider's materials that match a pattern, or with no surface clears that.
uf_status uf_world_set_material_surface(uf_world *world, uf_collider collider, const char *pattern, uf_surface surface);

/// Allows or forbids decals on a collider.
uf_status uf_world_set_decals(uf_world *world, uf_collider collider, bool allowed);

/// Brings back what was baked of a collider's decals.
uf_status uf_world_reset_decals(uf_world *world, uf_collider collider);

/// Binds materials by pattern, or with no surface unbinds them. Gives how many match now.
uf_status uf_world_bind_material(uf_world *world, const char *pattern, uf_surface surface, size_t *matches);

/// Binds textures by pattern, or with no surface unbinds them. Gives how many match now.
uf_status uf_world_bind_texture(uf_world *world, const char *pattern, uf_surface surface, size_t *matches);

/// Undoes every binding of a material or a texture.
uf_status uf_world_reset_bindings(uf_world *world);

/// Sets the friction of a surface and its heirs.
uf_status uf_world_set_friction(uf_world *world, uf_surface surface, float friction);

/// Brings back a surface's baked friction.
uf_status uf_world_reset_friction(uf_world *world, uf_surface surface);

/// Sets what an impact does on a surface and its heirs. With 0, it does nothing.
uf_status uf_world_set_effect(uf_world *world, uf_surface surface, uf_impact impact, uf_effect effect);

/// Brings back the baked effect of an impact on a surface.
uf_status uf_world_reset_effect(uf_world *world, uf_surface surface, uf_impact impact);

/// Switches a condition, such as rain.
uf_status uf_world_set_condition(uf_world *world, uf_condition condition, bool on);

/// Whether a condition is on.
uf_status uf_world_is_on(const uf_world *world, uf_condition condition, bool *on);

/// Adds a round volume. If `replaces` has any surfaces, it applies only to those.
uf_status uf_world_add_sphere(uf_world *world, uf_surface surface, const float center[3], float radius,
    const uf_surface *replaces, size_t count, uf_patch *patch);

/// Adds a volume that is a box of a whole `size`. If `replaces` has any surfaces, it applies only to those.
uf_status uf_world_add_box(uf_world *world, uf_surface surface, const float center[3], const float size[3],
    const float rotation[4], const uf_surface *replaces, size_t count, uf_patch *patch);

/// Paints a disc on a terrain.
uf_status uf_world_paint(uf_world *world, uf_collider terrain, const float center[3], float radius, uf_surface surface,
    uf_patch *patch);

/// Removes a volume or a disc.
uf_status uf_world_remove_patch(uf_world *world, uf_patch patch);

/// Moves a collider that is not a terrain. The transform replaces the baked one.
uf_status uf_world_set_transform(uf_world *world, uf_collider collider, const float transform[16]);

/// Adds an instance of a baked mesh or template.
uf_status uf_world_spawn(uf_world *world, uf_collider original, const float transform[16], uf_collider *collider);

/// The surface of something that was never baked, by the packs' rules, or no surface. Any of the names may be null.
uf_status uf_world_classify(const uf_world *world, const char *tag, const char *material, const char *texture,
    uf_surface *surface);

/// Adds a collider with no geometry and one surface. With no surface, it falls back.
uf_status uf_world_add_collider(uf_world *world, const char *name, uf_surface surface, uf_collider *collider);

/// Removes a collider, whose handle goes stale.
uf_status uf_world_remove_collider(uf_world *world, uf_collider collider);

// ---- Wheels ---------------------------------------------------------------------------------------------------------

/// One wheel of a vehicle.
typedef struct uf_wheel {
    /// Whose it is.
    uf_vehicle vehicle;
    /// Which it is, from 0.
    uint32_t index;
    uint8_t reserved[4];
} uf_wheel;
static inline uf_wheel uf_wheel_init(void) {
    uf_wheel value;
    memset(&value, 0, sizeof value);
    return value;
}

/// What a vehicle is.
typedef struct uf_vehicle_settings {
    uint32_t size;
    /// How many wheels it has: 4 by default.
    uint16_t wheels;
    /// The impact that gives its grip and its rolling effect. With 0, the fallback impact is taken.
    uf_impact tyre;
    /// The impact that gives its skidding effect. With 0, the tyre is taken.
    uf_impact skid;
    /// Whether friction and rolling resistance are mixed by the layers' weights.
    bool blended;
    uint8_t reserved[1];
    /// Seconds from one wheel's sample to the next wheel's, up to 60. With 0, every wheel is due in every frame.
    float interval;
} uf_vehicle_settings;
/// Fills in the defaults.
uf_status uf_vehicle_settings_defaults(uf_vehicle_settings *value);
UF_DEFINE_INIT(uf_vehicle_settings, uf_vehicle_settings_defaults)

/// A wheel on the ground.
typedef struct uf_wheel_contact {
    uint32_t size;
    uint8_t reserved[4];
    /// Which wheel.
    uf_wheel wheel;
    /// Where it touches, and what. The impact is not read.
    uf_hit hit;
    /// The ground's normal, for skid marks. Zero stands for up.
    float normal[3];
    /// How strongly it rolls, in a unit of your own. At 0 its rolling loop is off, and each new value gives a command.
    float roll;
    /// How strongly it skids, in the same way. Above 0, it leaves skid marks.
    float skid;
    uint8_t reserved2[4];
} uf_wheel_contact;
/// Fills in the defaults.
uf_status uf_wheel_contact_defaults(uf_wheel_contact *value);
UF_DEFINE_INIT(uf_wheel_contact, uf_wheel_contact_defaults)

/// A wheel's last answer.
typedef struct uf_wheel_state {
    uint32_t size;
    /// Its surface, or no surface in the air.
    uf_surface surface;
    uint8_t reserved[2];
    /// Its friction, with its tyre's grip. In the air it keeps the last.
    float friction;
    /// Its rolling resistance, likewise.
    float rolling_resistance;
} uf_wheel_state;
UF_DEFINE_INIT(uf_wheel_state, (void))

/// Adds a vehicle. Its wheels are in the air until they are first sampled.
uf_status uf_frame_add_vehicle(uf_frame *frame, const uf_vehicle_settings *settings, uf_vehicle *vehicle);

/// Removes a vehicle. The next commands stop its loops.
uf_status uf_frame_remove_vehicle(uf_frame *frame, uf_vehicle vehicle);

/// Takes a vehicle off the ground, so that no skid mark spans a teleport.
uf_status uf_frame_set_airborne(uf_frame *frame, uf_vehicle vehicle);

/// A vehicle's settings.
uf_status uf_frame_vehicle_settings(const uf_frame *frame, uf_vehicle vehicle, uf_vehicle_settings *settings);

/// Changes a vehicle's settings, but not its number of wheels.
uf_status uf_frame_set_vehicle_settings(uf_frame *frame, uf_vehicle vehicle, const uf_vehicle_settings *settings);

/// The wheels whose contacts this frame needs.
uf_status uf_frame_due_wheels(const uf_frame *frame, uf_wheel *wheels, size_t capacity, size_t *count);

/// The last answer of each of a vehicle's wheels. A stale vehicle has none.
uf_status uf_frame_wheels(const uf_frame *frame, uf_vehicle vehicle, uf_wheel_state *wheels, size_t capacity,
    size_t *count);

/// The surface under most of a vehicle's grounded wheels, or no surface in the air.
uf_status uf_frame_vehicle_surface(const uf_frame *frame, uf_vehicle vehicle, uf_surface *surface);

// ---- Feet -----------------------------------------------------------------------------------------------------------

/// One foot of a walker.
typedef struct uf_foot {
    /// Whose it is.
    uf_walker walker;
    /// Which it is, from 0. Even feet are left feet.
    uint32_t index;
    uint8_t reserved[4];
} uf_foot;
static inline uf_foot uf_foot_init(void) {
    uf_foot value;
    memset(&value, 0, sizeof value);
    return value;
}

/// What a walker is.
typedef struct uf_walker_settings {
    uint32_t size;
    /// How many feet it has: 2 by default.
    uint16_t feet;
    /// What its steps are. With 0, the fallback impact is taken.
    uf_impact impact;
    /// Fills in the sounds, dust and track that a step's effect leaves unset.
    uf_effect default_effect;
    /// Multiplies its sounds' volume.
    float volume;
    /// The scale of its dust, spawns and tracks.
    float scale;
    /// How far its tracks are lifted along the normal.
    float track_offset;
    /// How far it walks between two steps of one foot.
    float stride;
    /// The seconds that a foot waits before its next step.
    float wait;
    /// The physics layers that are ground to it, a bit for each.
    uint32_t ground_layers;
    uint8_t reserved[4];
    /// Bit n lets it step in state n. With none, every state does.
    uint64_t allowed_states;
} uf_walker_settings;
/// Fills in the defaults.
uf_status uf_walker_settings_defaults(uf_walker_settings *value);
UF_DEFINE_INIT(uf_walker_settings, uf_walker_settings_defaults)

/// A foot that has come down.
typedef struct uf_foot_contact {
    uint32_t size;
    uint8_t reserved[4];
    /// Which foot.
    uf_foot foot;
    /// Where it touches, and what. An impact here replaces the walker's for this step.
    uf_hit hit;
    /// The ground's normal. Zero stands for up.
    float normal[3];
    /// The way that its toes point. Zero turns the track at random.
    float heading[3];
    /// The physics layers of what it touches, a bit for each.
    uint32_t layers;
    /// Multiplies the walker's volume for this step.
    float volume;
    /// Whether what it touches is a trigger, which is never ground.
    bool trigger;
    uint8_t reserved2[7];
} uf_foot_contact;
/// Fills in the defaults.
uf_status uf_foot_contact_defaults(uf_foot_contact *value);
UF_DEFINE_INIT(uf_foot_contact, uf_foot_contact_defaults)

/// The story of a step, taken or skipped. An id is 0 where it had none.
typedef struct uf_step {
    uint32_t size;
    /// Its surface, or no surface if it was skipped.
    uf_surface surface;
    /// Why it was skipped, if it was.
    uf_skip skipped;
    uint8_t reserved[1];
    /// Which foot.
    uf_foot foot;
    /// The seconds for which the cap deferred it.
    float delay;
    /// Its effect.
    uf_effect effect;
    /// The clip that it played.
    uf_asset sound;
    /// The dust that it raised.
    uf_asset dust;
    /// The track or decal that it left.
    uf_asset decal;
    /// Whether it played nothing because of `min_sound_frames`.
    bool throttled;
    /// Whether it left nothing because a corner overhung.
    bool overhung;
    uint8_t reserved2[2];
} uf_step;
UF_DEFINE_INIT(uf_step, (void))

/// How many steps were taken, and how many skipped for each reason.
typedef struct uf_step_counts {
    uint32_t size;
    uint8_t reserved[4];
    /// Taken.
    uint64_t steps;
    /// The walker was inactive.
    uint64_t inactive;
    /// It was outside its allowed states.
    uint64_t state;
    /// The foot's wait was not over.
    uint64_t waiting;
    /// The contact was not ground.
    uint64_t not_ground;
    /// A newer step took its place behind the cap.
    uint64_t replaced;
} uf_step_counts;
UF_DEFINE_INIT(uf_step_counts, (void))

/// Adds a walker, which is active and in state 0.
uf_status uf_frame_add_walker(uf_frame *frame, const uf_walker_settings *settings, uf_walker *walker);

/// Removes a walker.
uf_status uf_frame_remove_walker(uf_frame *frame, uf_walker walker);

/// A walker's settings.
uf_status uf_frame_walker_settings(const uf_frame *frame, uf_walker walker, uf_walker_settings *settings);

/// Changes a walker's settings, but not its number of feet.
uf_status uf_frame_set_walker_settings(uf_frame *frame, uf_walker walker, const uf_walker_settings *settings);

/// An inactive walker takes no steps.
uf_status uf_frame_set_walker_active(uf_frame *frame, uf_walker walker, bool active);

/// Says what a walker is doing, by a number of your own.
uf_status uf_frame_set_walker_state(uf_frame *frame, uf_walker walker, uint32_t state);

/// Caps the steps that a frame samples, and defers the rest. With all bits set (-1), as at first, there is no cap.
uf_status uf_frame_set_step_cap(uf_frame *frame, uint32_t steps);

/// Moves each walker by the distance at its index, which is its handle's low 32 bits. That makes some feet due.
uf_status uf_frame_walk(uf_frame *frame, const float *distances, size_t count);

/// The feet that the last walk brought down.
uf_status uf_frame_due_feet(const uf_frame *frame, uf_foot *feet, size_t capacity, size_t *count);

/// A walker's last step, if it has had one.
uf_status uf_frame_last_step(const uf_frame *frame, uf_walker walker, uf_step *step, size_t capacity, size_t *count);

/// A walker's steps and skips or, with 0, those of every walker that there has been.
uf_status uf_frame_step_counts(const uf_frame *frame, uf_walker walker, uf_step_counts *counts);

// ---- The frame loop -------------------------------------------------------------------------------------------------

/// An impact that is neither a step nor a wheel, such as a bullet.
typedef struct uf_strike {
    uint32_t size;
    uint8_t reserved[4];
    /// Where it is, on what, and what struck.
    uf_hit hit;
    /// Whose sound it is. Strikes with 0 share one emitter.
    uf_emitter emitter;
    /// The normal there. Zero stands for up.
    float normal[3];
    /// The way that its decal points. Zero turns it at random.
    float heading[3];
    /// Multiplies its sound's volume.
    float volume;
    /// The scale of its dust, spawns and decal.
    float scale;
    /// How far its decal is lifted along the normal.
    float lift;
    uint8_t reserved2[4];
} uf_strike;
/// Fills in the defaults.
uf_status uf_strike_defaults(uf_strike *value);
UF_DEFINE_INIT(uf_strike, uf_strike_defaults)

/// An empty loop. The same seed and calls give the same commands on every platform.
uf_status uf_frame_create(uint64_t seed, uf_frame **frame);

/// A whole snapshot, for rollback.
uf_status uf_frame_clone(const uf_frame *frame, uf_frame **copy);

/// Starts a frame, some seconds after the last, and finds the wheels that are due.
uf_status uf_frame_begin(uf_frame *frame, float seconds);

/// Answers the frame's contacts in one batch, and replaces the commands. A due wheel with no contact is in the air.
uf_status uf_frame_resolve(uf_frame *frame, const uf_world *world, const uf_wheel_contact *wheels, size_t wheel_count,
    const uf_foot_contact *feet, size_t foot_count, const uf_strike *strikes, size_t strike_count);

/// Resolves a frame from the contacts of all wheels, due or not. Any wheel with none is in the air.
uf_status uf_frame_resolve_all_wheels(uf_frame *frame, const uf_world *world, const uf_wheel_contact *wheels,
    size_t wheel_count, const uf_foot_contact *feet, size_t foot_count, const uf_strike *strikes, size_t strike_count);

/// Adds a source of strikes' sounds, such as a gun, which is throttled by itself.
uf_status uf_frame_add_emitter(uf_frame *frame, uf_emitter *emitter);

/// Removes an emitter.
uf_status uf_frame_remove_emitter(uf_frame *frame, uf_emitter emitter);

// ---- Effect commands ------------------------------------------------------------------------------------------------

/// A step or a strike. Each gives exactly one, whatever is silent: for audio middleware, and for what AI hears.
typedef struct uf_frame_event {
    uint32_t size;
    /// A strike's place among the frame's strikes. A step has all bits set (-1).
    uint32_t strike;
    /// A step's foot. A strike's has the walker 0.
    uf_foot foot;
    /// A strike's emitter, or 0.
    uf_emitter emitter;
    /// What was hit, or 0.
    uf_collider collider;
    /// Where.
    float position[3];
    /// The unit normal there.
    float normal[3];
    /// The surface there.
    uf_surface surface;
    /// The walker's or the strike's impact, or 0.
    uf_impact impact;
    /// The effect, or 0.
    uf_effect effect;
    /// The walker's volume times the contact's, or the strike's.
    float volume;
    uint8_t reserved[4];
} uf_frame_event;
UF_DEFINE_INIT(uf_frame_event, (void))

/// Play a clip once.
typedef struct uf_sound {
    uint32_t size;
    /// The place of its cause among the events.
    uint32_t event;
    /// The clip.
    uf_asset asset;
    /// Where.
    float position[3];
    /// Drawn from the effect's range, times the event's.
    float volume;
    /// Drawn from the effect's range.
    float pitch;
} uf_sound;
UF_DEFINE_INIT(uf_sound, (void))

/// Emit particles.
typedef struct uf_dust {
    uint32_t size;
    /// The place of its cause among the events.
    uint32_t event;
    /// Which particles.
    uf_asset asset;
    /// How many.
    uint32_t count;
    /// Where.
    float position[3];
    /// The unit normal there.
    float normal[3];
    /// The walker's or the strike's scale.
    float scale;
} uf_dust;
UF_DEFINE_INIT(uf_dust, (void))

/// Spawn an asset.
typedef struct uf_spawn {
    uint32_t size;
    /// The place of its cause among the events.
    uint32_t event;
    /// What to spawn.
    uf_asset asset;
    /// Where.
    float position[3];
    /// The unit normal there.
    float normal[3];
    /// The walker's or the strike's scale.
    float scale;
} uf_spawn;
UF_DEFINE_INIT(uf_spawn, (void))

/// Set a state on the collider that was hit.
typedef struct uf_state_change {
    uint32_t size;
    /// The place of its cause among the events.
    uint32_t event;
    /// The state.
    uf_asset state;
    uint8_t reserved[4];
    /// What was hit.
    uf_collider collider;
} uf_state_change;
UF_DEFINE_INIT(uf_state_change, (void))

/// Start, change or stop a wheel's sound and dust.
typedef struct uf_loop {
    uint32_t size;
    /// Rolling or skidding.
    uf_loop_kind kind;
    /// What to do.
    uf_loop_action action;
    uint8_t reserved[2];
    /// Whose it is.
    uf_wheel wheel;
    /// The effect to run, or the one that stops.
    uf_effect effect;
    /// The contact's strength, or 0 for a stop.
    float strength;
    /// The clip to loop, or 0.
    uf_asset sound;
    /// Drawn from the effect's range. The strength is not in it.
    float volume;
    /// Drawn from the effect's range.
    float pitch;
    /// The particles to emit while it runs, or 0.
    uf_asset dust;
    /// The effect's count of them.
    uint32_t dust_count;
    uint8_t reserved2[4];
} uf_loop;
UF_DEFINE_INIT(uf_loop, (void))

/// Draw a stretch of a skid mark.
typedef struct uf_skid_mark {
    uint32_t size;
    /// Which decal.
    uf_asset asset;
    /// Whose it is.
    uf_wheel wheel;
    /// The collider at its end, or 0.
    uf_collider receiver;
    /// Where it starts.
    float from[3];
    /// Where it ends.
    float to[3];
    /// The unit normal at its end.
    float normal[3];
    /// The contact's strength of skid.
    float strength;
    /// Whether it starts a new mark.
    bool first;
    uint8_t reserved[7];
} uf_skid_mark;
UF_DEFINE_INIT(uf_skid_mark, (void))

/// The last frame's steps, oldest first, and then its strikes.
uf_status uf_frame_events(const uf_frame *frame, uf_frame_event *events, size_t capacity, size_t *count);

/// The clips to play.
uf_status uf_frame_sounds(const uf_frame *frame, uf_sound *sounds, size_t capacity, size_t *count);

/// The particles to emit.
uf_status uf_frame_dust(const uf_frame *frame, uf_dust *dust, size_t capacity, size_t *count);

/// The assets to spawn.
uf_status uf_frame_spawns(const uf_frame *frame, uf_spawn *spawns, size_t capacity, size_t *count);

/// The states to set.
uf_status uf_frame_states(const uf_frame *frame, uf_state_change *states, size_t capacity, size_t *count);

/// The wheels' loops to start, change and stop.
uf_status uf_frame_loops(const uf_frame *frame, uf_loop *loops, size_t capacity, size_t *count);

/// The stretches of skid mark to draw.
uf_status uf_frame_skid_marks(const uf_frame *frame, uf_skid_mark *skid_marks, size_t capacity, size_t *count);

// ---- Decals ---------------------------------------------------------------------------------------------------------

/// A decal to place or to draw.
typedef struct uf_decal {
    uint32_t size;
    /// The place of its cause among the events of the frame that placed it.
    uint32_t event;
    /// In the pool, the same for as long as it shows: the low 32 bits are a place in your instances. Else 0.
    uf_decal_id id;
    /// The collider that it lies on, or 0.
    uf_collider receiver;
    /// Which decal.
    uf_asset asset;
    /// Its centre, already lifted.
    float position[3];
    /// The way that it faces, of length 1.
    float normal[3];
    /// The way that its toes point, of length 1.
    float forward[3];
    /// The walker's or the strike's scale.
    float scale;
    /// How far it was lifted along the normal.
    float lift;
    /// From 1, intact, down to 0.
    float opacity;
    /// Flip it from side to side: it is a left foot's track.
    bool mirrored;
    uint8_t reserved[3];
} uf_decal;
UF_DEFINE_INIT(uf_decal, (void))

/// How many decals the pool keeps, and which it takes.
typedef struct uf_decal_settings {
    uint32_t size;
    /// How many of the newest stay opaque.
    uint32_t intact;
    /// How many before those are dimmed.
    uint32_t dimmed;
    /// How many before those may be fading out.
    uint32_t fading;
    /// The seconds that fading out takes.
    float fade_time;
    /// Rejects a decal with a corner farther than this from its receiver. Infinity, the default, checks none.
    float max_overhang;
    /// The width and length of a decal with no size of its own.
    float default_size[2];
} uf_decal_settings;
/// Fills in the defaults.
uf_status uf_decal_settings_defaults(uf_decal_settings *value);
UF_DEFINE_INIT(uf_decal_settings, uf_decal_settings_defaults)

/// The last frame's new decals, for an engine with a pool of its own.
uf_status uf_frame_new_decals(const uf_frame *frame, uf_decal *decals, size_t capacity, size_t *count);

/// The pool's decals to draw, oldest first.
uf_status uf_frame_pooled_decals(const uf_frame *frame, uf_decal *decals, size_t capacity, size_t *count);

/// The decals that left the pool in the last frame. Hide these first: their places may be in use again.
uf_status uf_frame_removed_decals(const uf_frame *frame, uf_decal_id *decals, size_t capacity, size_t *count);

/// Changes the pool's settings, from the next frame on.
uf_status uf_frame_set_decal_settings(uf_frame *frame, const uf_decal_settings *settings);

/// Gives a decal a size of its own, at scale 1.
uf_status uf_frame_set_decal_size(uf_frame *frame, const uf_world *world, uf_asset asset, float width, float length);

/// Has the next frame empty the pool.
uf_status uf_frame_clear_decals(uf_frame *frame);

// ---- Scenes in memory, with the `bake` feature ----------------------------------------------------------------------

/// How a main texture lies on a mesh, as in `KHR_texture_transform`.
typedef struct uf_texture_mapping {
    uint32_t size;
    /// Which set of coordinates it follows.
    uint32_t uv_set;
    /// Added last.
    float offset[2];
    /// Applied first.
    float scale[2];
    /// In radians.
    float rotation;
    /// What a u outside 0 to 1 reads.
    uf_wrap wrap_u;
    /// What such a v reads.
    uf_wrap wrap_v;
    uint8_t reserved[2];
} uf_texture_mapping;
/// Fills in the defaults.
uf_status uf_texture_mapping_defaults(uf_texture_mapping *value);
UF_DEFINE_INIT(uf_texture_mapping, uf_texture_mapping_defaults)

/// A mesh with these vertices, and no triangles yet. Each of `positions` is 3 floats.
uf_status uf_mesh_data_create(const float *positions, size_t count, uf_mesh_data **mesh);

/// Adds the next set of texture coordinates. They start at the image's top left or, as Unity's do, its bottom left.
/// Each of `uvs` is 2 floats.
uf_status uf_mesh_data_add_uvs(uf_mesh_data *mesh, const float *uvs, size_t count, bool from_bottom);

/// Adds the next set of vertex colours: red, green, blue and alpha, from 0 to 1. Each of `colors` is 4 floats.
uf_status uf_mesh_data_add_colors(uf_mesh_data *mesh, const float *colors, size_t count);

/// Adds a submesh: three indices a triangle, and a material or all bits set (-1). Triangles keep their order.
uf_status uf_mesh_data_add_triangles(uf_mesh_data *mesh, const uint32_t *indices, size_t count, uint32_t material);

/// An empty scene.
uf_status uf_scene_data_create(uf_scene_data **scene);

/// Adds a material. Its tag and its main texture's name or path may be null.
uf_status uf_scene_data_add_material(uf_scene_data *scene, const char *name, const char *tag, const char *texture,
    const uf_texture_mapping *mapping, uint32_t *index);

/// Adds a copy of a mesh, which any number of nodes may use.
uf_status uf_scene_data_add_mesh(uf_scene_data *scene, const uf_mesh_data *mesh, uint32_t *index);

/// Adds a node, which is a collider if it has a mesh. Its transform is relative to its parent. Its mesh and parent may
/// be all bits set (-1), for none, and its tag null.
uf_status uf_scene_data_add_node(uf_scene_data *scene, const char *name, const float transform[16], uint32_t mesh,
    uint32_t parent, const char *tag, uint32_t *index);

// ---- Baking, with the `bake` feature --------------------------------------------------------------------------------

/// Starts from a configuration file.
uf_status uf_bake_from_file(const char *path, uf_bake **bake);

/// Starts from a configuration's text, whose paths start at a folder or, if that is null, at the working folder.
uf_status uf_bake_from_toml(const char *text, const char *folder, uf_bake **bake);

/// Keeps, as at first, or leaves out what searches need.
uf_status uf_bake_keep_geometry(uf_bake *bake, bool keep);

/// Makes every warning an error, or not, as at first.
uf_status uf_bake_deny_warnings(uf_bake *bake, bool deny);

/// Gives a scene. If no `[[scene]]` names it, it is added with the default settings.
uf_status uf_bake_add_scene(uf_bake *bake, const char *name, const uf_scene_data *scene);

/// Gives weights or a heightmap, where 255 is 1: rows from the top, with 1 to 4 channels interleaved.
uf_status uf_bake_add_image_u8(uf_bake *bake, const char *name, size_t width, size_t height, size_t channels,
    const uint8_t *samples, size_t count);

/// Gives an image in which 65535 is 1.
uf_status uf_bake_add_image_u16(uf_bake *bake, const char *name, size_t width, size_t height, size_t channels,
    const uint16_t *samples, size_t count);

/// Gives an image of floats.
uf_status uf_bake_add_image_f32(uf_bake *bake, const char *name, size_t width, size_t height, size_t channels,
    const float *samples, size_t count);

/// Gives any number of interleaved layers, as in Unity's alphamaps. Each is a grey image, named by the prefix and its
/// number from 0.
uf_status uf_bake_add_layers(uf_bake *bake, const char *prefix, size_t width, size_t height, size_t layers,
    const float *weights, size_t count);

/// Gives a terrain's trees: for each, the world x, y and z of the trunk's foot, and a scale. Each of `trees` is 4
/// floats.
uf_status uf_bake_add_placements(uf_bake *bake, const char *name, const float *trees, size_t count);

/// Bakes, once. On a failure the message has every error, each with its file and line.
uf_status uf_bake_run(uf_bake *bake, uf_pack **pack);

/// The warnings of a bake that has run. It is empty if there are none.
uf_status uf_bake_warnings(const uf_bake *bake, uf_text *warnings);

/// Writes the pack of a bake that has run. A failure leaves the previous file whole.
uf_status uf_bake_write(const uf_bake *bake, const char *path);

#undef UF_DEFINE_INIT

#ifdef __cplusplus
}
#endif

#endif
