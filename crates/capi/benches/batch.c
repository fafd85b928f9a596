// Times fresh batches through C and through Rust, turn about, on one thread: batch valley.ufp
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <underfoot.h>

void *baseline_open(const char *path);
double baseline_time(void *baseline, const uf_hit *hits, size_t count);
uint64_t baseline_sum(const void *baseline);

#define OK(call) assert((call) == UF_OK)
#define COLUMN(array, member) structs ? (uf_column){&hits->member, sizeof *hits} : (uf_column){array, sizeof *array}
enum { COUNT = 65536, ROUNDS = 41 };
static uf_hit hits[COUNT];
static float positions[COUNT][3], frictions[COUNT], resistances[COUNT];
static uf_collider colliders[COUNT], found[COUNT];
static uint32_t triangles[COUNT], effects[COUNT];
static uint16_t impacts[COUNT], surfaces[COUNT];
static uf_source sources[COUNT];
static bool decals[COUNT];

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

static int ascending(const void *a, const void *b) { return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b); }

int main(int argc, char **argv) {
    uf_world *world;
    uf_collider valley;
    OK(uf_world_open(argv[argc - 1], &world));
    OK(uf_world_allow_threads(world, false));
    OK(uf_world_collider(world, "Valley", &valley));
    void *rust = baseline_open(argv[argc - 1]);
    for (int kind = 0; kind < 4; kind++) {
        bool structs = kind & 1, mixed = kind & 2;
        uf_hit_columns in = uf_hit_columns_init();
        in.count = COUNT, in.positions = COLUMN(positions, position), in.colliders = COLUMN(colliders, collider);
        in.triangles = COLUMN(triangles, triangle), in.impacts = COLUMN(impacts, impact);
        uf_answer_columns out = uf_answer_columns_init();
        out.surfaces = surfaces, out.sources = sources, out.colliders = found, out.effects = effects;
        out.decals = decals, out.frictions = frictions, out.rolling_resistances = resistances;
        double ratios[ROUNDS], times[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            for (int i = 0; i < COUNT; i++) {
                float above[3] = {drand48() * 256, 0, drand48() * 256};
                OK(uf_world_ground(world, valley, above, hits[i].position));
                memcpy(positions[i], hits[i].position, sizeof *positions);
                colliders[i] = hits[i].collider = mixed && i % 4 == 0 ? 0 : valley;
                triangles[i] = hits[i].triangle = UF_NO_INDEX;
                impacts[i] = hits[i].impact = 1 + i % 3;
            }
            if (round & 1) times[round] = baseline_time(rust, hits, COUNT);
            double start = now();
            OK(uf_world_resolve(world, &in, &out));
            double ours = now() - start;
            if (!(round & 1)) times[round] = baseline_time(rust, hits, COUNT);
            ratios[round] = ours / times[round];
            uint64_t sum = 0;
            for (int i = 0; i < COUNT; i++) sum += surfaces[i];
            assert(sum == baseline_sum(rust));
        }
        qsort(ratios, ROUNDS, sizeof *ratios, ascending);
        qsort(times, ROUNDS, sizeof *times, ascending);
        printf("C, %s, %s: %.2f times Rust's %.1f ns a hit\n", mixed ? "a quarter searched" : "terrain",
               structs ? "structs" : "arrays", ratios[ROUNDS / 2], times[ROUNDS / 2] / COUNT * 1e9);
    }
    return uf_world_free(world);
}
