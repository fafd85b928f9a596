// underfoot: what is under this foot, wheel or bullet? For C99 and C++11.
// `just bindings` makes underfoot.h from underfoot.h.in and the library's source.
//
// - A function gives UF_OK or another status, and then `uf_last_error` says why. Its results are its last arguments,
//   and a call that fails writes none. Null, where it is not allowed, is UF_INVALID_ARGUMENT.
// - A handle that a function makes is yours to `_free`, once. While a call takes a handle without `const`, no other
//   thread may use that handle.
// - Start a struct that you fill from its `_init` function, which sets the defaults. Those are at the end.
// - This header goes with the library of its own release. With another, making a world, a frame or a scene gives
//   UF_MISMATCH.
// - No call uses more than 32 KiB of stack, so any may be made from a fiber or a job.
// - A function of yours that underfoot calls must return: it may neither throw nor `longjmp`.
// - Any enum may gain values: give each `switch` a default, and read nothing into their order.
// - A function that takes `capacity` and `count` writes as many items as fit, and sets `count` to how many there are.
// - Strings and paths are UTF-8. Positions are relative to the world's origin.
// - A position, centre, size, corner or point of ground is 3 floats, a UV 2, and a colour or a tree 4. A rotation is 4:
//   a quaternion's x, y, z, w. A transform is 16: column after column, with the position in elements 12 to 14.
// - The id 0 stands for none, except for a surface and a key. UF_NO_SURFACE is UF_INVALID_ARGUMENT, unless a function
//   says what it does with no surface.

#ifndef UNDERFOOT_H
#define UNDERFOOT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/// The release of this header.
#define UF_VERSION_MAJOR 0
#define UF_VERSION_MINOR 2
#define UF_VERSION_PATCH 0
#define UF_VERSION (UF_VERSION_MAJOR * 1000000u + UF_VERSION_MINOR * 1000u + UF_VERSION_PATCH)

/// No surface.
#define UF_NO_SURFACE UINT16_MAX
/// No triangle, material, mesh, parent or cap.
#define UF_NO_INDEX UINT32_MAX
/// A setting that is left to the library, where its member says so.
#define UF_DEFAULT (-1.0f)
/// The stride of a column that has one value for all hits.
#define UF_STRIDE_SAME SIZE_MAX
/// What the address of a pack in your own memory must be a multiple of.
#define UF_PACK_ALIGNMENT 64

/// What a call came to. `uf_last_error` says more of a failure.
enum uf_status
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// It worked.
    UF_OK = 0,
    /// A file could not be read or written.
    UF_IO = 1,
    /// The bytes are not a pack.
    UF_NOT_A_PACK = 2,
    /// The pack, save or delta ends early.
    UF_TRUNCATED = 3,
    /// The pack, save or delta is from a later release.
    UF_NEWER_VERSION = 4,
    /// The pack, save or delta contradicts itself or its checksums.
    UF_DAMAGED = 5,
    /// Nothing has that name.
    UF_UNKNOWN_NAME = 6,
    /// The handle or id is of something that is gone. Or a delta is older than one that was applied.
    UF_STALE = 7,
    /// An argument makes no sense, such as a null pointer.
    UF_INVALID_ARGUMENT = 8,
    /// The world would pass one of its limits, or there is no memory for a pack.
    UF_LIMIT = 9,
    /// The bake found errors in its inputs.
    UF_BAKE_FAILED = 10,
    /// A bug in underfoot. Free whatever the call was changing.
    UF_PANIC = 11,
    /// The program was built with the header or bindings of another release.
    UF_MISMATCH = 12,
    /// More than one loaded pack has a collider of that name: say which pack.
    UF_AMBIGUOUS = 13,
    /// The bytes are not a save, or not a delta.
    UF_NOT_A_SAVE = 14,
    /// A delta does not follow from the world's packs and edits. The world needs a save from the sender.
    UF_OUT_OF_STEP = 15,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum uf_status uf_status;
#else
typedef int32_t uf_status;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// What decided a surface.
enum uf_source
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// The handle is stale, the position is not finite, or the hit needs geometry that the pack lacks.
    UF_SOURCE_INVALID = 0,
    /// A volume that holds the position.
    UF_SOURCE_VOLUME = 1,
    /// A surface that was set at run time.
    UF_SOURCE_OVERRIDE = 2,
    /// A road or a line that is drawn over the collider.
    UF_SOURCE_OVERLAY = 3,
    /// The collider's tag.
    UF_SOURCE_TAG = 4,
    /// The layers of the material's mask.
    UF_SOURCE_MASK = 5,
    /// A region of the main texture.
    UF_SOURCE_ATLAS = 6,
    /// The material's tag or name.
    UF_SOURCE_MATERIAL = 7,
    /// The main texture.
    UF_SOURCE_TEXTURE = 8,
    /// A tree on the terrain.
    UF_SOURCE_TREE = 9,
    /// The terrain's layers, or paint over them.
    UF_SOURCE_TERRAIN = 10,
    /// Nothing matched.
    UF_SOURCE_FALLBACK = 11,
    /// A cast met nothing.
    UF_SOURCE_MISS = 12,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum uf_source uf_source;
#else
typedef uint8_t uf_source;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// What shape a collider has.
enum uf_collider_kind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// Triangles.
    UF_COLLIDER_KIND_MESH = 0,
    /// A height field.
    UF_COLLIDER_KIND_TERRAIN = 1,
    /// None: it has only a name and a surface.
    UF_COLLIDER_KIND_PLAIN = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum uf_collider_kind uf_collider_kind;
#else
typedef uint8_t uf_collider_kind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// Tells apart the loops that one roll, one skid or one scrape plays at once.
enum uf_loop_channel
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// A surface's effect.
    UF_LOOP_CHANNEL_FIRST = 0,
    /// Another surface's, in a crossfade or a scrape. An effect keeps its channel for as long as it plays.
    UF_LOOP_CHANNEL_SECOND = 1,
    /// The medium's effect.
    UF_LOOP_CHANNEL_MEDIUM = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum uf_loop_channel uf_loop_channel;
#else
typedef uint8_t uf_loop_channel;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// What to do with a loop.
enum uf_loop_action
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// Start it.
    UF_LOOP_ACTION_START = 0,
    /// Something is another now, and `changed` says what.
    UF_LOOP_ACTION_CHANGE = 1,
    /// Stop it.
    UF_LOOP_ACTION_STOP = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum uf_loop_action uf_loop_action;
#else
typedef uint8_t uf_loop_action;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// Why a step was not taken.
enum uf_skip
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// It was taken.
    UF_SKIP_NONE = 0,
    /// The walker is inactive.
    UF_SKIP_INACTIVE = 1,
    /// The walker is outside its allowed states.
    UF_SKIP_STATE = 2,
    /// The foot's wait is not over.
    UF_SKIP_WAITING = 3,
    /// The contact is a trigger, is on no layer that the walker accepts, or has a position that is not finite. Or the
    /// cast is invalid.
    UF_SKIP_NOT_GROUND = 4,
    /// The cap deferred it, and a newer step of the same foot replaced it.
    UF_SKIP_REPLACED = 5,
    /// The foot's cast met nothing.
    UF_SKIP_IN_AIR = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum uf_skip uf_skip;
#else
typedef uint8_t uf_skip;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// Which of a wheel's two loops.
enum uf_loop_kind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// It runs while the wheel rolls.
    UF_LOOP_KIND_ROLL = 0,
    /// It runs while the wheel skids.
    UF_LOOP_KIND_SKID = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum uf_loop_kind uf_loop_kind;
#else
typedef uint8_t uf_loop_kind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// What a texture coordinate outside 0 to 1 reads.
enum uf_wrap
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// The image again.
    UF_WRAP_REPEAT = 0,
    /// The image's edge.
    UF_WRAP_CLAMP = 1,
    /// The image again, flipped each time.
    UF_WRAP_MIRROR = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum uf_wrap uf_wrap;
#else
typedef uint8_t uf_wrap;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// One run of the compiler. What it is given from memory is copied, and stands in for the file of that name.
typedef struct uf_bake uf_bake;

/// The changes from one state of a world to another, as bytes to send.
typedef struct uf_delta uf_delta;

/// A simulation's wheels, feet and decals. Each frame: begin, find the contacts that are due, resolve, and act on the
/// commands. Once it has seen its busiest frame, it allocates nothing.
typedef struct uf_frame uf_frame;

/// Vertices, and submeshes over them.
typedef struct uf_mesh_data uf_mesh_data;

/// A baked level. A world keeps its packs alive, so a pack may be freed as soon as it is loaded.
typedef struct uf_pack uf_pack;

/// All the edits of a world, and perhaps a frame loop, as bytes that every later release reads.
typedef struct uf_save uf_save;

/// Nodes, meshes and materials, which refer to each other by index. The bake checks them.
typedef struct uf_scene_data uf_scene_data;

/// The working memory of batches, in memory of yours, and perhaps your job system. A batch that is given one allocates nothing,
/// keeps nothing for its thread and starts no thread. It serves any world, one call at a time.
typedef struct uf_scratch uf_scratch;

/// Hands a world from a thread that edits to threads that query. Any thread may use it at any time.
typedef struct uf_shared_world uf_shared_world;

/// Packs, and the edits over them. Any number of threads may query one, while none edits it.
typedef struct uf_world uf_world;

/// A pack that a world has loaded.
typedef uint32_t uf_pack_id;

/// UTF-8 with no NUL at its end: print it with "%.*s". It lasts until the handle that gave it is changed or freed.
typedef struct uf_text {
    const char *data;
    size_t length;
} uf_text;

/// One field of every hit, at any alignment: a plain array, or a member in an array of your own structs.
typedef struct uf_column {
    /// The first hit's value, or null if the hits have no such field.
    const void *first;
    /// The bytes from one value to the next. 0 is a plain array. With `UF_STRIDE_SAME`, every hit has the first value.
    size_t stride;
} uf_column;

