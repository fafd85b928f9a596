// The columns of a batch, and its working memory. Include <underfoot.hpp>.
#ifndef UNDERFOOT_BATCHES_HPP
#define UNDERFOOT_BATCHES_HPP

#include <optional>

#include "values.hpp"

namespace underfoot {

namespace detail {
/// The first component of a vector, by each of the names that engines give it.
template <class V> auto component(V &vector, int) -> decltype(vector.x);
template <class V> auto component(V &vector, long) -> decltype(vector.X);
template <class V> auto component(V &vector, ...) -> decltype(vector[0]);

template <class V, class = void> constexpr bool is_three_floats = false;
template <class V>
constexpr bool is_three_floats<V, std::void_t<decltype(component(std::declval<V &>(), 0))>> =
    sizeof(V) == sizeof(Vec3) && std::is_same_v<std::decay_t<decltype(component(std::declval<V &>(), 0))>, float>;
} // namespace detail

/// One field of every hit, read in place. One that is left out has its default for every hit.
template <class T> class Column {
public:
    Column() = default;
    /// A whole array.
    template <class Range, class = std::enable_if_t<std::is_constructible_v<Span<const T>, Range &>>>
    Column(Range &values) : Column(Span<const T>(values)) {}
    template <class Item, class = std::enable_if_t<std::is_same_v<const Item, const T>>>
    Column(Span<Item> values) : column_{values.data(), sizeof(T)}, size_(values.size()) {}

    /// A member in an array of your own structs. Any type of three floats serves as a `Vec3`.
    template <class Range, class Item, class Member> Column(Range &range, Member Item::*member) {
        static_assert(std::is_same_v<Member, T> || (std::is_same_v<T, Vec3> && detail::is_three_floats<Member>));
        const Span<const Item> items(range);
        column_ = {items.size() == 0 ? nullptr : &(items[0].*member), sizeof(Item)};
        size_ = items.size();
    }

    /// One value for every hit. It must outlive the batch.
    static Column same(const T &value) {
        Column all;
        all.column_ = {&value, UF_STRIDE_SAME};
        return all;
    }
    static Column same(const T &&) = delete;

    uf_column get() const { return column_; }
    /// None for a column that fits any batch.
    std::optional<size_t> size() const { return size_; }

private:
    uf_column column_ = {};
    std::optional<size_t> size_;
};

/// As `uf_hit_columns`. There are as many hits as positions.
struct HitColumns {
    Column<Vec3> positions;
    Column<Collider> colliders;
    Column<uf_index> triangles;
    Column<Impact> impacts;
    Column<float> strengths;
    Column<Surface> other_surfaces;
};

/// As `uf_cast_columns`. There are as many casts as positions.
struct CastColumns {
    Column<Vec3> positions;
    Column<Vec3> vectors;
    Column<Collider> colliders;
    Column<Collider> skips;
    Column<Impact> impacts;
    Column<float> strengths;
    Column<Surface> other_surfaces;
    Column<Vec3> widths;
    uint32_t samples = 0;
};

/// Working memory for batches in memory of yours, which it does not own: see `uf_scratch_in_place`.
class Scratch {
public:
    struct Layout {
        size_t size;
        size_t alignment;
    };

    /// None: each thread keeps its own.
    Scratch() = default;

    static Result<Layout> layout(uint32_t jobs = 1) {
        Layout layout = {};
        const uf_status status = uf_scratch_size(jobs, &layout.size, &layout.alignment);
        return {status, layout};
    }

    static Result<Scratch> in_place(void *memory, size_t size, const uf_jobs *jobs = nullptr) {
        Scratch scratch;
        const uf_status status = uf_scratch_in_place(memory, size, jobs, &scratch.scratch_);
        return {status, scratch};
    }

    uf_scratch *get() const { return scratch_; }

private:
    uf_scratch *scratch_ = nullptr;
};

/// As `uf_answer_columns`. `surfaces` must be given, and each that is needs room for every row.
struct AnswerColumns {
    template <class T> using Room = std::optional<Span<T>>;

    Room<Surface> surfaces;
    Room<uf_source> sources;
    Room<Collider> colliders;
    Room<Effect> effects;
    Room<bool> decals;
    Room<float> frictions;
    Room<float> rolling_resistances;
    Room<uf_blend> blends;
    Room<Surface> media;
    Room<float> depths;
    Room<Effect> medium_effects;
    Room<bool> sheltered;
    Room<Vec3> points;
    Room<Vec3> normals;
    Room<float> distances;
    Room<uf_index> triangles;
    Room<bool> fronts;
    Scratch scratch;
};

namespace detail {

/// Turns one batch's columns into C's, which carry no lengths, and so checks those.
class Batch {
public:
    explicit Batch(size_t count, size_t rows_each = 1) : count_(count), rows_each_(rows_each) {}

    /// A batch in columns. It is refused if its positions have no length.
    static Batch of(const Column<Vec3> &positions, size_t rows_each = 1) {
        Batch batch(positions.size().value_or(0), rows_each);
        if (!positions.size()) batch.problem_ = "`positions`: a batch needs an array of them";
        return batch;
    }

    uf_hit_columns read(const HitColumns &hits) {
        return {count_, read(hits.positions), read(hits.colliders), read(hits.triangles),
                read(hits.impacts), read(hits.strengths), read(hits.other_surfaces)};
    }

    uf_cast_columns read(const CastColumns &casts) {
        return {count_, read(casts.positions), read(casts.vectors), read(casts.colliders), read(casts.skips),
                read(casts.impacts), read(casts.strengths), read(casts.other_surfaces), read(casts.widths),
                casts.samples};
    }

    /// Gives `call` C's form of the answers, if every column fits.
    template <class Call> Outcome fill(const AnswerColumns &answers, Call call) {
        const uf_answer_columns columns = {
            room<uf_surface>(answers.surfaces), room<uf_source>(answers.sources), room<uf_collider>(answers.colliders),
            room<uf_effect>(answers.effects), room<bool>(answers.decals), room<float>(answers.frictions),
            room<float>(answers.rolling_resistances), room<uf_blend>(answers.blends), room<uf_surface>(answers.media),
            room<float>(answers.depths), room<uf_effect>(answers.medium_effects), room<bool>(answers.sheltered),
            room<float>(answers.points), room<float>(answers.normals), room<float>(answers.distances),
            room<uf_index>(answers.triangles), room<bool>(answers.fronts), answers.scratch.get()};
        return problem_ ? Outcome(UF_INVALID_ARGUMENT, problem_) : Outcome(call(&columns));
    }

private:
    template <class T> uf_column read(const Column<T> &column) {
        if (!problem_ && column.size().value_or(count_) != count_) problem_ = "a column is not as long as the positions";
        return column.get();
    }

    template <class Raw, class T> Raw *room(const std::optional<Span<T>> &column) {
        if (!column) return nullptr;
        if (rows_each_ > 0 && column->size() / rows_each_ < count_) problem_ = "a column of the answers has too few rows";
        return reinterpret_cast<Raw *>(column->data());
    }

    size_t count_;
    size_t rows_each_;
    const char *problem_ = nullptr;
};

} // namespace detail
} // namespace underfoot

#endif
