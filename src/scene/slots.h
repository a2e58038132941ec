/* What the files of this folder share: reading and writing slots. */
#ifndef SCENE_SLOTS_H
#define SCENE_SLOTS_H

#include "base/platform.h"
#include "scene/scene.h"

#define SLOT_LIMIT ((size_t)1 << 31)

/* Adding or removing an instance earns as much sorting as this many moves. */
enum { EDIT_CREDIT = 512 };

/* Jobs may change slots side by side if no two share such a run: it is whole blocks, and whole words of changes. */
enum { SLOT_RUN_SHIFT = 13, SLOT_RUN = 1 << SLOT_RUN_SHIFT };

_Static_assert(SLOT_RUN >= BLOCK_CELLS * CELL_INSTANCES, "no two runs share a block");

/* All that a slot holds. The last three count only with their flags. */
typedef struct SlotContent {
    Instance instance;
    uint32_t id, owner;
    Affine affine;
    Traits traits;
    Box bounds;
} SlotContent;

/* slots.c */

/* Makes room for slots up to `end`, and for `affines` more affines in each page from that of slot `first` on. */
tuss_result slots_reserve(tuss_scene *scene, size_t first, size_t end, size_t affines);
tuss_result slots_add_column(tuss_scene *scene, Column column);

/* Sets how many slots are in use. Those that are given up must be empty. */
void slots_resize(tuss_scene *scene, size_t count);

/* Adds one slot, which must then be written. The rest of a new cell is not uploaded: shaders stop at the last slot. */
void slots_append(tuss_scene *scene);
void slots_free(tuss_scene *scene);

/* Marks what jobs would have to share to change the instances and a column. `first` starts a run. */
void slots_expect_changes(const tuss_scene *scene, size_t first, size_t end, Column column);

void slot_read(const tuss_scene *scene, size_t slot, SlotContent *content);
void slot_write(tuss_scene *scene, size_t slot, const SlotContent *content);

/* Takes only the content's model and flags, and its record for `column` if that is the traits' or the bounds'.
 * Jobs may make changes that were expected, but not to the model. The caller sets `has_edits`. */
void slot_amend(tuss_scene *scene, size_t slot, const SlotContent *content, Column column);
void slot_clear(tuss_scene *scene, size_t slot);

/* From the model to metres around the instance's grid point. */
Affine slot_affine(const tuss_scene *scene, size_t slot);
uint32_t page_take_affine(Page *page, const Affine *affine);
void page_release_affine(Page *page, uint32_t index);

/* Adds an instance to the scene's counts, or with a `change` of -1 takes it out. */
static inline void slots_tally(tuss_scene *scene, uint32_t model_and_flags, uint32_t change) {
    if (model_and_flags & INSTANCE_LIVE)
        scene->catalog.notes.data[model_and_flags & INSTANCE_MODEL_MASK].users += change;
    if (model_and_flags & (INSTANCE_MIRRORED | INSTANCE_DRIVEN))
        scene->mirrored_count += change;
}

static inline size_t slot_of(const tuss_scene *scene, tuss_instance instance) {
    return scene->instances.entries.data[instance.index].value;
}

/* How many instances ahead memory is fetched. */
enum { LOOK_AHEAD = 32 };

/* Fetches a slot's instance, and its record in another column or else its cell. */
PREFETCHER void slot_prefetch(const tuss_scene *scene, size_t slot, Column column) {
    PREFETCH(scene_instance(scene, slot));
    if (column == COLUMN_INSTANCES)
        PREFETCH(&scene_page(scene, slot)->cell_groups.data[scene_place_in_page(scene, slot) / CELL_INSTANCES].fit);
    else
        PREFETCH(scene_record(scene, column, slot));
}

static inline void cell_grow(Cell *box, Cell other) {
    box->min_x = MIN(box->min_x, other.min_x);
    box->min_y = MIN(box->min_y, other.min_y);
    box->min_z = MIN(box->min_z, other.min_z);
    box->max_x = MAX(box->max_x, other.max_x);
    box->max_y = MAX(box->max_y, other.max_y);
    box->max_z = MAX(box->max_z, other.max_z);
    box->largest_radius = MAX(box->largest_radius, other.largest_radius);
    box->flags |= other.flags;
}

static inline void page_mark_cell(Page *page, size_t cell, Fit fit) {
    page->cell_groups.data[cell].fit = MAX(page->cell_groups.data[cell].fit, fit);
    page->blocks.data[cell / BLOCK_CELLS].fit = FIT_STALE;
    Group *region = &page->regions.data[cell / BLOCK_CELLS / REGION_BLOCKS];
    if (region->fit != FIT_STALE) /* jobs only read it */
        region->fit = FIT_STALE;
}

/* amend.c */

typedef struct Property {
    const char *name; /* of the caller's array */
    size_t size;
    Column column; /* that it needs */
    tuss_result (*check)(const tuss_scene *scene, const void *value, size_t index);
    void (*apply)(const void *value, SlotContent *content);
    bool is_tallied; /* it changes the scene's counts, so one job stores all */
} Property;

tuss_result amend(tuss_scene *scene, const tuss_instance *instances, const void *values, size_t stride, size_t count,
                  const Property *property);

/* checks.c: each logs what is wrong with element `index` of a bulk call. */

/* Runs a check in `count` jobs, of which only the first that fails gets to log. That one is run twice. */
typedef tuss_result CheckJob(const tuss_scene *scene, void *context, size_t job);
tuss_result check_in_jobs(const tuss_scene *scene, CheckJob *check, void *context, size_t count);

tuss_result check_slot_count(const tuss_scene *scene, size_t count);
tuss_result check_array(const tuss_scene *scene, const void *array, size_t count, const char *name);
tuss_result check_instance(const tuss_scene *scene, const tuss_instance *instances, size_t index);
tuss_result check_transform(const tuss_scene *scene, const tuss_transform *transform, size_t index);
tuss_result check_model(const tuss_scene *scene, const void *model, size_t index);
tuss_result check_flags(const tuss_scene *scene, const void *flags, size_t index);
tuss_result check_traits(const tuss_scene *scene, const void *traits, size_t index);
tuss_result check_box(const tuss_scene *scene, const void *box, size_t index);

/* record.c */

/* Fills the position, rotation and scale of a record, and the flags that follow from them. */
void transform_pack(const tuss_scene *scene, const tuss_transform *transform, SlotContent *content);
tuss_transform transform_unpack(const SlotContent *content);
void traits_pack(const tuss_traits *traits, SlotContent *content);

/* Left at zero, or spelt out as tuss_instance_get does. */
static inline bool traits_are_default(const tuss_traits *traits) {
    const float *tint = traits->tint;
    return (tint[0] == 0 || tint[0] == 1) && tint[1] == tint[0] && tint[2] == tint[0] && traits->user_value == 0 &&
           traits->draw_distance == 0 && traits->layers <= 1;
}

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

/* first_moves.c */

bool first_moves_fit(const tuss_scene *scene, size_t count);
tuss_result first_moves_reserve(tuss_scene *scene, size_t count);

/* Before the instance in a slot is moved. */
void first_moves_note(tuss_scene *scene, size_t slot);
tuss_result first_moves_close(tuss_scene *scene);

/* sort.c */

/* Sorts the slots from `first` on by position, and closes their gaps. If it `settles` them, those that have never moved
 * go first and become the settled slots. */
tuss_result slots_sort(tuss_scene *scene, size_t first, bool settles);

#endif
