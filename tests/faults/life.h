/* What the stories of running out of memory have in common: a scene of their own, on the stage's device. */
#ifndef TESTS_FAULTS_LIFE_H
#define TESTS_FAULTS_LIFE_H

#include "faults/sweep.h"
#include "support/stage.h"

#include <tussock/panorama.h>
#include <tussock/sort.h>
#include <tussock/world.h>

enum { LIFE_SIDE = 16 };

/* All of it is destroyed when the story ends. */
typedef struct Life {
    tuss_device *device; /* if the story makes its own */
    tuss_scene *scene;
    tuss_renderer *renderer;
    tuss_view *views[2];
    tuss_batch *batch;
    tuss_inspector *inspector;
    tuss_sorter *sorter;
    tuss_gltf *gltf;
    tuss_gltf_player *player;
    tuss_heightmap *heightmap;
    tuss_drape *drape;
    tuss_panorama panorama;
    tuss_world *world;
} Life;

extern Life life;

/* Sweeps a story, and asserts that at least so many calls fail. */
void live(void (*tell)(void), long least_failures);
void live_slowly(void (*tell)(void), long least_failures);

/* Makes the scene, a renderer of the stage's variant with data outputs, and a view from 0, 4, 9 to the origin. */
void life_begin(tuss_renderer_desc desc);
#define SPARING ((tuss_renderer_desc){.no_shadows = true, .no_antialiasing = true})

tuss_texture life_texture(void);
tuss_material life_material(tuss_material_desc desc);
tuss_model life_model(Shape shape, tuss_material material);
tuss_instance life_add(tuss_model model, tuss_transform transform);

/* Draws the first view, and witnesses its colours and depths. Returns how many pixels show something. */
size_t life_draw(void);
void life_verify(void);

/* features.c */
void terrain_may_run_out(void);
void vegetation_may_run_out(void);
void crowds_may_run_out(void);
void skies_may_run_out(void);
void probes_may_run_out(void);

/* files.c */
void models_from_files_may_run_out(void);
void maps_from_files_may_run_out(void);
void worlds_may_run_out(void);
void a_late_refusal_takes_an_import_back(void);
void a_late_refusal_takes_a_world_back(void);

#endif
