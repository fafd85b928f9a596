// The C++17 header, with exceptions and RTTI off: header VALLEY_PACK
#include <array>
#include <underfoot.hpp>
#include <vector>
#include "../checks.h"

using namespace underfoot;

static_assert(!std::is_copy_constructible_v<World> && std::is_nothrow_move_constructible_v<World>);
static_assert(sizeof(World) == sizeof(void *));
static_assert(std::is_invocable_v<decltype(&World::set_surface), World &, Collider, Surface>);
static_assert(!std::is_invocable_v<decltype(&World::set_surface), World &, Patch, Surface>);
static_assert(!std::is_invocable_v<decltype(&World::set_surface), World &, Collider, Impact>);
static_assert(!std::is_invocable_v<decltype(&World::set_surface), const World &, Collider, Surface>);
static_assert(!std::is_constructible_v<Span<Surface>, const std::vector<Surface> &>);
static_assert(!std::is_constructible_v<Span<Surface>, std::vector<Impact> &>);
static_assert(!std::is_constructible_v<Column<float>, std::vector<float>>, "a column outlives a temporary");
static_assert(!std::is_constructible_v<Span<Surface>, std::vector<Surface>>, "answers outlive a temporary");
static_assert(!std::is_same_v<decltype(Pack::in_place(std::declval<std::vector<uint8_t> &>())), void>);
static_assert(detail::lends_bytes<Save> && detail::lends_bytes<Delta> && !detail::lends_bytes<Span<const uint8_t>>);

struct Upper {
    float X, Y, Z;
};
struct Whole {
    int x, y, z;
};
static_assert(detail::is_three_floats<float[3]> && detail::is_three_floats<std::array<float, 3>>);
static_assert(detail::is_three_floats<Vec3> && detail::is_three_floats<Upper>);
static_assert(!detail::is_three_floats<int[3]> && !detail::is_three_floats<Whole> && !detail::is_three_floats<float[4]>);

constexpr Vec3 meadow = {80, 6.6f, 170}, on_the_road = {26, 6.88f, 175.5f};

static std::string_view at(const World &world, Vec3 position, Collider collider = Collider::none) {
    return world.name(world.answer(Hit(position).on(collider))->surface).value();
}

static void refused(const Outcome &outcome, uf_status status, const char *words) {
    assert(!outcome && outcome.status() == status && std::string(outcome.message()).find(words) != std::string::npos);
}

static void a_failure_has_its_status_and_its_message(const World &world) {
    refused(World::open("missing.ufp"), UF_IO, "missing.ufp");
    refused(world.surface("gras"), UF_UNKNOWN_NAME, "grass");
    assert(world.surface("grass") && *world.surface("grass").message() == 0);
}

static void a_handle_has_one_owner(const char *path) {
    World first = World::create(Pack::map(path).value()).value();
    const World second = std::move(first);
    refused(first.surface("grass"), UF_INVALID_ARGUMENT, "`world`");
    assert(at(second, meadow) == "grass");
}

static void each_method_of_a_hit_and_a_cast_sets_its_member() {
    const uf_hit hit = Hit({1, 2, 3}).on(Collider{4}).triangle(0).impact(Impact{5}).strength(0).with(Surface{0});
    assert(hit.position[2] == 3 && hit.collider == 4 && hit.impact == 5);
    assert(hit.triangle == 0 && hit.strength == 0 && hit.other_surface == 0);
    assert(hit.zero_is_a_triangle && hit.zero_is_a_strength && hit.zero_is_a_surface);

    const Cast plain({1, 2, 3});
    const uf_cast down = plain;
    const Cast aimed = plain.along({0, -2, 0}).across({6, 0, 0}, 7).on(Collider{4}).skip(Collider{8});
    const uf_cast cast = aimed.impact(Impact{5}).strength(0).with(Surface{0});
    assert(down.straight_down && !down.zero_is_a_strength && !down.zero_is_a_surface);
    assert(!cast.straight_down && cast.vector[1] == -2 && cast.width[0] == 6 && cast.samples == 7);
    assert(cast.collider == 4 && cast.skip == 8 && cast.impact == 5 && cast.zero_is_a_strength && cast.zero_is_a_surface);
}

static void edits_reach_one_world_until_they_are_published(World world) {
    World reader = world.clone().value();
    const SharedWorld shared = SharedWorld::create(world).value();
    const Surface snow = world.surface("snow").value();
    const Collider road = world.collider("Road").value();
    const Patch patch = world.paint(world.collider("Valley").value(), meadow, 2, snow).value();
    world.set_friction(snow, 0.125f).expect();
    assert(world.answer(Hit(meadow))->friction == 0.125f && at(reader, meadow) == "grass");
    shared.publish(world).expect();
    shared.snapshot(reader).expect();
    assert(at(reader, meadow) == "snow");

    world.remove_patch(patch).expect();
    refused(world.remove_patch(patch), UF_STALE, "");
    world.set_condition(world.condition("rain").value(), true).expect();
    assert(at(world, meadow) == "wet_grass");
    world.set_surface(road, snow).expect();
    assert(at(world, on_the_road, road) == "snow" && world.name(road).value() == "Road");

    float transform[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 80, 50, 170, 1};
    const Collider crate = world.spawn(world.collider("Crate").value(), transform).value();
    const auto under = [&](float x) { return world.answer_cast(Cast({x, 60, 170}).along({0, -20, 0}))->answer.collider; };
    assert(under(80) == crate);
    transform[12] = 90;
    world.set_transform(crate, transform).expect();
    assert(under(80) == Collider::none && under(90) == crate);
    world.remove_collider(crate).expect();
    assert(under(90) == Collider::none);
}

