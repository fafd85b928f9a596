// Batches in the engine's scratch, and on its threads.
#include <functional>
#include <random>
#include "engine.hpp"

using namespace underfoot;

// No whole number of chunks or tasks.
constexpr size_t count = 20011, most = 3;

// Every column of a batch's answers.
class Table {
public:
    Table(size_t rows, bool of_casts, Scratch scratch) : rows_(rows) {
        add(columns.surfaces, columns.sources, columns.colliders, columns.effects, columns.decals, columns.frictions);
        add(columns.rolling_resistances, columns.blends, columns.media, columns.depths, columns.medium_effects);
        add(columns.sheltered);
        if (of_casts) add(columns.points, columns.normals, columns.distances, columns.triangles, columns.fronts);
        columns.scratch = scratch;
    }

    bool operator==(const Table &other) const { return bytes_ == other.bytes_; }

    AnswerColumns columns;

private:
    template <class... T> void add(std::optional<Span<T>> &...column) {
        (column.emplace(reinterpret_cast<T *>(bytes_.emplace_back(rows_ * sizeof(T), 0xa5).data()), rows_), ...);
    }

    size_t rows_;
    std::vector<std::vector<uint8_t>> bytes_;
};

// Casts over the valley's village and hits where they stop, each in columns and as an array.
struct Level {
    struct Row {
        Vec3 from, vector, width, point;
        float strength;
    };

    explicit Level(const char *path) : world(World::open(path).value()), boot(world.impact("boot").value()) {
        std::mt19937 random(7);
        const auto between = [&](float low, float high) { return std::uniform_real_distribution<float>(low, high)(random); };
        for (size_t index = 0; index < count; index++) {
            Row row = {};
            row.from = {between(90, 160), 30, between(130, 190)};
            row.vector = {between(-3, 3), index % 9 == 0 ? -1.0f : -40.0f, between(-3, 3)};
            row.width.x = index % 5000 == 4999 ? 0.3f : 0;
            row.strength = between(0, 9);
            casts.push_back(Cast(row.from).along(row.vector).across(row.width).impact(boot).strength(row.strength));
            const uf_contact contact = world.answer_cast(casts.back()).value().contact;
            row.point = {contact.point[0], contact.point[1], contact.point[2]};
            hits.push_back(Hit(row.point).impact(boot).strength(row.strength));
            rows.push_back(row);
        }
        hit_columns.positions = {rows, &Row::point};
        cast_columns.positions = {rows, &Row::from};
        cast_columns.vectors = {rows, &Row::vector};
        cast_columns.widths = {rows, &Row::width};
        hit_columns.strengths = cast_columns.strengths = {rows, &Row::strength};
        hit_columns.impacts = cast_columns.impacts = Column<Impact>::same(boot);
    }

    World world;
    Impact boot;
    std::vector<Row> rows;
    std::vector<Hit> hits;
    std::vector<Cast> casts;
    HitColumns hit_columns;
    CastColumns cast_columns;
};

struct Kind {
    using Call = std::function<Outcome(const AnswerColumns &)>;

    Table answer(const Call &call, Scratch scratch) const {
        Table table(rows, of_casts, scratch);
        call(table.columns).expect();
        return table;
    }

    size_t rows;
    bool of_casts;
    Call in_columns, in_an_array;
};

static std::vector<Kind> kinds_of_batch(const Level &level) {
    const World &world = level.world;
    return {
        {count, false, [&](auto &room) { return world.resolve(level.hit_columns, room); },
         [&](auto &room) { return world.resolve(level.hits, room); }},
        {count, true, [&](auto &room) { return world.cast(level.cast_columns, room); },
         [&](auto &room) { return world.cast(level.casts, room); }},
        {count * most, true, [&](auto &room) { return world.cast_through(level.cast_columns, most, room); },
         [&](auto &room) { return world.cast_through(level.casts, most, room); }},
    };
}

// The system may let one thread take all of a batch, but not time after time.
template <class Work> static void assert_is_shared(Pool &pool, Work work) {
    for (int tries = 0; tries < 200; tries++) {
        work();
        if (pool.take_busy_threads() > 1) return;
    }
    assert(!"only one thread ever worked");
}

static void every_batch_gives_one_threads_bits_and_allocates_nothing(Heap &heap, const Level &level, Pool &pool) {
    const uf_jobs jobs = pool.jobs();
    const size_t allocations = heap.allocations;
    const OwnedScratch alone, shared(&jobs);
    for (const Kind &kind : kinds_of_batch(level)) {
        const Table expected = kind.answer(kind.in_columns, alone.scratch);
        assert(kind.answer(kind.in_an_array, alone.scratch) == expected);
        assert(pool.take_busy_threads() == 0);
        assert_is_shared(pool, [&] { assert(kind.answer(kind.in_columns, shared.scratch) == expected); });
        assert_is_shared(pool, [&] { assert(kind.answer(kind.in_an_array, shared.scratch) == expected); });
    }
    assert(heap.allocations == allocations);
}