/// A batch of hits in your own arrays, which are read in place.
typedef struct uf_hit_columns {
    /// How many hits there are.
    size_t count;
    /// Three floats each. Required.
    struct uf_column positions;
    /// A `uf_collider` each.
    struct uf_column colliders;
    /// 32 bits each.
    struct uf_column triangles;
    /// A `uf_impact` each.
    struct uf_column impacts;
    /// A float each. Without them, every strength is 1.
    struct uf_column strengths;
    /// A `uf_surface` each: the other body's, or `UF_NO_SURFACE`.
    struct uf_column other_surfaces;
} uf_hit_columns;

/// A surface: a number from 0, with no gaps.
typedef uint16_t uf_surface;

/// A collider. It goes stale when the collider is removed.
typedef uint64_t uf_collider;

/// An effect: a number from 1, with no gaps.
typedef uint32_t uf_effect;

/// The four heaviest surfaces under a hit. Unlike the winner, it does not jump at a painted edge.
typedef struct uf_blend {
    /// Heaviest first. Entries that are not needed repeat the first.
    uf_surface surfaces[4];
    /// They sum to 1. Entries that are not needed have 0.
    float weights[4];
    /// The surfaces' frictions, mixed by weight.
    float friction;
    /// Their rolling resistances, likewise.
    float rolling_resistance;
} uf_blend;

/// A number of a triangle, material, mesh or the like, from 0. Where there may be none, `UF_NO_INDEX` says so.
typedef uint32_t uf_index;

/// Your own arrays for a batch's answers, each with room for every hit. One that is null costs nothing.
typedef struct uf_answer_columns {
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
    struct uf_blend *blends;
    /// What each hit is in, or `UF_NO_SURFACE`.
    uf_surface *media;
    /// How deep in that it is.
    float *depths;
    /// The media's effects.
    uf_effect *medium_effects;
    /// Whether a condition is on and is kept from the hit.
    bool *sheltered;
    /// Three floats each: where a cast has stopped. This column and those after it are only for casts.
    float *points;
    /// Three floats each: the unit normal there, facing against the cast.
    float *normals;
    /// How far each cast went. It is infinite for one that met nothing.
    float *distances;
    /// The triangles' numbers, or `UF_NO_INDEX` (-1) on a terrain.
    uf_index *triangles;
    /// Whether each met the side that an engine draws.
    bool *fronts;
    /// Your own working memory and jobs for the batch, or null.
    struct uf_scratch *scratch;
} uf_answer_columns;

/// A batch of casts in your own arrays, which are read in place.
typedef struct uf_cast_columns {
    /// How many casts there are.
    size_t count;
    /// Three floats each. Required.
    struct uf_column positions;
    /// Three floats each. Without them, every cast goes straight down for the configuration's `reach`.
    struct uf_column vectors;
    /// A `uf_collider` each: the only one that it meets, or 0.
    struct uf_column colliders;
    /// A `uf_collider` each: one that it passes through, or 0.
    struct uf_column skips;
    /// A `uf_impact` each.
    struct uf_column impacts;
    /// A float each. Without them, every strength is 1.
    struct uf_column strengths;
    /// A `uf_surface` each: the other body's, or `UF_NO_SURFACE`.
    struct uf_column other_surfaces;
    /// Three floats each: a vector across the cast, such as a tyre's tread.
    struct uf_column widths;
    /// How many casts stand for each width: at most 16, or 0 for the usual 5.
    uint32_t samples;
} uf_cast_columns;

/// A kind of impact: a number from 1, with no gaps.
typedef uint16_t uf_impact;

/// The segment from a position to that position plus a vector, ends included. It asks what is there, with no physics engine.
typedef struct uf_cast {
    /// Relative to the world's origin.
    float position[3];
    /// Its direction and its length. One that is zero or not finite makes the cast invalid.
    float vector[3];
    /// The only collider that it meets, whatever its role, or 0.
    uf_collider collider;
    /// A collider that it passes through, such as its own vehicle, or 0.
    uf_collider skip;
    /// What is casting. With 0, the fallback impact is taken.
    uf_impact impact;
    /// Whether it goes straight down for the configuration's `reach`. The vector is then not read.
    bool straight_down;
    /// A vector across it, such as a tyre's tread, which makes it several parallel casts. Zero is none.
    float width[3];
    /// How many casts stand for that width: at most 16, or 0 for the usual 5.
    uint32_t samples;
    /// How hard it is, in your own units, for the variants of effects.
    float strength;
    /// The other body's surface, or `UF_NO_SURFACE`, for the variants of effects.
    uf_surface other_surface;
    /// Whether a `strength` of 0 is meant. Otherwise it stands for 1.
    bool zero_is_a_strength;
    /// Whether an `other_surface` of 0 is that surface. Otherwise it stands for none.
    bool zero_is_a_surface;
} uf_cast;

/// The answer to one hit.
typedef struct uf_answer {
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
    /// How far under the top of its medium it is. In none, 0.
    float depth;
    /// What this impact does in that medium, or 0.
    uf_effect medium_effect;
    /// What the hit is in, such as water, or `UF_NO_SURFACE`.
    uf_surface medium;
    /// Whether a condition is on, and a roof or a sheltered collider keeps it from the hit.
    bool sheltered;
} uf_answer;

/// Where a cast has stopped.
typedef struct uf_contact {
    /// Relative to the world's origin.
    float point[3];
    /// The unit normal of the triangle or of the ground, facing against the cast.
    float normal[3];
    /// From the cast's position to the point. It is infinite if the cast met nothing.
    float distance;
    /// The triangle's number in its mesh's file, or `UF_NO_INDEX` (-1) on a terrain.
    uf_index triangle;
    /// Whether the cast met the side that an engine draws. A terrain's front is its top.
    bool front;
    /// Whether the cast met anything. It is false for a miss and for an invalid cast.
    bool met;
} uf_contact;

/// Something that a cast passes through.
typedef struct uf_crossing {
    /// That of a cast that stopped there.
    struct uf_answer answer;
    /// Where it is. `front` tells a way in from a way out.
    struct uf_contact contact;
} uf_crossing;

/// What a collider is, and where.
typedef struct uf_collider_info {
    /// What shape it has.
    uf_collider_kind kind;
    /// Whether it is a prefab to spawn.
    bool is_template;
    /// Whether it is drawn over others, and has no physics.
    bool is_overlay;
    /// Whether others answer for it.
    bool is_proxy;
    /// Whether its node is hidden, so that searches and casts pass it by.
    bool is_hidden;
    /// Whether it is the top of a medium, and has no physics.
    bool is_medium;
    /// How many triangles its mesh has.
    uf_index triangle_count;
    /// From its mesh's coordinates to the world's.
    float transform[16];
    /// The lowest corner of a box round it, unless it is plain.
    float min[3];
    /// The highest corner.
    float max[3];
} uf_collider_info;

/// A condition, such as rain.
typedef uint32_t uf_condition;

/// A volume or a painted disc that was added at run time.
typedef uint64_t uf_patch;

/// A position, and whatever else is known of a contact.
typedef struct uf_hit {
    /// Relative to the world's origin.
    float position[3];
    /// The triangle's number in the mesh's file, or `UF_NO_INDEX` (-1) for none. A wrong one costs a search.
    uf_index triangle;
    /// What was hit. With 0, the nearest collider within reach answers.
    uf_collider collider;
    /// What hit it. With 0, the fallback impact is taken.
    uf_impact impact;
    /// Whether a `triangle` of 0 is a number. `uf_hit_init` sets this, so that a hit that was only zeroed has none.
    bool zero_is_a_triangle;
    /// How hard it is, in your own units, for the variants of effects.
    float strength;
    /// The other body's surface, or `UF_NO_SURFACE`, for the variants of effects.
    uf_surface other_surface;
    /// Whether a `strength` of 0 is meant. Otherwise it stands for 1. `uf_hit_init` sets this.
    bool zero_is_a_strength;
    /// Whether an `other_surface` of 0 is that surface. Otherwise it stands for none. `uf_hit_init` sets this.
    bool zero_is_a_surface;
} uf_hit;

/// A clip, particles, a spawn, a decal or a state: a number from 1, with no gaps.
typedef uint32_t uf_asset;

