// The header as C++, the static library, and what wrong calls give.
#include <cassert>
#include <memory>
#include <string>
#include <underfoot.h>

#define OK(call) assert((call) == UF_OK)

static void fails(uf_status found, uf_status expected, const char *words) {
    assert(found == expected && std::string(uf_last_error()).find(words) != std::string::npos);
}

static void the_versions_agree() {
    using std::to_string;
    assert(uf_version() == UF_VERSION);
    assert(to_string(UF_VERSION_MAJOR) + "." + to_string(UF_VERSION_MINOR) + "." + to_string(UF_VERSION_PATCH) ==
           PACKAGE_VERSION);
}

static void a_stride_of_zero_is_a_plain_array(uf_world *world) {
    uf_surface tar, surfaces[2];
    uf_collider colliders[2] = {};
    float positions[2][3] = {}, resistances[2];
    OK(uf_world_surface(world, "tar", &tar));
    OK(uf_world_add_collider(world, "Pit", tar, &colliders[0]));
    uf_hit_columns hits = uf_hit_columns_init();
    uf_answer_columns answers = uf_answer_columns_init();
    hits.count = 2, hits.positions.first = positions, hits.colliders.first = colliders;
    answers.surfaces = surfaces, answers.rolling_resistances = resistances;
    OK(uf_world_resolve(world, &hits, &answers));
    assert(surfaces[0] == tar && surfaces[1] != tar && resistances[0] == 3 && resistances[1] == 1);
    hits.colliders.stride = UF_STRIDE_SAME;
    OK(uf_world_resolve(world, &hits, &answers));
    assert(surfaces[0] == tar && surfaces[1] == tar);
    hits.positions.stride = 3;
    fails(uf_world_resolve(world, &hits, &answers), UF_INVALID_ARGUMENT, "`positions`: a stride of 3 bytes");
}

static void a_batch_that_fails_writes_nothing(const uf_world *world) {
    float position[3] = {};
    uf_surface surface = 77;
    uf_source source = 77;
    uf_hit_columns hits = uf_hit_columns_init();
    uf_answer_columns answers = uf_answer_columns_init();
    hits.count = 1, hits.positions.first = position;
    answers.surfaces = &surface, answers.sources = &source, answers.frictions = position;
    fails(uf_world_resolve(world, &hits, &answers), UF_INVALID_ARGUMENT, "`frictions`");
    assert(surface == 77 && source == 77);
}

static void no_surface_is_not_the_fallback(uf_world *world) {
    const uf_surface nones[] = {UF_NO_SURFACE, 2};
    for (uf_surface none : nones) {
        uf_text text = {"?", 1};
        uf_surface_info info = uf_surface_info_init();
        uf_effect effect;
        float friction;
        double number;
        bool flag;
        size_t count;
        OK(uf_world_surface_name(world, none, &text));
        assert(text.length == 0);
        fails(uf_world_surface_info(world, none, &info), UF_INVALID_ARGUMENT, "no surface");
        fails(uf_world_friction(world, none, 0, &friction), UF_INVALID_ARGUMENT, "no surface");
        fails(uf_world_effect_of(world, none, 0, &effect), UF_INVALID_ARGUMENT, "no surface");
        fails(uf_world_surface_number(world, none, 0, 0, &number), UF_INVALID_ARGUMENT, "no surface");
        fails(uf_world_surface_flag(world, none, 0, false, &flag), UF_INVALID_ARGUMENT, "no surface");
        fails(uf_world_surface_text(world, none, 0, &text), UF_INVALID_ARGUMENT, "no surface");
        fails(uf_world_surface_numbers(world, none, 0, nullptr, 0, &count), UF_INVALID_ARGUMENT, "no surface");
    }
    fails(uf_world_set_friction(world, UF_NO_SURFACE, 1), UF_INVALID_ARGUMENT, "no surface");
}

static void defaults_set_every_byte() {
    uf_foot_contact clean = uf_foot_contact_init(), dirty;
    memset(&dirty, 0xa5, sizeof dirty);
    dirty.size = sizeof dirty;
    OK(uf_foot_contact_defaults(&dirty));
    assert(memcmp(&clean, &dirty, sizeof clean) == 0);
    assert(clean.layers == UINT32_MAX && clean.volume == 1 && clean.hit.triangle == UF_NO_INDEX);
}