static void a_pack_is_streamed_and_the_origin_moves(World world, const char *path) {
    const Pack pack = Pack::open(path).value();
    const PackId tile = world.load(pack).value();
    const Collider road = world.collider_in(tile, "Road").value();
    world.reload(tile, pack).expect();
    world.set_origin(on_the_road.x, on_the_road.y, on_the_road.z).expect();
    assert(at(world, {0, 0, 0}, road) == "asphalt");
    world.unload(tile).expect();
    refused(world.name(road), UF_STALE, "");
}

static void a_batch_reads_an_engines_structs_and_refuses_columns_that_do_not_fit(const World &world) {
    struct Contact {
        double time;
        float point[3];
        Collider body;
    };
    const Collider road = world.collider("Road").value();
    const std::vector<Contact> contacts = {{0, {80, 6.6f, 170}, Collider::none}, {0, {26, 6.88f, 175.5f}, road}};
    const Impact boot = world.impact("boot").value();
    std::array<Surface, 2> surfaces;
    std::vector<Effect> effects(2), no_effects;
    HitColumns hits;
    AnswerColumns answers;
    answers.surfaces = surfaces;
    answers.effects = effects;
    refused(world.resolve(hits, answers), UF_INVALID_ARGUMENT, "`positions`");
    hits.positions = {contacts, &Contact::point};
    hits.colliders = {contacts, &Contact::body};
    hits.impacts = Column<Impact>::same(boot);
    world.resolve(hits, answers).expect();
    assert(world.name(surfaces[0]).value() == "grass" && world.name(surfaces[1]).value() == "asphalt");
    assert(effects[0] == world.answer(Hit(meadow).impact(boot))->effect);
    assert(world.effect(std::string(world.name(effects[0]).value()).c_str()).value() == effects[0]);

    const Cast casts[] = {Cast(meadow)};
    refused(world.cast_through(casts, 3, answers), UF_INVALID_ARGUMENT, "too few rows");
    refused(world.cast_through(casts, 0, answers), UF_INVALID_ARGUMENT, "`most`");
    answers.effects = no_effects;
    refused(world.resolve(hits, answers), UF_INVALID_ARGUMENT, "too few rows");
    answers.effects.reset();
    const std::vector<Collider> no_colliders;
    hits.colliders = no_colliders;
    refused(world.resolve(hits, answers), UF_INVALID_ARGUMENT, "as long as the positions");
    world.resolve(Span<const Hit>(), answers).expect();
}

static void a_walker_steps_and_a_wheel_rolls(const World &world) {
    Frame frame = Frame::create(7).value();
    uf_walker_settings walking = uf_walker_settings_init();
    walking.impact = raw(world.impact("boot").value());
    uf_vehicle_settings rolling = uf_vehicle_settings_init();
    rolling.wheels = 1;
    rolling.interval = 0;
    const Walker walker = frame.add_walker(walking).value();
    const Vehicle vehicle = frame.add_vehicle(rolling).value();

    const float distances[] = {walking.stride > 0 ? walking.stride : 1};
    uf_foot_contact feet[] = {uf_foot_contact_init()};
    uf_wheel_contact wheels[] = {uf_wheel_contact_init()};
    frame.begin(1).expect();
    frame.walk(distances).expect();
    assert(frame.due_feet({&feet[0].foot, 1}).value() == 1 && frame.due_wheels({&wheels[0].wheel, 1}).value() == 1);
    feet[0].hit = Hit(meadow);
    wheels[0].hit = Hit(on_the_road);
    FrameInput input;
    input.feet = feet;
    input.wheels = wheels;
    frame.resolve(world, input).expect();

    uf_sound sounds[4];
    uf_wheel_state states[1];
    assert(frame.clone()->sounds(sounds).value() == 1);
    assert(world.name(Asset{sounds[0].asset})->find("grass") != std::string_view::npos);
    assert(frame.wheels(vehicle, states).value() == 1 && world.name(Surface{states[0].surface}).value() == "asphalt");
    frame.remove_walker(walker).expect();
    frame.remove_vehicle(vehicle).expect();
    refused(frame.remove_vehicle(vehicle), UF_STALE, "vehicle");
}

int main(int argc, char **argv) {
    const char *path = argv[argc - 1];
    const World world = World::open(path).value();
    a_failure_has_its_status_and_its_message(world);
    a_handle_has_one_owner(path);
    each_method_of_a_hit_and_a_cast_sets_its_member();
    edits_reach_one_world_until_they_are_published(world.clone().value());
    a_pack_is_streamed_and_the_origin_moves(world.clone().value(), path);
    a_batch_reads_an_engines_structs_and_refuses_columns_that_do_not_fit(world);
    a_walker_steps_and_a_wheel_rolls(world);
    return 0;
}
