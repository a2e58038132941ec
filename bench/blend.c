/* A cloud of blended quads of 16 materials, and the sort that orders them. */
#include "bench.h"

#include <tussock/sort.h>

enum { MATERIALS = 16, TEXTURE_SIDE = 64, TIMED_SORTS = 21, PATIENCE_MS = 300 };

/* A soft disc. */
static tuss_texture make_puff(Bench *bench) {
    uint8_t pixels[TEXTURE_SIDE][TEXTURE_SIDE][4];
    for (int y = 0; y < TEXTURE_SIDE; y++)
        for (int x = 0; x < TEXTURE_SIDE; x++) {
            double radius = hypot(2 * x + 1 - TEXTURE_SIDE, 2 * y + 1 - TEXTURE_SIDE) / TEXTURE_SIDE;
            memset(pixels[y][x], 255, 3);
            pixels[y][x][3] = (uint8_t)(255 * fmax(1 - radius, 0));
        }
    tuss_texture texture;
    const tuss_texture_desc desc = {pixels[0][0], TEXTURE_SIDE, TEXTURE_SIDE};
    need(bench, tuss_texture_create(bench->renderer, &desc, 1, &texture));
    return texture;
}

static void make_models(Bench *bench, tuss_model models[MATERIALS]) {
    static const float positions[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
    static const float uvs[] = {0, 1, 1, 1, 1, 0, 0, 0};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    for (int i = 0; i < MATERIALS; i++) {
        float share = (float)i / MATERIALS;
        const tuss_material_desc material = {
            {share, 0.5f, 1 - share, 0.8f}, .alpha = TUSS_ALPHA_BLEND, .maps[TUSS_MAP_COLOR] = {make_puff(bench)}};
        tuss_mesh_desc mesh = {4, {positions}, .uvs[0] = {uvs}, .indices = indices, .index_count = 6};
        need(bench, tuss_material_create(bench->renderer, &material, &mesh.material));
        need(bench, tuss_model_create(bench->renderer, &(tuss_model_desc){&mesh, 1}, 1, &models[i]));
    }
}

/* All are in view, from 10 to 100 m away, and `pixels` a side in a picture that is 1,080 high. */
static void time_cloud(Bench *bench, const char *name, double pixels) {
    const double slope = tan(PI / 6);
    open_stage(bench, (tuss_renderer_desc){.plain = true});
    tuss_model models[MATERIALS];
    make_models(bench, models);
    tuss_instance_desc *descs = allocate(bench, bench->size, sizeof *descs);
    for (size_t i = 0; i < bench->size; i++) {
        double depth = uniform(bench, 10, 100);
        double x = uniform(bench, -1, 1) * depth * slope * 16 / 9;
        double y = uniform(bench, -1, 1) * depth * slope;
        float scale = (float)(depth * slope * pixels / 1080);
        descs[i] = (tuss_instance_desc){{{x, y, -depth}, .scale = {scale, scale, scale}}, models[i % MATERIALS]};
    }
    need(bench, tuss_instance_add(bench->scene, descs, 0, bench->size, NULL));
    draw_frame(bench);
    Cost cost = measure_frames(bench, NULL, NULL, 0);
    note_frames(bench, name, &cost);
    note(bench, format("%s: sort stage", name).text, "ms", cost.stage_ms[TUSS_STAGE_SORT]);
    note(bench, format("%s: blend stage", name).text, "ms", cost.stage_ms[TUSS_STAGE_BLEND]);
}

static void time_blending(Bench *bench) {
    time_cloud(bench, "1 pixel each", 1);
    time_cloud(bench, "8 x 8 pixels each", 8);
}

static int compare_times(const void *first, const void *second) {
    double a = *(const double *)first;
    double b = *(const double *)second;
    return (a > b) - (a < b);
}

static void destroy_sorter(void *sorter) {
    tuss_sorter_destroy(sorter);
}

static void time_sorts(Bench *bench) {
    tuss_pair *pairs = allocate(bench, bench->size, sizeof *pairs);
    for (uint32_t i = 0; i < bench->size; i++)
        pairs[i] = (tuss_pair){next_random(&bench->random), i};
    tuss_sorter *sorter;
    need(bench, tuss_sorter_create(bench->device, bench->size, &sorter));
    hold(bench, destroy_sorter, sorter);
    open_stage(bench, (tuss_renderer_desc){.plain = true});
    measure_frames(bench, NULL, NULL, 0); /* this raises the GPU's clock */
    double times[TIMED_SORTS];
    size_t count = 0;
    for (double end = now_ms() + PATIENCE_MS; count < 3 || (count < TIMED_SORTS && now_ms() < end); count++) {
        need(bench, tuss_sorter_write(sorter, pairs, bench->size));
        need(bench, tuss_sorter_sort(sorter));
        need(bench, tuss_sorter_get_time(sorter, &times[count]));
    }
    qsort(times, count, sizeof *times, compare_times);
    note(bench, "the median sort", "ms", times[count / 2]);
}

const Case blend_cases[] = {
    {"blend", 100000, "blended quads", time_blending},
    {"sort", 10000000, "random keys", time_sorts},
    {0},
};
