/* Runs out of memory between files and a real renderer. An import may leave a part of its work in the scene, which must
 * still draw. tests/io fails the readers alone, on more kinds of file. */
#include "faults/life.h"
#include "faults/samples.h"
#include "support/memory_cache.h"

/* Meshes are prepared once, since the other stories fail in that. */
static void begin(void) {
    life_begin((tuss_renderer_desc){.cache = memory_cache, .no_shadows = true, .no_antialiasing = true});
}

static void assert_still_drawn(void) {
    assert_ok(tuss_renderer_draw(life.renderer, life.views, 1));
}

static void tell_of_models(void) {
    begin();
    INSIST(tuss_gltf_open(&(tuss_gltf_desc){lending_samples(swept_host), "sail.gltf"}, &life.gltf));
    tuss_vegetation *vegetation;
    INSIST(tuss_vegetation_create(life.renderer, &(tuss_vegetation_desc){NULL, {-9, -9}, {9, 9}}, &vegetation));
    INSIST(tuss_gltf_import_species(life.gltf, life.renderer, &(tuss_species_desc){.habit = TUSS_HABIT_GRASS}, NULL));
    INSIST(tuss_gltf_create_figure(life.gltf, life.renderer, NULL, &(tuss_figure *){0}));
    if (!ATTEMPT(tuss_gltf_import_with(life.gltf, life.renderer, &(tuss_gltf_import_desc){.player = &life.player}))) {
        assert_still_drawn();
        return;
    }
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
    if (!ATTEMPT(tuss_world_import(life.world, life.renderer))) {
        assert_still_drawn();
        return;
    }
    INSIST(tuss_world_pose(life.world, 0.5));
    assert_true(life_draw() > 5);
}

void worlds_may_run_out(void) {
    live(tell_of_worlds, 30);
}
