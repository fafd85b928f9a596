// underfoot for C++17: owners, spans and typed ids over underfoot.h, which is the reference.
//
// - `World::set_surface` is `uf_world_set_surface`, and so on. For a function that has no method, pass `get()` to C.
// - Nothing here throws, allocates or needs RTTI. A call gives an `Outcome`, or a `Result` that also has a value.
// - An owner frees its handle, and can be moved but not copied. One that is empty gives UF_INVALID_ARGUMENT.
#ifndef UNDERFOOT_HPP
#define UNDERFOOT_HPP

#include <memory>
#include <string_view>

#include "underfoot/batches.hpp"
#include "underfoot/values.hpp"

namespace underfoot {

/// Owns any of C's handles, as in `Owner<uf_bake, uf_bake_free>`.
template <class Handle, uf_status (*Free)(Handle *)> class Owner {
public:
    Owner() = default;
    explicit Owner(Handle *handle) : handle_(handle) {}

    Handle *get() { return handle_.get(); }
    const Handle *get() const { return handle_.get(); }

private:
    struct Deleter {
        void operator()(Handle *handle) const { Free(handle); }
    };
    std::unique_ptr<Handle, Deleter> handle_;
};

namespace detail {

/// Calls a C function whose last argument is its result, and makes a `T` of that.
template <class T, class Raw, class Function, class... Arguments>
Result<T> call(Function function, Arguments... arguments) {
    Raw result = {};
    const uf_status status = function(arguments..., &result);
    return {status, T(result)};
}

template <class Id, class Function, class... Arguments> Result<Id> id(Function function, Arguments... arguments) {
    return call<Id, std::underlying_type_t<Id>>(function, arguments...);
}

template <class Function, class... Arguments> Result<std::string_view> text(Function function, Arguments... arguments) {
    uf_text text = {};
    const uf_status status = function(arguments..., &text);
    return {status, {text.data, text.length}};
}

template <class Function, class Handle> Result<Span<const uint8_t>> data(Function function, const Handle *handle) {
    const uint8_t *bytes = nullptr;
    size_t count = 0;
    const uf_status status = function(handle, &bytes, &count);
    return {status, {bytes, count}};
}

} // namespace detail

/// A baked level. A world keeps what it needs of its packs, so this may go first.
class Pack : public Owner<uf_pack, uf_pack_free> {
public:
    using Owner::Owner;

    static Result<Pack> open(const char *path) { return make(uf_pack_open, path); }
    static Result<Pack> map(const char *path) { return make(uf_pack_map, path); }
    static Result<Pack> from_bytes(Span<const uint8_t> bytes) { return make(uf_pack_from_bytes, bytes.data(), bytes.size()); }
    /// The bytes must outlive this and every world that has it. `release` says when that is.
    static Result<Pack> in_place(Span<const uint8_t> bytes, bool is_verified = true, uf_release release = nullptr,
                                 void *user = nullptr) {
        return make(uf_pack_in_place, bytes.data(), bytes.size(), is_verified, release, user);
    }
    template <class Range, class... Rest, class = std::enable_if_t<detail::is_dying_owner<Range>>>
    static void in_place(Range &&, Rest...) = delete;

private:
    template <class... Arguments> static Result<Pack> make(Arguments... arguments) {
        return detail::call<Pack, uf_pack *>(arguments...);
    }
};

/// All the edits of a world, and perhaps a frame loop.
class Save : public Owner<uf_save, uf_save_free> {
public:
    using Owner::Owner;

    static Result<Save> open(const char *path) { return detail::call<Save, uf_save *>(uf_save_open, path); }
    static Result<Save> from_bytes(Span<const uint8_t> bytes) {
        return detail::call<Save, uf_save *>(uf_save_from_bytes, bytes.data(), bytes.size());
    }
    Outcome write(const char *path) const { return uf_save_write(get(), path); }
    /// The bytes last as long as this does.
    Result<Span<const uint8_t>> data() const & { return detail::data(uf_save_data, get()); }
    void data() const && = delete;
};

/// The changes from one state of a world to another.
class Delta : public Owner<uf_delta, uf_delta_free> {
public:
    using Owner::Owner;

