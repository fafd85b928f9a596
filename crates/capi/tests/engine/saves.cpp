// Saves, deltas and rollback.
#include <filesystem>
#include <unistd.h>
#include "engine.hpp"

using namespace underfoot;

constexpr Vec3 meadow = {80, 6.6f, 170};

static std::string_view at_the_meadow(const World &world) { return world.name(world.answer(Hit(meadow))->surface).value(); }

static void snow_on_the_meadow(World &world) {
    world.paint(world.collider("Valley").value(), meadow, 2, world.surface("snow").value()).expect();
}

static void a_save_comes_back_from_bytes_and_says_what_is_gone(const char *valley, const char *other_level) {
    World world = World::open(valley).value();
    const float transform[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 80, 50, 170, 1};
    const Collider crate = world.spawn(world.collider("Crate").value(), transform).value();
    snow_on_the_meadow(world);
    const Save save = world.save().value();

    World later = World::open(valley).value();
    assert(later.restored_collider(crate).value() == Collider::none);
    later.restore(Save::from_bytes(save.data().value()).value()).expect();
    assert(at_the_meadow(later) == "snow" && later.notices()->empty());
    const Collider under = later.answer_cast(Cast({80, 60, 170}).along({0, -20, 0}))->answer.collider;
    assert(under != Collider::none && later.restored_collider(crate).value() == under);

    World elsewhere = World::open(other_level).value();
    elsewhere.restore(save).expect();
    assert(elsewhere.notices()->find("`Valley` is gone") != std::string_view::npos);
}

static void what_is_not_a_whole_save_is_refused(const char *valley) {
    World world = World::open(valley).value();
    const Save save = world.save().value();
    const Span<const uint8_t> bytes = save.data().value();
    std::vector<uint8_t> damaged(bytes.begin(), bytes.end());
    damaged.back() ^= 1;
    fails(Save::open(valley).status(), UF_NOT_A_SAVE, valley);
    assert(Save::from_bytes({bytes.data(), bytes.size() - 1}).status() == UF_TRUNCATED);
    assert(Save::from_bytes(damaged).status() == UF_DAMAGED);
    assert(world.apply_delta(bytes).status() == UF_NOT_A_SAVE);
    fails(Frame::create(1)->restore(world, save).status(), UF_INVALID_ARGUMENT, "frame loop");
}

static void a_client_follows_deltas_in_order(const char *valley) {
    World server = World::open(valley).value(), client = World::open(valley).value();
    World sent = server.clone().value();
    server.set_condition(server.condition("rain").value(), true).expect();
    const Delta first = server.delta_since(sent).value();
    sent.copy_from(server).expect();
    snow_on_the_meadow(server);
    const Delta second = server.delta_since(sent).value();

    assert(client.apply_delta(second.data().value()).status() == UF_OUT_OF_STEP && at_the_meadow(client) == "grass");
    client.apply_delta(first.data().value()).expect();
    assert(at_the_meadow(client) == "wet_grass");
    client.apply_delta(second.data().value()).expect();
    assert(client.apply_delta(first.data().value()).status() == UF_STALE && at_the_meadow(client) == "snow");
}

static void a_name_that_two_packs_have_needs_its_pack(const char *valley) {
    World world = World::open(valley).value();
    const PackId second = world.load(Pack::open(valley).value()).value();
    fails(world.collider("Road").status(), UF_AMBIGUOUS, "Road");
    world.collider_in(second, "Road").expect();
}

static void a_rollback_allocates_nothing_and_a_replayed_shot_is_not_heard_twice(Heap &heap, const char *valley) {
    World world = World::open(valley).value(), world_then = world.clone().value();
    Frame frame = Frame::create(1).value(), snapshot = Frame::create(2).value();
    uf_strike shot = uf_strike_init();
    shot.hit = Hit(meadow).impact(world.impact("bullet").value());
    uf_frame_event event;
    const auto shoot = [&] {
        FrameInput input;
        input.strikes = {&shot, 1};
        frame.begin(1).expect();
        frame.resolve(world, input).expect();
        assert(frame.events({&event, 1}).value() == 1);
        return frame.sounds({}).value();
    };
    shoot();
    snapshot.copy_from(frame).expect();
    const size_t warm = heap.allocations;
    snapshot.copy_from(frame).expect();
    assert(heap.allocations == warm);
    assert(shoot() == 1 && !event.repeated && !frame.is_replaying());
    snow_on_the_meadow(world);

    const size_t allocations = heap.allocations;
    world.copy_from(world_then).expect();
    frame.roll_back(snapshot).expect();
    assert(heap.allocations == allocations && at_the_meadow(world) == "grass" && frame.is_replaying());
    assert(shoot() == 0 && event.repeated);
    fails(frame.roll_back(frame).status(), UF_INVALID_ARGUMENT, "`snapshot`");
    fails(frame.copy_from(frame).status(), UF_INVALID_ARGUMENT, "`source`");
    fails(world.copy_from(world).status(), UF_INVALID_ARGUMENT, "`source`");
}

static void a_restored_loop_has_its_walkers(const char *valley) {
    World world = World::open(valley).value(), later_world = world.clone().value();
    Frame frame = Frame::create(1).value(), later = Frame::create(2).value();
    const Walker walker = frame.add_walker(uf_walker_settings_init()).value();
    snow_on_the_meadow(world);
    assert(later.remove_walker(walker).status() == UF_STALE);
    later.restore(later_world, frame.save(world).value()).expect();
    assert(later.remove_walker(walker) && at_the_meadow(later_world) == "snow");
}

void test_saves(Heap &heap, const char *valley, const char *other_level) {
    a_save_comes_back_from_bytes_and_says_what_is_gone(valley, other_level);
    what_is_not_a_whole_save_is_refused(valley);
    a_client_follows_deltas_in_order(valley);
    a_name_that_two_packs_have_needs_its_pack(valley);
    a_rollback_allocates_nothing_and_a_replayed_shot_is_not_heard_twice(heap, valley);
    a_restored_loop_has_its_walkers(valley);
}

void test_save_files(const char *valley) {
    World world = World::open(valley).value(), later = world.clone().value();
    snow_on_the_meadow(world);
    const auto path = std::filesystem::temp_directory_path() / ("underfoot-" + std::to_string(getpid()) + ".save");
    world.save().value().write(path.c_str()).expect();
    later.restore(Save::open(path.c_str()).value()).expect();
    assert(at_the_meadow(later) == "snow");
    std::filesystem::remove(path);
}
