// Answers the hits of parity.py as one batch, from packed structs in which nothing is aligned.
#include <assert.h>
#include <stdio.h>
#include <underfoot.h>

#define OK(call) assert((call) == UF_OK)
#define COLUMN(member) (uf_column){(char *)hits + offsetof(struct hit, member), sizeof(struct hit)}
enum { MOST = 8192 };
static struct __attribute__((packed)) hit { char other; uf_impact impact; float at[3]; int32_t face; uf_collider body; } hits[MOST];
static uf_surface surfaces[MOST];
static uf_source sources[MOST];
static uf_effect effects[MOST];
static bool decals[MOST];
static float frictions[MOST], resistances[MOST];
static uf_blend blends[MOST];

int main(int argc, char **argv) {
    uf_world *world;
    OK(uf_world_open(argv[argc - 1], &world));
    uf_hit_columns in = uf_hit_columns_init();
    char collider[64], impact[64];
    float x, y, z;
    for (int face; in.count < MOST && scanf("%f %f %f %d %63s %63s", &x, &y, &z, &face, collider, impact) == 6;) {
        uf_hit named = uf_hit_init();
        if (*collider != '-') OK(uf_world_collider(world, collider, &named.collider));
        if (*impact != '-') OK(uf_world_impact(world, impact, &named.impact));
        hits[in.count++] = (struct hit){0, named.impact, {x, y, z}, face, named.collider};
    }
    in.positions = COLUMN(at), in.colliders = COLUMN(body), in.triangles = COLUMN(face), in.impacts = COLUMN(impact);
    uf_answer_columns out = uf_answer_columns_init();
    out.surfaces = surfaces, out.sources = sources, out.effects = effects, out.decals = decals;
    out.frictions = frictions, out.rolling_resistances = resistances, out.blends = blends;
    OK(uf_world_resolve(world, &in, &out));
    for (size_t i = 0; i < in.count; i++) {
        uf_text surface, effect;
        OK(uf_world_surface_name(world, surfaces[i], &surface));
        OK(uf_world_effect_name(world, effects[i], &effect));
        printf("%.*s,%d,%.*s,%d,%.9g,%.9g", (int)surface.length, surface.data, sources[i], (int)effect.length,
               effect.data, decals[i], frictions[i], resistances[i]);
        for (int j = 0; j < 4; j++) {
            OK(uf_world_surface_name(world, blends[i].surfaces[j], &surface));
            printf(",%.*s,%.9g", (int)surface.length, surface.data, blends[i].weights[j]);
        }
        puts("");
    }
    return uf_world_free(world);
}
