/* What the files of this folder share: reading and writing slots. */
#ifndef SCENE_SLOTS_H
#define SCENE_SLOTS_H

#include "scene/scene.h"

/* All that a slot holds. */
typedef struct SlotContent {
    Instance instance;
    Affine affine; /* with INSTANCE_AFFINE */
    uint32_t id;
} SlotContent;

/* slots.c */

/* Makes room for slots up to `end`, and for `affines` more affines in each page from that of slot `first` on. */
tuss_result slots_reserve(tuss_scene *scene, size_t first, size_t end, size_t affines);

/* Sets how many slots are in use. Those that are given up must be empty. */
void slots_resize(tuss_scene *scene, size_t count);
void slots_free(tuss_scene *scene);

void slot_write(tuss_scene *scene, size_t slot, const SlotContent *content);
void slot_clear(tuss_scene *scene, size_t slot);
uint32_t slot_id(const tuss_scene *scene, size_t slot);

/* From the model to metres around the instance's grid point. */
Affine slot_affine(const tuss_scene *scene, size_t slot);

/* record.c */

/* NULL, or the field that is out of range, whose value is put in `value`. */
const char *transform_find_fault(const tuss_transform *transform, double *value);
bool transform_needs_affine(const tuss_transform *transform, const Model *model);

/* Fills the position, rotation and scale of a record, and the flags that follow from them. */
void transform_pack(const tuss_transform *transform, const Model *model, SlotContent *content);

/* cells.c */

/* The box around the instance in a slot, in metres from its grid point, and its radius. */
typedef struct SlotBounds {
    float low[3], high[3];
    float radius;
} SlotBounds;

SlotBounds slot_bounds(const tuss_scene *scene, size_t slot);

/* The same box on the grid, as a cell of that instance alone. */
Cell slot_cell(const tuss_scene *scene, size_t slot);
void cells_refit(tuss_scene *scene);

/* sort.c */

/* Sorts the slots from `first` on by position, and closes their gaps. */
tuss_result slots_sort(tuss_scene *scene, size_t first);

#endif