static void every_contact_is_checked_and_a_step_that_was_taken_has_no_skip(const uf_world *world) {
    uf_frame *frame;
    uf_walker_settings settings = uf_walker_settings_init();
    uf_foot_contact contacts[2] = {uf_foot_contact_init()};
    uf_step step = uf_step_init();
    size_t count;
    assert(step.skipped == UF_SKIP_NONE);
    OK(uf_frame_create(1, &frame));
    OK(uf_frame_add_walker(frame, &settings, &contacts[0].foot.walker));
    contacts[1].foot = contacts[0].foot;
    fails(uf_frame_resolve(frame, world, nullptr, 0, contacts, 2, nullptr, 0), UF_INVALID_ARGUMENT, "item 1's `size`");
    for (bool active : {true, false}) {
        OK(uf_frame_set_walker_active(frame, contacts[0].foot.walker, active));
        OK(uf_frame_begin(frame, 1));
        OK(uf_frame_resolve(frame, world, nullptr, 0, contacts, 1, nullptr, 0));
        OK(uf_frame_last_step(frame, contacts[0].foot.walker, &step, 1, &count));
        assert(count == 1 && step.skipped == (active ? UF_SKIP_NONE : UF_SKIP_INACTIVE));
    }
    OK(uf_frame_free(frame));
}

int main() {
    uf_bake *bake;
    uf_pack *pack;
    uf_world *world;
    OK(uf_bake_from_toml("fallback.surface = 'ice'\nsurface.ice.friction = 0.25\nsurface.tar.rolling_resistance = 3",
                         nullptr, &bake));
    OK(uf_bake_run(bake, &pack));
    fails(uf_bake_run(bake, &pack), UF_INVALID_ARGUMENT, "already run");
    OK(uf_world_create(pack, &world));
    std::unique_ptr<uf_world, decltype(&uf_world_free)> owner(world, uf_world_free);
    OK(uf_pack_free(pack));
    OK(uf_bake_free(bake));
    OK(uf_bake_free(nullptr));

    uf_surface surface;
    fails(uf_pack_open("no such.ufp", &pack), UF_IO, "no such.ufp");
    fails(uf_world_surface(world, "ica", &surface), UF_UNKNOWN_NAME, "did you mean `ice`");
    fails(uf_world_surface(nullptr, "ice", &surface), UF_INVALID_ARGUMENT, "`world`: the pointer is null");
    fails(uf_world_surface(world, "ice", nullptr), UF_INVALID_ARGUMENT, "`surface`");
    fails(uf_world_surface(world, "\xff", &surface), UF_INVALID_ARGUMENT, "utf-8");
    fails(uf_world_remove_collider(world, 12345), UF_STALE, "gone");

    uf_hit hit = uf_hit_init();
    assert(hit.triangle == UF_NO_INDEX);
    uf_answer answer = {};
    fails(uf_world_answer(world, &hit, &answer), UF_INVALID_ARGUMENT, "`size` is 0");
    answer = uf_answer_init();
    OK(uf_world_answer(world, &hit, &answer));
    assert(answer.friction == 0.25f && answer.source == UF_SOURCE_FALLBACK);
    uf_hit dirty = hit;
    dirty.reserved[5] = 1;
    fails(uf_world_answer(world, &dirty, &answer), UF_INVALID_ARGUMENT, "`hit`: `reserved`");

    float room[2];
    uf_hit_columns hits = uf_hit_columns_init();
    uf_answer_columns answers = uf_answer_columns_init();
    OK(uf_world_resolve(world, &hits, &answers));
    hits.count = 1;
    fails(uf_world_resolve(world, &hits, &answers), UF_INVALID_ARGUMENT, "`positions`");
    hits.positions = {hit.position, sizeof hit};
    answers.surfaces = &surface;
    answers.frictions = hit.position;
    fails(uf_world_resolve(world, &hits, &answers), UF_INVALID_ARGUMENT, "overlaps");
    answers.frictions = reinterpret_cast<float *>(reinterpret_cast<char *>(room) + 1);
    fails(uf_world_resolve(world, &hits, &answers), UF_INVALID_ARGUMENT, "misaligned");
    answers.frictions = room;
    OK(uf_world_resolve(world, &hits, &answers));
    assert(room[0] == 0.25f);
    hits.size += 8;
    fails(uf_world_resolve(world, &hits, &answers), UF_NEWER_VERSION, "`hits`");

    the_versions_agree();
    a_stride_of_zero_is_a_plain_array(world);
    a_batch_that_fails_writes_nothing(world);
    no_surface_is_not_the_fallback(world);
    defaults_set_every_byte();
    every_contact_is_checked_and_a_step_that_was_taken_has_no_skip(world);
}
