// The header as C++, the static library, and what wrong calls give.
#include <cassert>
#include <memory>
#include <string>
#include <underfoot.h>

#define OK(call) assert((call) == UF_OK)

static void fails(uf_status found, uf_status expected, const char *words) {
    assert(found == expected && std::string(uf_last_error()).find(words) != std::string::npos);
}

int main() {
    uf_bake *bake;
    uf_pack *pack;
    uf_world *world;
    OK(uf_bake_from_toml("fallback.surface = 'ice'\nsurface.ice.friction = 0.25", nullptr, &bake));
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

    uf_hit hit = {{0, 0, 0}, UF_NO_INDEX, 0, 0};
    uf_answer answer = {};
    fails(uf_world_answer(world, &hit, &answer), UF_INVALID_ARGUMENT, "`size` is 0");
    answer = uf_answer_init();
    OK(uf_world_answer(world, &hit, &answer));
    assert(answer.friction == 0.25f && answer.source == UF_SOURCE_FALLBACK);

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
}