// A frame of many strikes, with a foot and a skidding wheel that want blends, so that each of the loop's batches has work.
static std::vector<uf_effect> play_frames(const Level &level, Scratch scratch) {
    Frame frame = Frame::create(1).value();
    uf_vehicle_settings settings = uf_vehicle_settings_init();
    settings.blended = true;
    settings.interval = 0;
    settings.tyre = raw(level.world.impact("tyre").value());
    uf_wheel_cast wheel = uf_wheel_cast_init();
    wheel.wheel = {raw(frame.add_vehicle(settings).value()), 0};
    wheel.roll = wheel.skid = 1;
    uf_walker_settings walking = uf_walker_settings_init();
    walking.crossfade = true;
    uf_foot_cast foot = uf_foot_cast_init();
    foot.foot = {raw(frame.add_walker(walking).value()), 0};
    foot.cast = Cast({80, 7, 170});
    std::vector<uf_strike_cast> strikes(count, uf_strike_cast_init());
    for (size_t index = 0; index < count; index++) strikes[index].cast = level.casts[index];

    FrameInput input;
    input.strike_casts = strikes;
    input.wheel_casts = {&wheel, 1};
    input.foot_casts = {&foot, 1};
    input.scratch = scratch;
    for (float x : {26.0f, 26.5f, 27.0f}) {
        wheel.cast = Cast({x, 8, 175.5f}).along({0, -3, 0});
        frame.begin(0.1f).expect();
        frame.resolve(level.world, input).expect();
    }
    std::vector<uf_frame_event> events(count + 1);
    events.resize(frame.events(events).value());
    assert(events.size() > count / 2 && frame.skid_marks({}).value() > 0);
    std::vector<uf_effect> effects;
    for (const uf_frame_event &event : events) effects.push_back(event.effect);
    return effects;
}

static void the_frame_loop_uses_the_jobs_and_keeps_nothing_for_its_thread(Heap &heap, const Level &level, Pool &pool) {
    const uf_jobs jobs = pool.jobs();
    const OwnedScratch alone, shared(&jobs);
    const std::vector<uf_effect> expected = play_frames(level, alone.scratch);
    assert_is_shared(pool, [&] { assert(play_frames(level, shared.scratch) == expected); });
    const size_t live_bytes = heap.live_bytes;
    OK(uf_thread_release());
    assert(heap.live_bytes == live_bytes);
}

static void a_job_system_that_runs_too_few_jobs_or_too_many_changes_no_answer(const Level &level) {
    const auto run = [](void *times, uint32_t, uf_job job, void *context) {
        for (int time = 0; time < *static_cast<int *>(times); time++) job(context);
    };
    const Kind kind = kinds_of_batch(level)[1];
    const Table expected = kind.answer(kind.in_columns, OwnedScratch().scratch);
    for (int times : {0, 5}) {
        const uf_jobs jobs = {2, run, &times};
        assert(kind.answer(kind.in_columns, OwnedScratch(&jobs).scratch) == expected);
    }
}

static void a_scratch_that_is_in_use_is_refused(const Level &level) {
    struct Nested {
        const Level &level;
        Scratch scratch;
        uf_status status;
    } nested = {level, {}, UF_OK};
    const auto run = [](void *user, uint32_t, uf_job, void *) {
        Nested &nested = *static_cast<Nested *>(user);
        nested.status = nested.level.world.resolve(nested.level.hits, Table(count, false, nested.scratch).columns).status();
    };
    const uf_jobs jobs = {2, run, &nested};
    const OwnedScratch owned(&jobs);
    nested.scratch = owned.scratch;
    level.world.cast(level.casts, Table(count, true, owned.scratch).columns).expect();
    fails(nested.status, UF_INVALID_ARGUMENT, "`scratch`: another call is using it");
}

static void memory_that_does_not_fit_a_scratch_is_refused(const Level &level, Pool &pool) {
    const OwnedScratch owned;
    uint8_t *memory = owned.block.bytes.data();
    const size_t size = owned.layout.size;
    const uf_jobs four = pool.jobs(), none = {0, four.run, nullptr}, unrunnable = {1, nullptr, nullptr};
    fails(Scratch::layout(0).status(), UF_INVALID_ARGUMENT, "at least one job");
    fails(Scratch::in_place(nullptr, size).status(), UF_INVALID_ARGUMENT, "`memory`: the pointer is null");
    fails(Scratch::in_place(memory, size - 1).status(), UF_INVALID_ARGUMENT, "these jobs need");
    fails(Scratch::in_place(memory, size, &four).status(), UF_INVALID_ARGUMENT, "these jobs need");
    fails(Scratch::in_place(memory + 8, size).status(), UF_INVALID_ARGUMENT, "not aligned to 64");
    fails(Scratch::in_place(memory, size, &none).status(), UF_INVALID_ARGUMENT, "at least one job");
    fails(Scratch::in_place(memory, size, &unrunnable).status(), UF_INVALID_ARGUMENT, "`run`");

    memset(memory, 0, size);
    const Table table(count, false, owned.scratch);
    fails(level.world.resolve(level.hits, table.columns).status(), UF_INVALID_ARGUMENT, "overwritten");
    assert(table == Table(count, false, {}));
}

void test_jobs(Heap &heap, const char *valley) {
    Pool pool;
    const size_t threads = threads_in_process();
    const Level level(valley);
    every_batch_gives_one_threads_bits_and_allocates_nothing(heap, level, pool);
    the_frame_loop_uses_the_jobs_and_keeps_nothing_for_its_thread(heap, level, pool);
    a_job_system_that_runs_too_few_jobs_or_too_many_changes_no_answer(level);
    a_scratch_that_is_in_use_is_refused(level);
    memory_that_does_not_fit_a_scratch_is_refused(level, pool);
    assert(threads_in_process() == threads);
}

// With no scratch the same batches give the same bits and do start threads, so the count above would see any.
void test_own_threads(const char *valley) {
    setenv("RAYON_NUM_THREADS", "3", true);
    const size_t threads = threads_in_process();
    const Level level(valley);
    const OwnedScratch alone;
    for (const Kind &kind : kinds_of_batch(level)) {
        assert(kind.answer(kind.in_an_array, {}) == kind.answer(kind.in_columns, alone.scratch));
    }
    assert(threads_in_process() == threads + 3);
}
