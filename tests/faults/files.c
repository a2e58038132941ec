/* Imports files into a real renderer, where one that fails must leave nothing. tests/io fails the readers alone, on
 * more kinds of file. */
#include "faults/life.h"
#include "faults/samples.h"
#include "render/renderer.h"
#include "support/memory_cache.h"

#include <tussock/probes.h>
#include <tussock/sky.h>

/* All that an import can add or set. */
typedef struct Census {
    size_t instances, models, materials, textures, features, next_id;
    double sky_hours;
    tuss_lighting lighting;
} Census;

static Census take_census(tuss_renderer *renderer) {
    tuss_scene *scene = tuss_renderer_get_scene(renderer);
    tuss_scene_info info = tuss_scene_get_info(scene);
    return (Census){(size_t)info.instances,
                    info.models,
                    renderer->materials.ids.alive,
                    renderer->materials.texture_ids.alive,
                    renderer->features.count,
                    tuss_scene_get_next_id(scene),
                    tuss_sky_get_time(tuss_renderer_get_sky(renderer)).hours,
                    tuss_renderer_get_lighting(renderer)};
}

static void assert_unchanged(tuss_renderer *renderer, Census before) {
    Census now = take_census(renderer);
    assert_memory_equal(&now, &before, sizeof now);
}

#define INSIST_ON_ALL_OR_NOTHING(call)                                                         \
    for (Census before = (sweep_begin(#call), take_census(life.renderer)); sweep_again(call);) \
    assert_unchanged(life.renderer, before)

/* Meshes are prepared once, since the other stories fail in that. */
static void begin(void) {
    life_begin((tuss_renderer_desc){.cache = memory_cache, .no_shadows = true, .no_antialiasing = true});
}

static void tell_of_models(void) {
    begin();
    INSIST(tuss_gltf_open(&(tuss_gltf_desc){lending_samples(swept_host), "sail.gltf"}, &life.gltf));
    tuss_vegetation *vegetation;
    INSIST(tuss_vegetation_create(life.renderer, &(tuss_vegetation_desc){NULL, {-9, -9}, {9, 9}}, &vegetation));
    INSIST_ON_ALL_OR_NOTHING(
        tuss_gltf_import_species(life.gltf, life.renderer, &(tuss_species_desc){.habit = TUSS_HABIT_GRASS}, NULL));
    INSIST_ON_ALL_OR_NOTHING(tuss_gltf_create_figure(life.gltf, life.renderer, NULL, &(tuss_figure *){0}));
    INSIST_ON_ALL_OR_NOTHING(
        tuss_gltf_import_with(life.gltf, life.renderer, &(tuss_gltf_import_desc){.player = &life.player}));
    INSIST(tuss_gltf_pose(life.player, 0, 0.5));
    assert_true(life_draw() > 5);
}

void models_from_files_may_run_out(void) {
    live(tell_of_models, 30);
}

static void tell_of_maps(void) {
    const tuss_host host = lending_samples(swept_host);
    const tuss_heightmap_desc desc = {host, &(const char *){"hill.r16"}, 1, .spacing = {1}, .height_range = {0, 2}};
    INSIST(tuss_heightmap_open(&desc, &life.heightmap));
    witness(tuss_heightmap_describe(life.heightmap).heights.values, sizeof(uint16_t[4][4]));
    INSIST(tuss_drape_open(life.heightmap, "red.png", &life.drape));
    assert_memory_equal(tuss_drape_get(life.drape).pixels, "\xff\0\0\xff", 4);
    INSIST(tuss_panorama_load(&host, "sky.hdr", &life.panorama));
    assert_near(life.panorama.pixels[4], 0.5, 0.01);
}

void maps_from_files_may_run_out(void) {
    live(tell_of_maps, 3);
}

static void tell_of_worlds(void) {
    begin();
    INSIST(tuss_world_open(&(tuss_world_desc){lending_samples(swept_host), "world.json"}, &life.world));
    INSIST_ON_ALL_OR_NOTHING(tuss_world_import(life.world, life.renderer));
    INSIST(tuss_world_pose(life.world, 0.5));
    assert_true(life_draw() > 5);
    tuss_world_unload(life.world);
    assert_int_equal(take_census(life.renderer).textures, 1); /* the model's */
}

void worlds_may_run_out(void) {
    live(tell_of_worlds, 30);
}

static long allocations_at_error;

static void note_error(void *user, tuss_log_level level, const char *message) {
    allocations_at_error = watch.allocations;
    watched_host.log(user, level, message);
}

/* Nothing is allocated between the error and the return. */
#define ASSERT_TAKEN_BACK(call, expected, fragment)                \
    do {                                                           \
        Census before = take_census(stage.renderer);               \
        tuss_host usual = stage.device->host;                      \
        stage.device->host.log = note_error;                       \
        tuss_result result = call;                                 \
        stage.device->host = usual;                                \
        assert_refused(result, expected, fragment);                \
        assert_int_equal(watch.allocations, allocations_at_error); \
        assert_unchanged(stage.renderer, before);                  \
    } while (0)

/* The error is the scene's, and comes in the second batch of instances. */
void a_late_refusal_takes_an_import_back(void) {
    enum { COPIES = 33000 };
    tuss_model own = make_quad();
    tuss_instance gone = add(own, (tuss_transform){0}, 0);
    tuss_instance kept = add(own, (tuss_transform){0}, 0);
    take_away(gone);
    tuss_gltf *gltf;
    assert_ok(tuss_gltf_open(&(tuss_gltf_desc){lending_samples(watched_host), "sail.gltf"}, &gltf));
    tuss_instance_desc *copies = SCRATCH(tuss_instance_desc, COPIES);
    copies[COPIES - 1].transform.position[0] = 2 * TUSS_WORLD_LIMIT;
    const tuss_gltf_import_desc import = {.copies = copies, .copy_count = COPIES};
    ASSERT_TAKEN_BACK(tuss_gltf_import_with(gltf, stage.renderer, &import), TUSS_ERROR_ARGUMENT, "position");
    tuss_gltf_close(gltf);

    tuss_instance_desc desc;
    assert_ok(tuss_instance_get(stage.scene, kept, &desc));
    assert_ok(tuss_instance_get(stage.scene, add(own, (tuss_transform){0}, 0), &desc));
    assert_int_equal(desc.id, 3);
}

/* The probes come after all that can be taken back. */
void a_late_refusal_takes_a_world_back(void) {
    tuss_sky *sky;
    tuss_probes *probes;
    assert_ok(tuss_sky_create(stage.renderer, &(tuss_sky_desc){{(const float[]){1, 1, 1}, 1, 1}}, &sky));
    assert_ok(tuss_sky_set_time(sky, (tuss_sky_time){9}));
    assert_ok(tuss_probes_create(stage.renderer, &(tuss_probes_desc){.no_grid = true}, &probes));
    tuss_world *world;
    assert_ok(tuss_world_open(&(tuss_world_desc){lending_samples(watched_host), "world.json"}, &world));
    ASSERT_TAKEN_BACK(tuss_world_import(world, stage.renderer), TUSS_ERROR_IN_USE, "has probes already");
    tuss_world_close(world);
    assert_ptr_equal(tuss_renderer_get_probes(stage.renderer), probes);
}