    /// The bytes last as long as this does.
    Result<Span<const uint8_t>> data() const & { return detail::data(uf_delta_data, get()); }
    void data() const && = delete;
};

/// Packs, and the edits over them. Any number of threads may call its `const` methods, while none calls another.
class World : public Owner<uf_world, uf_world_free> {
public:
    using Owner::Owner;
    using Name = Result<std::string_view>;

    static Result<World> open(const char *path) { return detail::call<World, uf_world *>(uf_world_open, path); }
    static Result<World> create(const Pack &pack) { return detail::call<World, uf_world *>(uf_world_create, pack.get()); }
    Result<World> clone() const { return detail::call<World, uf_world *>(uf_world_clone, get()); }

    Result<PackId> load(const Pack &pack) { return detail::id<PackId>(uf_world_load, get(), pack.get()); }
    Outcome reload(PackId id, const Pack &pack) { return uf_world_reload(get(), raw(id), pack.get()); }
    Outcome unload(PackId id) { return uf_world_unload(get(), raw(id)); }
    Outcome set_origin(double x, double y, double z) { return uf_world_set_origin(get(), x, y, z); }

    Result<Surface> surface(const char *name) const { return detail::id<Surface>(uf_world_surface, get(), name); }
    Result<Impact> impact(const char *name) const { return detail::id<Impact>(uf_world_impact, get(), name); }
    Result<Effect> effect(const char *name) const { return detail::id<Effect>(uf_world_effect, get(), name); }
    Result<Condition> condition(const char *name) const { return detail::id<Condition>(uf_world_condition, get(), name); }
    Result<Collider> collider(const char *name) const { return detail::id<Collider>(uf_world_collider, get(), name); }
    Result<Collider> collider_in(PackId pack, const char *name) const {
        return detail::id<Collider>(uf_world_collider_in, get(), raw(pack), name);
    }

    // A name lasts until the world is changed or freed.
    Name name(Surface surface) const { return detail::text(uf_world_surface_name, get(), raw(surface)); }
    Name name(Effect effect) const { return detail::text(uf_world_effect_name, get(), raw(effect)); }
    Name name(Asset asset) const { return detail::text(uf_world_asset_name, get(), raw(asset)); }
    Name name(Collider collider) const { return detail::text(uf_world_collider_name, get(), raw(collider)); }

    Result<Answer> answer(const uf_hit &hit) const { return detail::call<Answer, uf_answer>(uf_world_answer, get(), &hit); }
    Result<CastAnswer> answer_cast(const uf_cast &cast) const {
        uf_answer answer = {};
        uf_contact contact = {};
        const uf_status status = uf_world_answer_cast(get(), &cast, &answer, &contact);
        return {status, {Answer(answer), contact}};
    }