/// A surface, with all that it inherits.
typedef struct uf_surface_info {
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

/// An effect, with all that it inherits. An id is 0 where it has none.
typedef struct uf_effect_info {
    /// The effect that it inherits from.
    uf_effect parent;
    /// For a variant, the effect whose place it takes.
    uf_effect variant_of;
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

/// Something that an effect may spawn.
typedef struct uf_spawn_chance {
    /// What.
    uf_asset asset;
    /// From 0 to 1.
    float probability;
} uf_spawn_chance;

/// The name of a property.
typedef uint32_t uf_key;

/// A source of strikes' sounds.
typedef uint64_t uf_emitter;

/// An impact that is neither a step nor a wheel, such as a bullet.
typedef struct uf_strike {
    /// Where it is, on what, and what struck.
    struct uf_hit hit;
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
    /// The pool that its decal goes to.
    uint8_t pool;
} uf_strike;

/// A vehicle. The low 32 bits are a small index that no other live one has.
typedef uint64_t uf_vehicle;

/// One wheel of a vehicle.
typedef struct uf_wheel {
    /// Whose it is.
    uf_vehicle vehicle;
    /// Which it is, from 0.
    uf_index index;
} uf_wheel;

/// A wheel on the ground.
typedef struct uf_wheel_contact {
    /// Which wheel.
    struct uf_wheel wheel;
    /// Where it touches, and what. The impact is not read.
    struct uf_hit hit;
    /// The ground's normal, for skid marks. Zero stands for up.
    float normal[3];
    /// The direction of its axle, along which its width lies. Zero makes the wheel a point.
    float axle[3];
    /// How strongly it rolls, in a unit of your own. At 0 its rolling loop is off, and each new value gives a command.
    float roll;
    /// How strongly it skids, in the same way. Above 0, it leaves skid marks.
    float skid;
} uf_wheel_contact;

/// A walker. The low 32 bits are a small index that no other live one has.
typedef uint64_t uf_walker;

/// One foot of a walker.
typedef struct uf_foot {
    /// Whose it is.
    uf_walker walker;
    /// Which it is, from 0. Even feet are left feet.
    uf_index index;
} uf_foot;

/// A foot that has come down.
typedef struct uf_foot_contact {
    /// Which foot.
    struct uf_foot foot;
    /// Where it touches, and what. An impact here replaces the walker's for this step.
    struct uf_hit hit;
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
} uf_foot_contact;

/// A wheel that looks for the ground itself.
typedef struct uf_wheel_cast {
    /// Which wheel.
    struct uf_wheel wheel;
    /// From its hub, as far as the wheel can reach. The impact is not read.
    struct uf_cast cast;
    /// The direction of its axle, along which its width lies. Zero makes the wheel a point.
    float axle[3];
    /// How strongly it rolls, in a unit of your own. At 0 its rolling loop is off, and each new value gives a command.
    float roll;
    /// How strongly it skids, in the same way. Above 0, it leaves skid marks.
    float skid;
} uf_wheel_cast;

/// A foot that has come down, and looks for the ground itself.
typedef struct uf_foot_cast {
    /// Which foot.
    struct uf_foot foot;
    /// From the foot's bone, as far as the ground may be. An impact here replaces the walker's for this step.
    struct uf_cast cast;
    /// The way that its toes point. Zero turns the track at random.
    float heading[3];
    /// Multiplies the walker's volume for this step.
    float volume;
    /// The defaults set this, so that a cast that was only zeroed is refused, and one with no volume is not.
    bool has_defaults;
} uf_foot_cast;

/// A strike that finds its own point and normal, as a bullet does. One that meets nothing gives no event.
typedef struct uf_strike_cast {
    /// Where it flies, and what strikes.
    struct uf_cast cast;
    /// Whose sound it is. Strikes with 0 share one emitter.
    uf_emitter emitter;
    /// The way that its decal points. Zero turns it at random.
    float heading[3];
    /// Multiplies its sound's volume.
    float volume;
    /// The scale of its dust, spawns and decal.
    float scale;
    /// How far its decal is lifted along the normal.
    float lift;
    /// The pool that its decal goes to.
    uint8_t pool;
} uf_strike_cast;

/// A point at which two bodies touch. Give any number for a pair, in every frame for as long as it touches.
typedef struct uf_body_contact {
    /// A number of your own for one body.
    uint64_t first_body;
    /// That of the other. The two tell one pair from another, in either order.
    uint64_t second_body;
    /// The point on the first, with the impact of a blow. Its effect is chosen with the second's surface.
    struct uf_hit first_hit;
    /// Likewise for the second.
    struct uf_hit second_hit;
    /// Whose sounds its blows are. With 0 they share one emitter with strikes.
    uf_emitter emitter;
    /// The first body's normal. Zero stands for up.
    float normal[3];
    /// How hard they meet, in a unit of your own. At 0 there is no blow.
    float strength;
    /// How strongly they slide, in a unit of your own.
    float slide;
    /// Multiplies the volume of a blow's sounds.
    float volume;
    /// The scale of a blow's dust, spawns and decals.
    float scale;
    /// The impact whose effects loop while they slide. With 0 they never scrape.
    uf_impact scrape;
    /// The pool that its decals go to.
    uint8_t pool;
} uf_body_contact;

/// All that touched the level in one frame: your engine's contacts, casts for the loop to make, or both.
typedef struct uf_frame_input {
    /// The casts of all wheels, or only of those that are due. One that meets nothing is a wheel in the air.
    const struct uf_wheel_cast *wheel_casts;
    /// How many there are.
    size_t wheel_cast_count;
    /// The casts of the feet that came down. One that meets nothing takes no step.
    const struct uf_foot_cast *foot_casts;
    /// How many there are.
    size_t foot_cast_count;
    /// Strikes that have yet to find what they strike. Their events number them on from the `strikes`.
    const struct uf_strike_cast *strike_casts;
    /// How many there are.
    size_t strike_cast_count;
    /// Your engine's contacts of wheels. A wheel that has both takes its contact and not its cast.
    const struct uf_wheel_contact *wheels;
    /// How many there are.
    size_t wheel_count;
    /// Your engine's contacts of feet.
    const struct uf_foot_contact *feet;
    /// How many there are.
    size_t foot_count;
    /// Strikes that your engine has found.
    const struct uf_strike *strikes;
    /// How many there are.
    size_t strike_count;
    /// The points at which bodies touch. A pair that is missing for 0.1 s has parted.
    const struct uf_body_contact *collisions;
    /// How many there are.
    size_t collision_count;
    /// Whether `wheels` has all wheels and not only those that are due, as for `uf_frame_resolve_all_wheels`.
    bool all_wheels;
    /// Your own working memory and jobs for the frame's batches, or null.
    struct uf_scratch *scratch;
} uf_frame_input;

/// What is new in a loop's command. A start has them all, and a stop none.
typedef struct uf_loop_changes {
    /// The effect, or its pitch or dust.
    bool effect;
    /// The clip: stop the old one, and play the new one if there is one. Nothing else calls for a restart.
    bool sound;
    /// The volume.
    bool volume;
    /// The strength.
    bool strength;
} uf_loop_changes;

/// Start, change or stop the sound and dust of two bodies that slide. A scrape is known by its bodies and its channel.
typedef struct uf_scrape {
    /// The lesser of the two bodies' numbers.
    uint64_t first_body;
    /// The greater.
    uint64_t second_body;
    /// One side's, the other's, or the medium's.
    uf_loop_channel channel;
    /// What to do.
    uf_loop_action action;
    /// What is new.
    struct uf_loop_changes changed;
    /// Where they last slid. A new position alone gives no command.
    float position[3];
    /// The effect to run, or the one that stops.
    uf_effect effect;
    /// The contact's slide, or 0 for a stop.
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
} uf_scrape;

/// A step, a strike or one side of a blow. Each gives exactly one, whatever is silent: for audio middleware, and for what AI
/// hears.
typedef struct uf_frame_event {
    /// A strike's index among the frame's strikes. Any other has `UF_NO_INDEX` (-1).
    uf_index strike;
    /// A blow's index among the frame's collisions. Any other has `UF_NO_INDEX` (-1).
    uf_index collision;
    /// A step's foot. Any other has the walker 0.
    struct uf_foot foot;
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
    /// The hit's, the cast's or the collision's strength.
    float strength;
    /// The other body's surface, or no surface.
    uf_surface with;
    /// The medium that it is in, or no surface.
    uf_surface medium;
    /// How deep in it.
    float depth;
    /// The medium's effect, or 0.
    uf_effect medium_effect;
    /// The effect of the second surface, or 0.
    uf_effect second_effect;
    /// That surface's share of the two, or 0.
    float second_weight;
    /// The next heaviest surface under a step that crossfades, or no surface.
    uf_surface second_surface;
    /// A blow's side: 0 for its first hit, and 1 for its second.
    uint8_t side;
    /// It happened before a rollback too. The game's own logic may need it again, but audio middleware should skip it.
    bool repeated;
} uf_frame_event;

/// Play a clip once.
typedef struct uf_sound {
    /// The index of its cause among the events.
    uf_index event;
    /// Which of its event's effects it is of.
    uf_effect effect;
    /// The clip.
    uf_asset asset;
    /// Where.
    float position[3];
    /// Drawn from the effect's range, times the event's.
    float volume;
    /// Drawn from the effect's range.
    float pitch;
} uf_sound;

/// Emit particles.
typedef struct uf_dust {
    /// The index of its cause among the events.
    uf_index event;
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

/// Spawn an asset.
typedef struct uf_spawn {
    /// The index of its cause among the events.
    uf_index event;
    /// What to spawn.
    uf_asset asset;
    /// Where.
    float position[3];
    /// The unit normal there.
    float normal[3];
    /// The walker's or the strike's scale.
    float scale;
} uf_spawn;

/// Set a state on the collider that was hit.
typedef struct uf_state_change {
    /// The index of its cause among the events.
    uf_index event;
    /// The state.
    uf_asset state;
    /// What was hit.
    uf_collider collider;
} uf_state_change;

/// How many decals the pool keeps, and which it takes.
typedef struct uf_decal_settings {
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
    /// The width and length of a decal with no size of its own. `UF_DEFAULT` (-1) for both is 0.3 m.
    float default_size[2];
} uf_decal_settings;

/// A decal in the pool.
typedef uint64_t uf_decal_id;

/// A decal to place or to draw.
typedef struct uf_decal {
    /// The index of its cause among the events of the frame that placed it.
    uf_index event;
    /// In the pool, the same for as long as it shows: the low 32 bits are an index into your instances. Else 0.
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
    /// The pool that it goes to, or is in.
    uint8_t pool;
} uf_decal;

/// What a walker is.
typedef struct uf_walker_settings {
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
    /// How far it walks between two steps of one foot. `UF_DEFAULT` (-1) is 1.4 m.
    float stride;
    /// The seconds that a foot waits before its next step.
    float wait;
    /// The physics layers that are ground to it, a bit for each.
    uint32_t ground_layers;
    /// Bit n lets it step in state n. With none, every state does.
    uint64_t allowed_states;
    /// Whether a step on a blend plays its two heaviest surfaces, at volumes by weight.
    bool crossfade;
    /// The pool that its tracks go to.
    uint8_t pool;
} uf_walker_settings;

/// What came of a step, taken or skipped. An id is 0 where it had none.
typedef struct uf_step {
    /// Its surface, or no surface if it was skipped.
    uf_surface surface;
    /// Why it was skipped, if it was.
    uf_skip skipped;
    /// Which foot.
    struct uf_foot foot;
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
    /// Whether a sound was left out, because of `min_sound_frames` or for want of a voice.
    bool throttled;
    /// Whether it left nothing because a corner overhung.
    bool overhung;
} uf_step;

/// How many steps were taken, and how many skipped for each reason.
typedef struct uf_step_counts {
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
    /// A newer step of the same foot replaced it while the cap deferred it.
    uint64_t replaced;
    /// The foot's cast met nothing.
    uint64_t in_air;
} uf_step_counts;

/// Start, change or stop a wheel's sound and dust. A loop is known by its wheel, its kind and its channel.
typedef struct uf_loop {
    /// Rolling or skidding.
    uf_loop_kind kind;
    /// Which surface's, or the medium's.
    uf_loop_channel channel;
    /// What to do.
    uf_loop_action action;
    /// What is new.
    struct uf_loop_changes changed;
    /// Whose it is.
    struct uf_wheel wheel;
    /// The effect to run, or the one that stops.
    uf_effect effect;
    /// The contact's strength, or 0 for a stop.
    float strength;
    /// The clip to loop, or 0.
    uf_asset sound;
    /// Drawn from the effect's range, times its surface's weight. The strength is not in it.
    float volume;
    /// Drawn from the effect's range.
    float pitch;
    /// The particles to emit while it runs, or 0.
    uf_asset dust;
    /// The effect's count of them.
    uint32_t dust_count;
} uf_loop;

/// Draw a stretch of a skid mark, or of a rolling wheel's track.
typedef struct uf_skid_mark {
    /// Which decal.
    uf_asset asset;
    /// Whose it is.
    struct uf_wheel wheel;
    /// The collider at its end, or 0.
    uf_collider receiver;
    /// Where it starts.
    float from[3];
    /// Where it ends.
    float to[3];
    /// The unit normal at its end.
    float normal[3];
    /// The wheel's width, or 0.
    float width;
    /// The contact's strength of skid, or of roll.
    float strength;
    /// Whether it starts a new mark.
    bool first;
    /// Whether the wheel skids, or only rolls.
    uf_loop_kind kind;
} uf_skid_mark;

/// What a vehicle is.
typedef struct uf_vehicle_settings {
    /// How many wheels it has: 4 by default.
    uint16_t wheels;
    /// The impact that gives its grip and its rolling effect. With 0, the fallback impact is taken.
    uf_impact tyre;
    /// The impact that gives its skidding effect. With 0, the tyre is taken.
    uf_impact skid;
    /// Whether friction and rolling resistance are mixed by the layers' weights.
    bool blended;
    /// Seconds from one wheel's turn to the next wheel's, up to 60. With 0, every wheel is due in every frame.
    /// `UF_DEFAULT` (-1) is 0.1. A vehicle that sets this and no distance is sampled by time alone.
    float interval;
    /// A wheel is also sampled, out of turn, once it has travelled this far. `UF_DEFAULT` (-1) is 0.25 m.
    float distance;
    /// The width of its tyres. A wheel that has a width and an axle is blended across its tread.
    float width;
    /// The seconds for which a moving wheel must have had another effect before its loop changes. A sample that comes
    /// longer than this after the last is heard at once.
    float settle;
    /// Whether a wheel on a blend plays its two heaviest surfaces, at volumes by weight.
    bool crossfade;
} uf_vehicle_settings;

/// How one wheel differs from its vehicle, as a flat, a ski or a track does.
typedef struct uf_wheel_settings {
    /// Its tyre, or 0 for the vehicle's.
    uf_impact tyre;
    /// The impact of its skids, or 0 for the vehicle's.
    uf_impact skid;
    /// Its width, or `UF_DEFAULT` (-1) for the vehicle's.
    float width;
} uf_wheel_settings;

/// A wheel's last answer.
typedef struct uf_wheel_state {
    /// Its surface, or no surface in the air.
    uf_surface surface;
    /// Its friction, with its tyre's grip. In the air it keeps the last.
    float friction;
    /// Its rolling resistance, likewise.
    float rolling_resistance;
    /// The collider that its cast met or its contact named, or 0.
    uf_collider collider;
} uf_wheel_state;

/// Your allocator. Its functions are called on any thread that calls underfoot, several at once, and must not call it back.
typedef struct uf_allocator {
    /// Gives `size` bytes, never 0, at a multiple of `alignment`, which is a power of two. Null for a pack's bytes makes
    /// opening it fail with `UF_LIMIT`. Any other null may end the process, as running out of memory does.
    void *(*allocate)(void *user, size_t size, size_t alignment);
    /// Takes memory back, with the size and the alignment that it was asked for with.
    void (*deallocate)(void *user, void *memory, size_t size, size_t alignment);
    /// Passed to both.
    void *user;
} uf_allocator;

/// Gives memory back to the engine.
typedef void (*uf_release)(void *user);

/// One job of a batch. It takes pieces of the batch until none is left, and waits for no other job.
typedef void (*uf_job)(void *context);

/// Your job system. Only a batch that is large enough to gain is split into jobs. Its answers are the same, as long
/// as every thread has the same floating-point mode, such as for flushing to zero.
typedef struct uf_jobs {
    /// The most jobs for one batch: as many as can run at once.
    uint32_t count;
    /// Calls `job(context)` `count` times, on any threads or fibers, the calling one included. It returns only when all
    /// those calls have.
    void (*run)(void *user, uint32_t count, uf_job job, void *context);
    /// Passed to it.
    void *user;
} uf_jobs;

/// How a main texture lies on a mesh, as in `KHR_texture_transform`.
typedef struct uf_texture_mapping {
    /// Which set of coordinates it follows.
    uf_index uv_set;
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
} uf_texture_mapping;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/// The message of this thread's last failure, until its next. It is never null.
const char *uf_last_error(void);

/// The `UF_VERSION` of the library.
uint32_t uf_version(void);

/// Frees it. Null is allowed.
uf_status uf_pack_free(struct uf_pack *handle);

/// Frees it. Null is allowed.
uf_status uf_world_free(struct uf_world *handle);

/// Frees it. Null is allowed.
uf_status uf_shared_world_free(struct uf_shared_world *handle);

/// Reads a file into memory, and checks it against its checksums. The file is then free to change.
uf_status uf_pack_open(const char *path, struct uf_pack **pack);

/// The same as `uf_pack_open`.
uf_status uf_pack_read(const char *path, struct uf_pack **pack);

/// For a shipped game: maps a file and checks no large table, so that its time does not grow with the level. Nothing may
/// write to the file or shorten it while the pack, or a world that has it, lives.
uf_status uf_pack_map(const char *path,
                      struct uf_pack **pack);

/// Copies and checks bytes, such as those of an engine's asset.
uf_status uf_pack_from_bytes(const uint8_t *bytes, size_t count, struct uf_pack **pack);

/// The pack's bytes, as in its file.
uf_status uf_pack_bytes(const struct uf_pack *pack, uint8_t *bytes, size_t capacity, size_t *count);

/// Checks the checksums of a pack that was mapped or opened in place, which reads all of it.
uf_status uf_pack_verify(const struct uf_pack *pack);

/// A world of the pack in a file, which is opened as by `uf_pack_open`.
/// Call it as `uf_world_open`, which gives it the header's version.
uf_status uf_world_open_(uint32_t version, const char *path, struct uf_world **world);

/// A world of one pack.
/// Call it as `uf_world_create`, which gives it the header's version.
uf_status uf_world_create_(uint32_t version, const struct uf_pack *pack, struct uf_world **world);

/// A cheap snapshot, which later edits do not reach.
uf_status uf_world_clone(const struct uf_world *world, struct uf_world **copy);

/// Adds a pack, such as a streamed tile. Its surfaces and the like are joined to the world's by name.
uf_status uf_world_load(struct uf_world *world, const struct uf_pack *pack, uf_pack_id *id);

/// Replaces a loaded pack with a new bake of it. Handles and edits carry over by name.
uf_status uf_world_reload(struct uf_world *world, uf_pack_id id, const struct uf_pack *pack);

/// Removes a pack, with its colliders and their edits.
uf_status uf_world_unload(struct uf_world *world, uf_pack_id id);

/// What the last load, reload, restore or delta could not keep as it was, a line for each.
uf_status uf_world_notices(const struct uf_world *world, struct uf_text *notices);

/// The loaded packs, oldest first.
uf_status uf_world_packs(const struct uf_world *world, uf_pack_id *packs, size_t capacity, size_t *count);

/// Moves the point that all positions are relative to. Nothing moves in the level.
uf_status uf_world_set_origin(struct uf_world *world, double x, double y, double z);

/// How many of the world's units make a metre.
uf_status uf_world_units_per_metre(const struct uf_world *world, float *units);

/// Allows, as at first, or forbids splitting a large batch over underfoot's own threads. A batch with a `uf_scratch`
/// never uses those.
uf_status uf_world_allow_threads(struct uf_world *world, bool allowed);

/// Starts by publishing a snapshot of a world.
uf_status uf_shared_world_create(const struct uf_world *world, struct uf_shared_world **shared);

/// Publishes a snapshot of a world, whole.
uf_status uf_shared_world_publish(const struct uf_shared_world *shared, const struct uf_world *world);

/// Turns a reader's own world into the one that was last published. It allocates nothing.
uf_status uf_shared_world_snapshot(const struct uf_shared_world *shared, struct uf_world *world);

/// Answers a batch. A bad hit is no error: its source is `UF_SOURCE_INVALID`. The answers' arrays must be aligned, and
/// overlap neither each other nor the hits. With a `scratch` it allocates nothing. With none, a thread's first batch
/// allocates, as does one that is split over underfoot's own threads.
uf_status uf_world_resolve(const struct uf_world *world,
                           const struct uf_hit_columns *hits,
                           const struct uf_answer_columns *answers);

/// Answers a batch of casts as `uf_world_resolve` does hits. One that meets nothing has the source `UF_SOURCE_MISS`.
uf_status uf_world_cast(const struct uf_world *world,
                        const struct uf_cast_columns *casts,
                        const struct uf_answer_columns *answers);

/// Answers what each cast passes through, nearest first, in `most` rows for each: from 1 to 256. Each array of the answers has
/// room for `most` times the count. The rows after a cast's last crossing are misses.
uf_status uf_world_cast_through(const struct uf_world *world,
                                const struct uf_cast_columns *casts,
                                size_t most,
                                const struct uf_answer_columns *answers);

/// Answers one cast, with no lock and no allocation. A batch is several times as fast.
uf_status uf_world_answer_cast(const struct uf_world *world,
                               const struct uf_cast *cast,
                               struct uf_answer *answer,
                               struct uf_contact *contact);

/// The blend where one cast stops.
uf_status uf_world_blend_cast(const struct uf_world *world, const struct uf_cast *cast, struct uf_blend *blend);

/// Writes the first `most` things that one cast passes through, nearest first, and sets `count` to how many it wrote. A miss
/// has none, and an invalid cast has one, whose source is `UF_SOURCE_INVALID`. It takes no lock and allocates nothing.
uf_status uf_world_crossings(const struct uf_world *world,
                             const struct uf_cast *cast,
                             struct uf_crossing *crossings,
                             size_t most,
                             size_t *count);

/// The collider with this name. Look it up once, and keep it in the physics body's user data. If several packs have the
/// name, that is `UF_AMBIGUOUS`.
uf_status uf_world_collider(const struct uf_world *world, const char *name, uf_collider *collider);

/// The collider with this name in one pack, for tiles that repeat names.
uf_status uf_world_collider_in(const struct uf_world *world, uf_pack_id pack, const char *name, uf_collider *collider);

/// Of the colliders whose node has this name, the one at a position, for engines that repeat names.
uf_status uf_world_collider_near(const struct uf_world *world,
                                 const char *node,
                                 const float *position,
                                 uf_collider *collider);

/// Every collider.
uf_status uf_world_colliders(const struct uf_world *world, uf_collider *colliders, size_t capacity, size_t *count);

/// A collider's name.
uf_status uf_world_collider_name(const struct uf_world *world, uf_collider collider, struct uf_text *name);

/// All about a collider.
uf_status uf_world_collider_info(const struct uf_world *world, uf_collider collider, struct uf_collider_info *info);

/// Three corners for each triangle of a collider's mesh, in the mesh's own coordinates. NaN for an ignored face.
uf_status uf_world_collider_corners(const struct uf_world *world,
                                    uf_collider collider,
                                    float *corners,
                                    size_t capacity,
                                    size_t *count);

/// The point of a terrain's ground that is over or under a position. A hole has none.
uf_status uf_world_ground(const struct uf_world *world, uf_collider terrain, const float *position, float *ground);

/// Overrides a collider's surface, or with no surface clears that.
uf_status uf_world_set_surface(struct uf_world *world, uf_collider collider, uf_surface surface);

/// Overrides those of one collider's materials that match a pattern, or with no surface clears that.
uf_status uf_world_set_material_surface(struct uf_world *world,
                                        uf_collider collider,
                                        const char *pattern,
                                        uf_surface surface);

/// Allows or forbids decals on a collider.
uf_status uf_world_set_decals(struct uf_world *world, uf_collider collider, bool allowed);

/// Brings back what was baked of a collider's decals.
uf_status uf_world_reset_decals(struct uf_world *world, uf_collider collider);

/// Hides a collider from searches and casts, or shows a hidden one.
uf_status uf_world_set_hidden(struct uf_world *world, uf_collider collider, bool hidden);

/// Makes a collider hidden or not, as it was baked.
uf_status uf_world_reset_hidden(struct uf_world *world, uf_collider collider);

/// Binds materials by pattern, or with no surface unbinds them. Gives how many match now.
uf_status uf_world_bind_material(struct uf_world *world, const char *pattern, uf_surface surface, size_t *matches);

/// Binds textures by pattern, or with no surface unbinds them. Gives how many match now.
uf_status uf_world_bind_texture(struct uf_world *world, const char *pattern, uf_surface surface, size_t *matches);

/// Undoes every binding of a material or a texture.
uf_status uf_world_reset_bindings(struct uf_world *world);

/// Sets the friction of a surface and its heirs.
uf_status uf_world_set_friction(struct uf_world *world, uf_surface surface, float friction);

/// Brings back a surface's baked friction.
uf_status uf_world_reset_friction(struct uf_world *world, uf_surface surface);

/// Sets a surface's grip for an impact, which their heirs inherit.
uf_status uf_world_set_grip(struct uf_world *world, uf_surface surface, uf_impact impact, float grip);

/// Brings back a surface's baked grip for an impact.
uf_status uf_world_reset_grip(struct uf_world *world, uf_surface surface, uf_impact impact);

/// Sets what an impact does on a surface and its heirs. With 0, it does nothing.
uf_status uf_world_set_effect(struct uf_world *world, uf_surface surface, uf_impact impact, uf_effect effect);

/// Brings back the baked effect of an impact on a surface.
uf_status uf_world_reset_effect(struct uf_world *world, uf_surface surface, uf_impact impact);

/// Switches a condition, such as rain.
uf_status uf_world_set_condition(struct uf_world *world, uf_condition condition, bool on);

/// Whether a condition's amount is over 0.
uf_status uf_world_is_on(const struct uf_world *world, uf_condition condition, bool *on);

/// Adds a round volume. If `replaces` has any surfaces, it applies only to those.
uf_status uf_world_add_sphere(struct uf_world *world,
                              uf_surface surface,
                              const float *center,
                              float radius,
                              const uf_surface *replaces,
                              size_t count,
                              uf_patch *patch);

/// Adds a volume that is a box of a whole `size`. If `replaces` has any surfaces, it applies only to those.
uf_status uf_world_add_box(struct uf_world *world,
                           uf_surface surface,
                           const float *center,
                           const float *size,
                           const float *rotation,
                           const uf_surface *replaces,
                           size_t count,
                           uf_patch *patch);

/// Paints a disc on a terrain.
uf_status uf_world_paint(struct uf_world *world,
                         uf_collider terrain,
                         const float *center,
                         float radius,
                         uf_surface surface,
                         uf_patch *patch);

/// Removes a volume or a disc.
uf_status uf_world_remove_patch(struct uf_world *world, uf_patch patch);

/// Moves a collider that is not a terrain. The transform replaces the baked one.
uf_status uf_world_set_transform(struct uf_world *world, uf_collider collider, const float *transform);

/// Adds an instance of a baked mesh or template.
uf_status uf_world_spawn(struct uf_world *world, uf_collider original, const float *transform, uf_collider *collider);

/// The surface of something that was never baked, by the packs' rules, or no surface. Any of the names may be null.
uf_status uf_world_classify(const struct uf_world *world,
                            const char *tag,
                            const char *material,
                            const char *texture,
                            uf_surface *surface);

/// Adds a collider with no geometry and one surface. With no surface, it falls back.
uf_status uf_world_add_collider(struct uf_world *world, const char *name, uf_surface surface, uf_collider *collider);

/// Removes a collider, whose handle goes stale.
uf_status uf_world_remove_collider(struct uf_world *world, uf_collider collider);

/// Answers one hit, with no lock and no allocation: for physics callbacks. A batch is several times as fast.
uf_status uf_world_answer(const struct uf_world *world, const struct uf_hit *hit, struct uf_answer *answer);

/// The blend under one hit.
uf_status uf_world_blend(const struct uf_world *world, const struct uf_hit *hit, struct uf_blend *blend);

/// The surface with this name. Its id lasts through loads and reloads.
uf_status uf_world_surface(const struct uf_world *world, const char *name, uf_surface *surface);

/// The name of a surface, which is empty for no surface.
uf_status uf_world_surface_name(const struct uf_world *world, uf_surface surface, struct uf_text *name);

/// Every surface, in the order of their ids.
uf_status uf_world_surfaces(const struct uf_world *world, uf_surface *surfaces, size_t capacity, size_t *count);

/// The impact with this name. Its id lasts through loads and reloads.
uf_status uf_world_impact(const struct uf_world *world, const char *name, uf_impact *impact);

/// The name of an impact, which is empty for none.
uf_status uf_world_impact_name(const struct uf_world *world, uf_impact impact, struct uf_text *name);

/// Every impact, in the order of their ids.
uf_status uf_world_impacts(const struct uf_world *world, uf_impact *impacts, size_t capacity, size_t *count);

/// The effect with this name. Its id lasts through loads and reloads.
uf_status uf_world_effect(const struct uf_world *world, const char *name, uf_effect *effect);

/// The name of an effect, which is empty for none.
uf_status uf_world_effect_name(const struct uf_world *world, uf_effect effect, struct uf_text *name);

/// Every effect, in the order of their ids.
uf_status uf_world_effects(const struct uf_world *world, uf_effect *effects, size_t capacity, size_t *count);

/// The condition with this name. Its id lasts through loads and reloads.
uf_status uf_world_condition(const struct uf_world *world, const char *name, uf_condition *condition);

/// The name of a condition.
uf_status uf_world_condition_name(const struct uf_world *world, uf_condition condition, struct uf_text *name);

/// Every condition, in the order of their ids.
uf_status uf_world_conditions(const struct uf_world *world, uf_condition *conditions, size_t capacity, size_t *count);

/// The asset or state with this name. Its id lasts through loads and reloads.
uf_status uf_world_asset(const struct uf_world *world, const char *name, uf_asset *asset);

/// The name of an asset or state, which is empty for none.
uf_status uf_world_asset_name(const struct uf_world *world, uf_asset asset, struct uf_text *name);

/// Every asset or state, in the order of their ids.
uf_status uf_world_assets(const struct uf_world *world, uf_asset *assets, size_t capacity, size_t *count);

/// All about a surface.
uf_status uf_world_surface_info(const struct uf_world *world, uf_surface surface, struct uf_surface_info *info);

/// All about an effect.
uf_status uf_world_effect_info(const struct uf_world *world, uf_effect effect, struct uf_effect_info *info);

/// The clips that an effect chooses from.
uf_status uf_world_effect_sounds(const struct uf_world *world,
                                 uf_effect effect,
                                 uf_asset *sounds,
                                 size_t capacity,
                                 size_t *count);

/// What an effect may spawn.
uf_status uf_world_effect_spawns(const struct uf_world *world,
                                 uf_effect effect,
                                 struct uf_spawn_chance *spawns,
                                 size_t capacity,
                                 size_t *count);

/// A surface's friction, times its grip for an impact.
uf_status uf_world_friction(const struct uf_world *world, uf_surface surface, uf_impact impact, float *friction);

/// The effect of an impact on a surface, before variants, or 0.
uf_status uf_world_effect_of(const struct uf_world *world, uf_surface surface, uf_impact impact, uf_effect *effect);

/// The key of a property of surfaces, impacts or effects. Look it up once: it lasts through loads and reloads.
uf_status uf_world_key(const struct uf_world *world, const char *name, uf_key *key);

/// A surface's number, or `otherwise` if it has none for this key.
uf_status uf_world_surface_number(const struct uf_world *world,
                                  uf_surface surface,
                                  uf_key key,
                                  double otherwise,
                                  double *value);

/// A surface's boolean, or `otherwise` if it has none for this key.
uf_status uf_world_surface_flag(const struct uf_world *world,
                                uf_surface surface,
                                uf_key key,
                                bool otherwise,
                                bool *value);

/// A surface's string, which is null if it has none for this key.
uf_status uf_world_surface_text(const struct uf_world *world, uf_surface surface, uf_key key, struct uf_text *value);

/// A surface's list of numbers, which is empty if it has none for this key.
uf_status uf_world_surface_numbers(const struct uf_world *world,
                                   uf_surface surface,
                                   uf_key key,
                                   double *values,
                                   size_t capacity,
                                   size_t *count);

/// An effect's number, or `otherwise` if it has none for this key.
uf_status uf_world_effect_number(const struct uf_world *world,
                                 uf_effect effect,
                                 uf_key key,
                                 double otherwise,
                                 double *value);

/// An effect's boolean, or `otherwise` if it has none for this key.
uf_status uf_world_effect_flag(const struct uf_world *world, uf_effect effect, uf_key key, bool otherwise, bool *value);

/// An effect's string, which is null if it has none for this key.
uf_status uf_world_effect_text(const struct uf_world *world, uf_effect effect, uf_key key, struct uf_text *value);

/// An effect's list of numbers, which is empty if it has none for this key.
uf_status uf_world_effect_numbers(const struct uf_world *world,
                                  uf_effect effect,
                                  uf_key key,
                                  double *values,
                                  size_t capacity,
                                  size_t *count);

/// The effects that a hit on a surface would answer, with no search. `medium`, `depth` and `sheltered` are an answer's.
/// `other_surface` and `medium` may be `UF_NO_SURFACE`.
uf_status uf_world_effects_in(const struct uf_world *world,
                              uf_surface surface,
                              uf_impact impact,
                              float strength,
                              uf_surface other_surface,
                              uf_surface medium,
                              float depth,
                              bool sheltered,
                              uf_effect *effect,
                              uf_effect *medium_effect);

/// Sets how much there is of a condition, from 0 to 1.
uf_status uf_world_set_condition_amount(struct uf_world *world, uf_condition condition, float amount);

/// A condition's amount, from 0 to 1.
uf_status uf_world_condition_amount(const struct uf_world *world, uf_condition condition, float *amount);

/// A number that changes with each edit, load, unload and reload.
uf_status uf_world_revision(const struct uf_world *world, uint64_t *revision);

/// Adds a round medium. If `replaces` has any surfaces, it counts only over those.
uf_status uf_world_add_medium_sphere(struct uf_world *world,
                                     uf_surface surface,
                                     const float *center,
                                     float radius,
                                     const uf_surface *replaces,
                                     size_t count,
                                     uf_patch *patch);

/// Adds a medium that is a box of a whole `size`. If `replaces` has any surfaces, it counts only over those.
uf_status uf_world_add_medium_box(struct uf_world *world,
                                  uf_surface surface,
                                  const float *center,
                                  const float *size,
                                  const float *rotation,
                                  const uf_surface *replaces,
                                  size_t count,
                                  uf_patch *patch);

/// An impact's number, or `otherwise` if it has none for this key.
uf_status uf_world_impact_number(const struct uf_world *world,
                                 uf_impact impact,
                                 uf_key key,
                                 double otherwise,
                                 double *value);

/// An impact's boolean, or `otherwise` if it has none for this key.
uf_status uf_world_impact_flag(const struct uf_world *world, uf_impact impact, uf_key key, bool otherwise, bool *value);

/// An impact's string, which is null if it has none for this key.
uf_status uf_world_impact_text(const struct uf_world *world, uf_impact impact, uf_key key, struct uf_text *value);

/// An impact's list of numbers, which is empty if it has none for this key.
uf_status uf_world_impact_numbers(const struct uf_world *world,
                                  uf_impact impact,
                                  uf_key key,
                                  double *values,
                                  size_t capacity,
                                  size_t *count);

/// As `uf_world_resolve`, for an array of hits.
uf_status uf_world_resolve_array(const struct uf_world *world,
                                 const struct uf_hit *hits,
                                 size_t count,
                                 const struct uf_answer_columns *answers);

/// As `uf_world_cast`, for an array of casts, of which some may go straight down and some not.
uf_status uf_world_cast_array(const struct uf_world *world,
                              const struct uf_cast *casts,
                              size_t count,
                              const struct uf_answer_columns *answers);

/// As `uf_world_cast_through`, for an array of casts.
uf_status uf_world_cast_array_through(const struct uf_world *world,
                                      const struct uf_cast *casts,
                                      size_t count,
                                      size_t most,
                                      const struct uf_answer_columns *answers);

/// Frees it. Null is allowed.
uf_status uf_frame_free(struct uf_frame *handle);

/// Fills in the defaults. Call it as `uf_strike_init`.
uf_status uf_strike_init_(uint32_t version, struct uf_strike *value);

/// An empty loop. The same seed and calls give the same commands on every platform.
/// Call it as `uf_frame_create`, which gives it the header's version.
uf_status uf_frame_create_(uint32_t version, uint64_t seed, struct uf_frame **frame);

/// A whole snapshot, for rollback.
uf_status uf_frame_clone(const struct uf_frame *frame, struct uf_frame **copy);

/// Starts a frame, some seconds after the last, and finds the wheels that are due.
uf_status uf_frame_begin(struct uf_frame *frame, float seconds);

/// Answers the frame's contacts in one batch, and replaces the commands. A due wheel with no contact is in the air.
uf_status uf_frame_resolve(struct uf_frame *frame,
                           const struct uf_world *world,
                           const struct uf_wheel_contact *wheels,
                           size_t wheel_count,
                           const struct uf_foot_contact *feet,
                           size_t foot_count,
                           const struct uf_strike *strikes,
                           size_t strike_count);

/// Resolves a frame from the contacts of all wheels, due or not. Any wheel with none is in the air.
uf_status uf_frame_resolve_all_wheels(struct uf_frame *frame,
                                      const struct uf_world *world,
                                      const struct uf_wheel_contact *wheels,
                                      size_t wheel_count,
                                      const struct uf_foot_contact *feet,
                                      size_t foot_count,
                                      const struct uf_strike *strikes,
                                      size_t strike_count);

/// Resolves a frame from casts, contacts or both. A wheel's cast is made only if it is due, or has travelled far enough.
uf_status uf_frame_resolve_input(struct uf_frame *frame,
                                 const struct uf_world *world,
                                 const struct uf_frame_input *input);

/// Adds a source of strikes' sounds, such as a gun, which is throttled by itself.
uf_status uf_frame_add_emitter(struct uf_frame *frame, uf_emitter *emitter);

/// Removes an emitter.
uf_status uf_frame_remove_emitter(struct uf_frame *frame, uf_emitter emitter);

/// Fills in the defaults. Call it as `uf_body_contact_init`.
uf_status uf_body_contact_init_(uint32_t version, struct uf_body_contact *value);

/// The scrapes to start, change and stop.
uf_status uf_frame_scrapes(const struct uf_frame *frame, struct uf_scrape *scrapes, size_t capacity, size_t *count);

/// The last frame's steps, oldest first, then its strikes, and then both sides of each blow.
uf_status uf_frame_events(const struct uf_frame *frame, struct uf_frame_event *events, size_t capacity, size_t *count);

/// The clips to play.
uf_status uf_frame_sounds(const struct uf_frame *frame, struct uf_sound *sounds, size_t capacity, size_t *count);

/// The particles to emit.
uf_status uf_frame_dust(const struct uf_frame *frame, struct uf_dust *dust, size_t capacity, size_t *count);

/// The assets to spawn.
uf_status uf_frame_spawns(const struct uf_frame *frame, struct uf_spawn *spawns, size_t capacity, size_t *count);

/// The states to set.
uf_status uf_frame_states(const struct uf_frame *frame, struct uf_state_change *states, size_t capacity, size_t *count);

/// Fills in the defaults. Call it as `uf_decal_settings_init`.
uf_status uf_decal_settings_init_(uint32_t version, struct uf_decal_settings *value);

/// The last frame's new decals, for an engine with a pool of its own.
uf_status uf_frame_new_decals(const struct uf_frame *frame, struct uf_decal *decals, size_t capacity, size_t *count);

/// The decals to draw, of all pools, oldest first.
uf_status uf_frame_pooled_decals(const struct uf_frame *frame, struct uf_decal *decals, size_t capacity, size_t *count);

/// The decals that left the pool in the last frame. Hide these first: their indices may be in use again.
uf_status uf_frame_removed_decals(const struct uf_frame *frame, uf_decal_id *decals, size_t capacity, size_t *count);

/// Changes the settings of pool 0, from the next frame on.
uf_status uf_frame_set_decal_settings(struct uf_frame *frame, const struct uf_decal_settings *settings);

/// Changes the settings of any pool. Only a pool's own decals push out those in it.
uf_status uf_frame_set_pool_settings(struct uf_frame *frame, uint8_t pool, const struct uf_decal_settings *settings);

/// Gives a decal a size of its own, at scale 1.
uf_status uf_frame_set_decal_size(struct uf_frame *frame,
                                  const struct uf_world *world,
                                  uf_asset asset,
                                  float width,
                                  float length);

/// Has the next frame empty every pool.
uf_status uf_frame_clear_decals(struct uf_frame *frame);

/// Fills in the defaults. Call it as `uf_walker_settings_init`.
uf_status uf_walker_settings_init_(uint32_t version, struct uf_walker_settings *value);

/// Fills in the defaults. Call it as `uf_foot_contact_init`.
uf_status uf_foot_contact_init_(uint32_t version, struct uf_foot_contact *value);

/// Adds a walker, which is active and in state 0.
uf_status uf_frame_add_walker(struct uf_frame *frame, const struct uf_walker_settings *settings, uf_walker *walker);

/// Removes a walker.
uf_status uf_frame_remove_walker(struct uf_frame *frame, uf_walker walker);

/// A walker's settings.
uf_status uf_frame_walker_settings(const struct uf_frame *frame, uf_walker walker, struct uf_walker_settings *settings);

/// Changes a walker's settings, but not its number of feet.
uf_status uf_frame_set_walker_settings(struct uf_frame *frame,
                                       uf_walker walker,
                                       const struct uf_walker_settings *settings);

/// An inactive walker takes no steps.
uf_status uf_frame_set_walker_active(struct uf_frame *frame, uf_walker walker, bool active);

/// Says what a walker is doing, by a number of your own.
uf_status uf_frame_set_walker_state(struct uf_frame *frame, uf_walker walker, uint32_t state);

/// Caps the steps that a frame samples, and defers the rest. With `UF_NO_INDEX` (-1), as at first, there is no cap.
uf_status uf_frame_set_step_cap(struct uf_frame *frame, uf_index steps);

/// Moves each walker by the distance at its index, which is its handle's low 32 bits. That makes some feet due.
uf_status uf_frame_walk(struct uf_frame *frame, const float *distances, size_t count);

/// The feet that the last walk brought down.
uf_status uf_frame_due_feet(const struct uf_frame *frame, struct uf_foot *feet, size_t capacity, size_t *count);

/// A walker's last step, if it has had one.
uf_status uf_frame_last_step(const struct uf_frame *frame,
                             uf_walker walker,
                             struct uf_step *step,
                             size_t capacity,
                             size_t *count);

/// A walker's steps and skips or, with 0, those of every walker that there has been.
uf_status uf_frame_step_counts(const struct uf_frame *frame, uf_walker walker, struct uf_step_counts *counts);

/// Fills in the defaults. Call it as `uf_foot_cast_init`.
uf_status uf_foot_cast_init_(uint32_t version, struct uf_foot_cast *value);

/// Fills in the defaults. Call it as `uf_strike_cast_init`.
uf_status uf_strike_cast_init_(uint32_t version, struct uf_strike_cast *value);

/// The wheels' loops to start, change and stop.
uf_status uf_frame_loops(const struct uf_frame *frame, struct uf_loop *loops, size_t capacity, size_t *count);

/// The new stretches of skid marks.
uf_status uf_frame_skid_marks(const struct uf_frame *frame,
                              struct uf_skid_mark *skid_marks,
                              size_t capacity,
                              size_t *count);

/// The new stretches of the tracks of wheels that only roll.
uf_status uf_frame_tracks(const struct uf_frame *frame, struct uf_skid_mark *tracks, size_t capacity, size_t *count);

/// The newest stretches of skid marks and tracks, oldest first, where their receivers have carried them.
uf_status uf_frame_kept_marks(const struct uf_frame *frame, struct uf_skid_mark *marks, size_t capacity, size_t *count);

/// Sets how many stretches are kept: 1,024 at first.
uf_status uf_frame_set_mark_capacity(struct uf_frame *frame, uint32_t stretches);

/// Removes the stretches that are kept.
uf_status uf_frame_clear_marks(struct uf_frame *frame);

/// Limits how many sounds and loops play at once, by their effects' property `priority` and then by distance. With
/// `UF_NO_INDEX` (-1), as at first, there is no limit. A clip with a volume under 0.05 gets only a voice that is spare.
uf_status uf_frame_set_voice_budget(struct uf_frame *frame, uf_index voices);

/// Says where the listener is.
uf_status uf_frame_set_listener(struct uf_frame *frame, const float *position);

/// Sets for how many seconds a sound keeps its voice: 0.25 at first.
uf_status uf_frame_set_voice_hold(struct uf_frame *frame, float seconds);

/// Fills in the defaults. Call it as `uf_vehicle_settings_init`.
uf_status uf_vehicle_settings_init_(uint32_t version, struct uf_vehicle_settings *value);

/// Fills in the defaults. Call it as `uf_wheel_settings_init`.
uf_status uf_wheel_settings_init_(uint32_t version, struct uf_wheel_settings *value);

/// Fills in the defaults. Call it as `uf_wheel_contact_init`.
uf_status uf_wheel_contact_init_(uint32_t version, struct uf_wheel_contact *value);

/// Adds a vehicle. Its wheels are in the air until they are first sampled.
uf_status uf_frame_add_vehicle(struct uf_frame *frame, const struct uf_vehicle_settings *settings, uf_vehicle *vehicle);

/// Removes a vehicle. The next commands stop its loops.
uf_status uf_frame_remove_vehicle(struct uf_frame *frame, uf_vehicle vehicle);

/// Takes a vehicle off the ground, which ends its skid marks.
uf_status uf_frame_set_airborne(struct uf_frame *frame, uf_vehicle vehicle);

/// A vehicle's settings.
uf_status uf_frame_vehicle_settings(const struct uf_frame *frame,
                                    uf_vehicle vehicle,
                                    struct uf_vehicle_settings *settings);

/// Changes a vehicle's settings, but not its number of wheels.
uf_status uf_frame_set_vehicle_settings(struct uf_frame *frame,
                                        uf_vehicle vehicle,
                                        const struct uf_vehicle_settings *settings);

/// Gives a wheel a tyre or a width of its own, at any time. Its grip follows at its next sample.
uf_status uf_frame_set_wheel_settings(struct uf_frame *frame,
                                      uf_vehicle vehicle,
                                      uf_index index,
                                      const struct uf_wheel_settings *settings);

/// The wheels whose contacts this frame needs.
uf_status uf_frame_due_wheels(const struct uf_frame *frame, struct uf_wheel *wheels, size_t capacity, size_t *count);

/// The last answer of each of a vehicle's wheels. A stale vehicle has none.
uf_status uf_frame_wheels(const struct uf_frame *frame,
                          uf_vehicle vehicle,
                          struct uf_wheel_state *wheels,
                          size_t capacity,
                          size_t *count);

/// What a wheel's last cast met, for a suspension. That is nothing in the air, and after a contact of your own.
uf_status uf_frame_wheel_ground(const struct uf_frame *frame,
                                uf_vehicle vehicle,
                                uf_index index,
                                struct uf_contact *contact);

/// The blend under a wheel that is blended or has a width. There is none in the air, or for another wheel.
uf_status uf_frame_wheel_blend(const struct uf_frame *frame,
                               uf_vehicle vehicle,
                               uf_index index,
                               struct uf_blend *blend,
                               size_t capacity,
                               size_t *count);

/// The surface under most of a vehicle's grounded wheels, or no surface in the air.
uf_status uf_frame_vehicle_surface(const struct uf_frame *frame, uf_vehicle vehicle, uf_surface *surface);

/// Frees it. Null is allowed.
uf_status uf_save_free(struct uf_save *handle);

/// Saves all of a world's edits. Its packs and its origin are not saved.
uf_status uf_world_save(const struct uf_world *world, struct uf_save **save);

/// Saves a world's edits, and all that a frame loop needs to go on as it would have.
uf_status uf_frame_save(const struct uf_frame *frame, const struct uf_world *world, struct uf_save **save);

/// Copies and checks bytes from a disk or a network.
uf_status uf_save_from_bytes(const uint8_t *bytes, size_t count, struct uf_save **save);

/// Reads and checks a file.
uf_status uf_save_open(const char *path, struct uf_save **save);

/// Writes a file whole or not at all. It refuses to replace one that is neither empty nor a save.
///
/// A thread's first call takes one small block from the system's allocator, even if you have set another. To avoid that, write
/// the bytes of `uf_save_data` yourself.
uf_status uf_save_write(const struct uf_save *save,
                        const char *path);

/// Points to its bytes, which last until it is freed.
uf_status uf_save_data(const struct uf_save *save, const uint8_t **bytes, size_t *count);

/// Replaces all of a world's edits with those of a save. Load the packs first: each may be a new bake of the saved one. What no
/// longer exists is left out, and listed by `uf_world_notices`. After a failure nothing has changed.
uf_status uf_world_restore(struct uf_world *world,
                           const struct uf_save *save);

/// As `uf_world_restore`, and replaces the loop with the saved one, whose vehicles, walkers and emitters are valid again. The next
/// frame stops the loops that were playing, and starts the saved ones. A save with no frame loop is refused.
uf_status uf_frame_restore(struct uf_frame *frame,
                           struct uf_world *world,
                           const struct uf_save *save);

/// This world's handle for one that the sender had, of a collider that the last save or delta added or edited. For any other, and
/// for one that is gone, it gives 0.
uf_status uf_world_restored_collider(const struct uf_world *world,
                                     uf_collider saved,
                                     uf_collider *collider);

/// Frees it. Null is allowed.
uf_status uf_delta_free(struct uf_delta *handle);

/// The changes that lead from `earlier`, which is a clone that was kept, to this world. Packs are not sent: the receiver loads,
/// unloads and reloads as the sender did before it applies the delta.
uf_status uf_world_delta_since(const struct uf_world *world,
                               const struct uf_world *earlier,
                               struct uf_delta **delta);

/// Points to its bytes, which last until it is freed.
uf_status uf_delta_data(const struct uf_delta *delta, const uint8_t **bytes, size_t *count);

/// Applies a delta's bytes, after which the world has just the sender's edits. After a failure nothing has changed: `UF_STALE` is
/// an old delta, which can be ignored, and after `UF_OUT_OF_STEP` the world needs a save from the sender.
uf_status uf_world_apply_delta(struct uf_world *world,
                               const uint8_t *bytes,
                               size_t count);

/// Turns a world into a clone of another, with no allocation: to keep a snapshot, or to go back to one.
uf_status uf_world_copy_from(struct uf_world *world, const struct uf_world *source);

/// Turns a loop into a clone of another, to keep a snapshot. It allocates nothing once it has held as much.
uf_status uf_frame_copy_from(struct uf_frame *frame, const struct uf_frame *source);

/// Goes back to a snapshot, with no allocation. Run the frames since then again, and act on their commands as ever: they leave
/// out what the engine has already played or placed.
uf_status uf_frame_roll_back(struct uf_frame *frame,
                             const struct uf_frame *snapshot);

/// Whether the next frame to be resolved is one that a rollback undid.
uf_status uf_frame_is_replaying(const struct uf_frame *frame, bool *replaying);

/// Makes every allocation of the runtime go through your allocator, for good. Call it once, before any other function: after
/// underfoot has allocated it is `UF_INVALID_ARGUMENT`. The allocator must outlive every handle, and every thread that has
/// called underfoot without then calling `uf_thread_release`.
///
/// All memory comes back, except for that of underfoot's own threads once they have started, and a small table once threads have
/// waited for a shared world.
uf_status uf_set_allocator(const struct uf_allocator *allocator);

/// Frees what underfoot keeps for this thread, which it otherwise does as the thread ends: its last error, and the working
/// memory of batches that were given no `uf_scratch`. The thread may go on using underfoot.
uf_status uf_thread_release(void);

/// Opens a pack where it lies, with no copy. `bytes` is a multiple of `UF_PACK_ALIGNMENT`.
///
/// The bytes must stay as they are until the pack is freed, and so is every world, clone and shared world that has it.
/// `release`, unless it is null, is then called once with `user`, on the thread that let go last. A failure never calls it.
///
/// Without `verify` no large table is read, as with `uf_pack_map`. A pack of format version 1 is always verified, and its
/// search tables are built anew on the heap.
uf_status uf_pack_in_place(const uint8_t *bytes,
                           size_t count,
                           bool verify,
                           uf_release release,
                           void *user,
                           struct uf_pack **pack);

/// The memory that a scratch needs for so many jobs: about two megabytes each. With no job system, that is 1 job. The size is a
/// multiple of the alignment.
uf_status uf_scratch_size(uint32_t jobs,
                          size_t *size,
                          size_t *alignment);

/// Makes a scratch in `memory`, which fits `uf_scratch_size` and need not be zeroed. With null for `jobs`, its batches stay on
/// the calling thread. There is nothing to free: the memory is yours again once you stop using the scratch.
uf_status uf_scratch_in_place(void *memory,
                              size_t size,
                              const struct uf_jobs *jobs,
                              struct uf_scratch **scratch);

/// Frees it. Null is allowed.
uf_status uf_bake_free(struct uf_bake *handle);

/// Starts from a configuration file.
uf_status uf_bake_from_file(const char *path, struct uf_bake **bake);

/// Starts from a configuration's text, whose paths start at a folder or, if that is null, at the working folder.
uf_status uf_bake_from_toml(const char *text, const char *folder, struct uf_bake **bake);

/// Keeps, as at first, or leaves out what searches need.
uf_status uf_bake_keep_geometry(struct uf_bake *bake, bool keep);

/// Makes every warning an error, or not, as at first.
uf_status uf_bake_deny_warnings(struct uf_bake *bake, bool deny);

/// Gives a scene. If no `[[scene]]` names it, it is added with the default settings.
uf_status uf_bake_add_scene(struct uf_bake *bake, const char *name, const struct uf_scene_data *scene);

/// Gives weights or a heightmap, where 255 is 1: rows from the top, with 1 to 4 channels interleaved.
uf_status uf_bake_add_image_u8(struct uf_bake *bake,
                               const char *name,
                               size_t width,
                               size_t height,
                               size_t channels,
                               const uint8_t *samples,
                               size_t count);

/// Gives an image in which 65535 is 1.
uf_status uf_bake_add_image_u16(struct uf_bake *bake,
                                const char *name,
                                size_t width,
                                size_t height,
                                size_t channels,
                                const uint16_t *samples,
                                size_t count);

/// Gives an image of floats.
uf_status uf_bake_add_image_f32(struct uf_bake *bake,
                                const char *name,
                                size_t width,
                                size_t height,
                                size_t channels,
                                const float *samples,
                                size_t count);

/// Gives any number of interleaved layers, as in Unity's alphamaps. Each is a grey image, named by the prefix and its
/// number from 0.
uf_status uf_bake_add_layers(struct uf_bake *bake,
                             const char *prefix,
                             size_t width,
                             size_t height,
                             size_t layers,
                             const float *weights,
                             size_t count);

/// Gives a terrain's trees: for each, the world x, y and z of the trunk's foot, and a scale.
uf_status uf_bake_add_placements(struct uf_bake *bake, const char *name, const float *trees, size_t count);

/// Bakes, once, and waits for the threads that do it. On a failure the message has every error, each with its file and line.
uf_status uf_bake_run(struct uf_bake *bake,
                      struct uf_pack **pack);

/// The warnings of a bake that has run. It is empty if there are none.
uf_status uf_bake_warnings(const struct uf_bake *bake, struct uf_text *warnings);

/// Writes the pack of a bake that has run. It replaces only a pack or an empty file, and a failure leaves that whole.
uf_status uf_bake_write(const struct uf_bake *bake, const char *path);

/// Writes the pack over a file of any kind but the bake's own inputs, as `underfoot bake --force` does.
uf_status uf_bake_overwrite(const struct uf_bake *bake, const char *path);

/// Frees it. Null is allowed.
uf_status uf_scene_data_free(struct uf_scene_data *handle);

/// Frees it. Null is allowed.
uf_status uf_mesh_data_free(struct uf_mesh_data *handle);

/// Fills in the defaults. Call it as `uf_texture_mapping_init`.
uf_status uf_texture_mapping_init_(uint32_t version, struct uf_texture_mapping *value);

/// A mesh with these vertices, and no triangles yet.
uf_status uf_mesh_data_create(const float *positions, size_t count, struct uf_mesh_data **mesh);

/// Adds the next set of texture coordinates. They start at the image's top left or, as Unity's do, its bottom left.
uf_status uf_mesh_data_add_uvs(struct uf_mesh_data *mesh, const float *uvs, size_t count, bool from_bottom);

/// Adds the next set of vertex colours: red, green, blue and alpha, from 0 to 1.
uf_status uf_mesh_data_add_colors(struct uf_mesh_data *mesh, const float *colors, size_t count);

/// Adds a submesh: three indices a triangle, and a material or `UF_NO_INDEX` (-1). Triangles keep their order.
uf_status uf_mesh_data_add_triangles(struct uf_mesh_data *mesh,
                                     const uf_index *indices,
                                     size_t count,
                                     uf_index material);

/// An empty scene.
/// Call it as `uf_scene_data_create`, which gives it the header's version.
uf_status uf_scene_data_create_(uint32_t version, struct uf_scene_data **scene);

/// Adds a material. Its tag and its main texture's name or path may be null.
uf_status uf_scene_data_add_material(struct uf_scene_data *scene,
                                     const char *name,
                                     const char *tag,
                                     const char *texture,
                                     const struct uf_texture_mapping *mapping,
                                     uf_index *index);

/// Adds a copy of a mesh, which any number of nodes may use.
uf_status uf_scene_data_add_mesh(struct uf_scene_data *scene, const struct uf_mesh_data *mesh, uf_index *index);

/// Adds a node, which is a collider if it has a mesh. Its transform is relative to its parent. Its mesh and parent may be
/// `UF_NO_INDEX` (-1), for none, and its tag null.
uf_status uf_scene_data_add_node(struct uf_scene_data *scene,
                                 const char *name,
                                 const float *transform,
                                 uf_index mesh,
                                 uf_index parent,
                                 const char *tag,
                                 uf_index *index);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

// These tell the library which header the program was built with.

static inline uf_status uf_world_open(const char *path, uf_world **world) {
    return uf_world_open_(UF_VERSION, path, world);
}

static inline uf_status uf_world_create(const uf_pack *pack, uf_world **world) {
    return uf_world_create_(UF_VERSION, pack, world);
}

static inline uf_status uf_frame_create(uint64_t seed, uf_frame **frame) {
    return uf_frame_create_(UF_VERSION, seed, frame);
}

static inline uf_status uf_scene_data_create(uf_scene_data **scene) {
    return uf_scene_data_create_(UF_VERSION, scene);
}

// Each struct's `_init` function, such as `uf_hit uf_hit_init(void)`.

static inline uf_hit uf_hit_init(void) {
    uf_hit hit = {{0, 0, 0}, UF_NO_INDEX, 0, 0, true, 1, UF_NO_SURFACE, true, true};
    return hit;
}

#define UF_INIT(type, fill) \
    static inline type type##_init(void) { \
        type value; \
        memset(&value, 0, sizeof value); \
        fill; \
        return value; \
    }
#define UF_INIT_DEFAULTS(type) UF_INIT(type, type##_init_(UF_VERSION, &value))
#define UF_INIT_ZEROS(type) UF_INIT(type, (void)0)

UF_INIT_DEFAULTS(uf_body_contact)
UF_INIT_DEFAULTS(uf_decal_settings)
UF_INIT_DEFAULTS(uf_foot_cast)
UF_INIT_DEFAULTS(uf_foot_contact)
UF_INIT_DEFAULTS(uf_strike)
UF_INIT_DEFAULTS(uf_strike_cast)
UF_INIT_DEFAULTS(uf_texture_mapping)
UF_INIT_DEFAULTS(uf_vehicle_settings)
UF_INIT_DEFAULTS(uf_walker_settings)
UF_INIT_DEFAULTS(uf_wheel_contact)
UF_INIT_DEFAULTS(uf_wheel_settings)

UF_INIT_ZEROS(uf_answer)
UF_INIT_ZEROS(uf_answer_columns)
UF_INIT_ZEROS(uf_cast)
UF_INIT_ZEROS(uf_cast_columns)
UF_INIT_ZEROS(uf_collider_info)
UF_INIT_ZEROS(uf_contact)
UF_INIT_ZEROS(uf_crossing)
UF_INIT_ZEROS(uf_decal)
UF_INIT_ZEROS(uf_dust)
UF_INIT_ZEROS(uf_effect_info)
UF_INIT_ZEROS(uf_foot)
UF_INIT_ZEROS(uf_frame_event)
UF_INIT_ZEROS(uf_frame_input)
UF_INIT_ZEROS(uf_hit_columns)
UF_INIT_ZEROS(uf_loop)
UF_INIT_ZEROS(uf_scrape)
UF_INIT_ZEROS(uf_skid_mark)
UF_INIT_ZEROS(uf_sound)
UF_INIT_ZEROS(uf_spawn)
UF_INIT_ZEROS(uf_state_change)
UF_INIT_ZEROS(uf_step)
UF_INIT_ZEROS(uf_step_counts)
UF_INIT_ZEROS(uf_surface_info)
UF_INIT_ZEROS(uf_wheel)
UF_INIT_ZEROS(uf_wheel_cast)
UF_INIT_ZEROS(uf_wheel_state)

#undef UF_INIT
#undef UF_INIT_DEFAULTS
#undef UF_INIT_ZEROS

#endif
