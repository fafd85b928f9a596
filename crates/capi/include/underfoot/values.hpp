// Results, spans, typed ids, hits, casts and answers. Include <underfoot.hpp>.
#ifndef UNDERFOOT_VALUES_HPP
#define UNDERFOOT_VALUES_HPP

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <iterator>
#include <type_traits>
#include <utility>

#include "../underfoot.h"

namespace underfoot {

/// Whether a call worked, and if not, why.
class [[nodiscard]] Outcome {
public:
    /// Takes what a C function has just returned.
    Outcome(uf_status status) : Outcome(status, status == UF_OK ? "" : uf_last_error()) {}
    Outcome(uf_status status, const char *message) : status_(status), message_(message) {}

    explicit operator bool() const { return status_ == UF_OK; }
    uf_status status() const { return status_; }
    /// It lasts until this thread's next failure.
    const char *message() const { return message_; }

    /// Prints a failure and ends the process.
    void expect() const {
        if (status_ == UF_OK) return;
        std::fprintf(stderr, "underfoot: %s\n", message_);
        std::abort();
    }

private:
    uf_status status_;
    const char *message_;
};

namespace detail {
/// Whether a forwarded argument is a temporary that takes its contents with it.
template <class T> constexpr bool is_dying_owner = !std::is_lvalue_reference_v<T> && !std::is_trivially_destructible_v<T>;

/// Whether a type owns bytes that its `data` lends.
template <class T, class = void> constexpr bool lends_bytes = false;
template <class T> constexpr bool lends_bytes<T, std::void_t<decltype(std::declval<T &>().data())>> = is_dying_owner<T>;
} // namespace detail

/// A value, or why there is none. Taking the value of a failure is as `expect`.
template <class T> class [[nodiscard]] Result : public Outcome {
    static_assert(!std::is_same_v<T, bool>, "`if (result)` would test the status, and be taken for the value");

public:
    Result(uf_status status, T value) : Outcome(status), value_(std::move(value)) {}

    T &value() & {
        expect();
        return value_;
    }
    const T &value() const & {
        expect();
        return value_;
    }
    T value() && { return std::move(value()); }
    T *operator->() & { return &value(); }
    const T *operator->() const & { return &value(); }
    T *operator->() && {
        static_assert(!detail::lends_bytes<T>, "keep a save or a delta in a variable, since its bytes go when it does");
        return &value();
    }

private:
    T value_;
};

/// Someone else's values, one after another: an array, a vector, a `std::span` or the like.
template <class T> class Span {
    template <class Range> using Item = std::remove_pointer_t<decltype(std::data(std::declval<Range &>()))>;

public:
    constexpr Span() = default;
    constexpr Span(T *data, size_t size) : data_(data), size_(size) {}
    /// Nothing is written to a temporary container.
    template <class Range, class = std::enable_if_t<std::is_convertible_v<Item<Range> (*)[], T (*)[]> &&
                                                    (std::is_const_v<T> || !detail::is_dying_owner<Range>)>>
    constexpr Span(Range &&range) : Span(std::data(range), std::size(range)) {}

    constexpr T *data() const { return data_; }
    constexpr size_t size() const { return size_; }
    constexpr T *begin() const { return data_; }
    constexpr T *end() const { return data_ + size_; }
    constexpr T &operator[](size_t index) const { return data_[index]; }

private:
    T *data_ = nullptr;
    size_t size_ = 0;
};

// Each holds C's id of that name. `Collider{id}` makes one, and `raw` gives it back.
enum class Surface : uf_surface { none = UF_NO_SURFACE };
enum class Impact : uf_impact { none };
enum class Effect : uf_effect { none };
enum class Asset : uf_asset { none };
enum class Condition : uf_condition { none };
enum class Collider : uf_collider { none };
enum class Patch : uf_patch { none };
enum class PackId : uf_pack_id { none };
enum class Vehicle : uf_vehicle { none };
enum class Walker : uf_walker { none };

template <class Id> constexpr std::underlying_type_t<Id> raw(Id id) {
    return static_cast<std::underlying_type_t<Id>>(id);
}

struct Vec3 {
    float x, y, z;
};

namespace detail {
inline void store(float (&target)[3], Vec3 value) { memcpy(target, &value, sizeof target); }
} // namespace detail

/// A position, and whatever else you know of a contact: `Hit(position).on(road).impact(tyre)`.
class Hit {
public:
    Hit() = default;
    explicit Hit(Vec3 position) { detail::store(hit_.position, position); }