    Outcome resolve(Span<const Hit> hits, const AnswerColumns &answers) const {
        const auto *first = reinterpret_cast<const uf_hit *>(hits.data());
        return detail::Batch(hits.size()).fill(answers, [&](auto *room) {
            return uf_world_resolve_array(get(), first, hits.size(), room);
        });
    }
    Outcome resolve(const HitColumns &hits, const AnswerColumns &answers) const {
        auto batch = detail::Batch::of(hits.positions);
        const uf_hit_columns columns = batch.read(hits);
        return batch.fill(answers, [&](auto *room) { return uf_world_resolve(get(), &columns, room); });
    }
    Outcome cast(Span<const Cast> casts, const AnswerColumns &answers) const {
        const auto *first = reinterpret_cast<const uf_cast *>(casts.data());
        return detail::Batch(casts.size()).fill(answers, [&](auto *room) {
            return uf_world_cast_array(get(), first, casts.size(), room);
        });
    }
    Outcome cast(const CastColumns &casts, const AnswerColumns &answers) const {
        auto batch = detail::Batch::of(casts.positions);
        const uf_cast_columns columns = batch.read(casts);
        return batch.fill(answers, [&](auto *room) { return uf_world_cast(get(), &columns, room); });
    }
    Outcome cast_through(Span<const Cast> casts, size_t most, const AnswerColumns &answers) const {
        const auto *first = reinterpret_cast<const uf_cast *>(casts.data());
        return detail::Batch(casts.size(), most).fill(answers, [&](auto *room) {
            return uf_world_cast_array_through(get(), first, casts.size(), most, room);
        });
    }
    Outcome cast_through(const CastColumns &casts, size_t most, const AnswerColumns &answers) const {
        auto batch = detail::Batch::of(casts.positions, most);
        const uf_cast_columns columns = batch.read(casts);
        return batch.fill(answers, [&](auto *room) { return uf_world_cast_through(get(), &columns, most, room); });
    }

    Outcome set_surface(Collider collider, Surface surface) {
        return uf_world_set_surface(get(), raw(collider), raw(surface));
    }
    Outcome set_friction(Surface surface, float friction) { return uf_world_set_friction(get(), raw(surface), friction); }
    Outcome set_condition(Condition condition, bool on) { return uf_world_set_condition(get(), raw(condition), on); }
    Result<Patch> paint(Collider terrain, Vec3 center, float radius, Surface surface) {
        return detail::id<Patch>(uf_world_paint, get(), raw(terrain), &center.x, radius, raw(surface));
    }
    Outcome remove_patch(Patch patch) { return uf_world_remove_patch(get(), raw(patch)); }
    Outcome set_transform(Collider collider, const float (&transform)[16]) {
        return uf_world_set_transform(get(), raw(collider), transform);
    }
    Result<Collider> spawn(Collider original, const float (&transform)[16]) {
        return detail::id<Collider>(uf_world_spawn, get(), raw(original), transform);
    }
    Outcome remove_collider(Collider collider) { return uf_world_remove_collider(get(), raw(collider)); }

    Result<Save> save() const { return detail::call<Save, uf_save *>(uf_world_save, get()); }
    Outcome restore(const Save &save) { return uf_world_restore(get(), save.get()); }
    Result<std::string_view> notices() const { return detail::text(uf_world_notices, get()); }
    Result<Collider> restored_collider(Collider saved) const {
        return detail::id<Collider>(uf_world_restored_collider, get(), raw(saved));
    }
    Result<Delta> delta_since(const World &earlier) const {
        return detail::call<Delta, uf_delta *>(uf_world_delta_since, get(), earlier.get());
    }
    Outcome apply_delta(Span<const uint8_t> bytes) { return uf_world_apply_delta(get(), bytes.data(), bytes.size()); }
    Outcome copy_from(const World &source) { return uf_world_copy_from(get(), source.get()); }
};

/// Hands a world from a thread that edits to threads that query. Any thread may use it at any time.
class SharedWorld : public Owner<uf_shared_world, uf_shared_world_free> {
public:
    using Owner::Owner;

    static Result<SharedWorld> create(const World &world) {
        return detail::call<SharedWorld, uf_shared_world *>(uf_shared_world_create, world.get());
    }
    Outcome publish(const World &world) const { return uf_shared_world_publish(get(), world.get()); }
    Outcome snapshot(World &reader) const { return uf_shared_world_snapshot(get(), reader.get()); }
};

/// As `uf_frame_input`.
struct FrameInput {
    Span<const uf_wheel_cast> wheel_casts;
    Span<const uf_foot_cast> foot_casts;
    Span<const uf_strike_cast> strike_casts;
    Span<const uf_wheel_contact> wheels;
    Span<const uf_foot_contact> feet;
    Span<const uf_strike> strikes;
    Span<const uf_body_contact> collisions;
    bool all_wheels = false;
    Scratch scratch;
};

/// The frame loop, for one thread at a time. Its contacts and commands are C's structs.
class Frame : public Owner<uf_frame, uf_frame_free> {
public:
    using Owner::Owner;

    static Result<Frame> create(uint64_t seed) { return detail::call<Frame, uf_frame *>(uf_frame_create, seed); }
    Result<Frame> clone() const { return detail::call<Frame, uf_frame *>(uf_frame_clone, get()); }

    Result<Vehicle> add_vehicle(const uf_vehicle_settings &settings) {
        return detail::id<Vehicle>(uf_frame_add_vehicle, get(), &settings);
    }
    Result<Walker> add_walker(const uf_walker_settings &settings) {
        return detail::id<Walker>(uf_frame_add_walker, get(), &settings);
    }
    Outcome remove_vehicle(Vehicle vehicle) { return uf_frame_remove_vehicle(get(), raw(vehicle)); }
    Outcome remove_walker(Walker walker) { return uf_frame_remove_walker(get(), raw(walker)); }

    Outcome begin(float seconds) { return uf_frame_begin(get(), seconds); }
    Outcome walk(Span<const float> distances) { return uf_frame_walk(get(), distances.data(), distances.size()); }
    Outcome resolve(const World &world, const FrameInput &input) {
        const uf_frame_input given = {
            input.wheel_casts.data(), input.wheel_casts.size(), input.foot_casts.data(), input.foot_casts.size(),
            input.strike_casts.data(), input.strike_casts.size(), input.wheels.data(), input.wheels.size(),
            input.feet.data(), input.feet.size(), input.strikes.data(), input.strikes.size(),
            input.collisions.data(), input.collisions.size(), input.all_wheels, input.scratch.get()};
        return uf_frame_resolve_input(get(), world.get(), &given);
    }

    Result<Save> save(const World &world) const { return detail::call<Save, uf_save *>(uf_frame_save, get(), world.get()); }
    Outcome restore(World &world, const Save &save) { return uf_frame_restore(get(), world.get(), save.get()); }
    Outcome copy_from(const Frame &source) { return uf_frame_copy_from(get(), source.get()); }
    Outcome roll_back(const Frame &snapshot) { return uf_frame_roll_back(get(), snapshot.get()); }
    bool is_replaying() const {
        bool is_replaying = false;
        Outcome(uf_frame_is_replaying(get(), &is_replaying)).expect();
        return is_replaying;
    }

    // Each writes as many as fit, and gives how many there are.
    using Count = Result<size_t>;
    Count due_wheels(Span<uf_wheel> room) const { return list(uf_frame_due_wheels, room); }
    Count due_feet(Span<uf_foot> room) const { return list(uf_frame_due_feet, room); }
    Count events(Span<uf_frame_event> room) const { return list(uf_frame_events, room); }
    Count sounds(Span<uf_sound> room) const { return list(uf_frame_sounds, room); }
    Count dust(Span<uf_dust> room) const { return list(uf_frame_dust, room); }
    Count spawns(Span<uf_spawn> room) const { return list(uf_frame_spawns, room); }
    Count loops(Span<uf_loop> room) const { return list(uf_frame_loops, room); }
    Count scrapes(Span<uf_scrape> room) const { return list(uf_frame_scrapes, room); }
    Count skid_marks(Span<uf_skid_mark> room) const { return list(uf_frame_skid_marks, room); }
    Count new_decals(Span<uf_decal> room) const { return list(uf_frame_new_decals, room); }
    Count wheels(Vehicle vehicle, Span<uf_wheel_state> room) const {
        return detail::call<size_t, size_t>(uf_frame_wheels, get(), raw(vehicle), room.data(), room.size());
    }

private:
    template <class Function, class T> Count list(Function function, Span<T> room) const {
        return detail::call<size_t, size_t>(function, get(), room.data(), room.size());
    }
};

} // namespace underfoot

#endif