    Hit on(Collider collider) const { return changed(&uf_hit::collider, raw(collider)); }
    Hit triangle(uf_index triangle) const { return changed(&uf_hit::triangle, triangle); }
    Hit impact(Impact impact) const { return changed(&uf_hit::impact, raw(impact)); }
    Hit strength(float strength) const { return changed(&uf_hit::strength, strength); }
    Hit with(Surface other) const { return changed(&uf_hit::other_surface, raw(other)); }
    operator const uf_hit &() const { return hit_; }

private:
    template <class T> Hit changed(T uf_hit::*member, T value) const {
        Hit copy = *this;
        copy.hit_.*member = value;
        return copy;
    }

    uf_hit hit_ = uf_hit_init();
};

/// A cast straight down for the configuration's `reach`, unless it is given a vector: `Cast(hub).along(down)`.
class Cast {
public:
    Cast() : Cast(Vec3{}) {}
    explicit Cast(Vec3 position) {
        detail::store(cast_.position, position);
        cast_.straight_down = true;
    }

    Cast along(Vec3 vector) const {
        Cast copy = changed(&uf_cast::straight_down, false);
        detail::store(copy.cast_.vector, vector);
        return copy;
    }
    /// With 0 samples, the usual 5.
    Cast across(Vec3 width, uint32_t samples = 0) const {
        Cast copy = changed(&uf_cast::samples, samples);
        detail::store(copy.cast_.width, width);
        return copy;
    }
    Cast on(Collider collider) const { return changed(&uf_cast::collider, raw(collider)); }
    Cast skip(Collider collider) const { return changed(&uf_cast::skip, raw(collider)); }
    Cast impact(Impact impact) const { return changed(&uf_cast::impact, raw(impact)); }
    Cast strength(float strength) const {
        return changed(&uf_cast::strength, strength).changed(&uf_cast::zero_is_a_strength, true);
    }
    Cast with(Surface other) const {
        return changed(&uf_cast::other_surface, raw(other)).changed(&uf_cast::zero_is_a_surface, true);
    }
    operator const uf_cast &() const { return cast_; }

private:
    template <class T> Cast changed(T uf_cast::*member, T value) const {
        Cast copy = *this;
        copy.cast_.*member = value;
        return copy;
    }

    uf_cast cast_ = uf_cast_init();
};

// An array of either is passed as an array of C's structs.
static_assert(sizeof(Hit) == sizeof(uf_hit) && sizeof(Cast) == sizeof(uf_cast));

/// A `uf_answer` with typed ids.
struct Answer {
    explicit Answer(const uf_answer &answer)
        : surface{answer.surface}, source(answer.source), collider{answer.collider}, effect{answer.effect},
          decals(answer.decals), friction(answer.friction), rolling_resistance(answer.rolling_resistance),
          medium{answer.medium}, depth(answer.depth), medium_effect{answer.medium_effect}, sheltered(answer.sheltered) {}

    Surface surface;
    uf_source source;
    Collider collider;
    Effect effect;
    bool decals;
    float friction;
    float rolling_resistance;
    Surface medium;
    float depth;
    Effect medium_effect;
    bool sheltered;
};

/// The answer to a cast, and where it stopped.
struct CastAnswer {
    Answer answer;
    uf_contact contact;
};

} // namespace underfoot

#endif
