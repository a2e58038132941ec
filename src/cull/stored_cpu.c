/* Culls stored instances on the CPU, with the functions that the shaders call.
 *
 * A cell's instances are spread into one array for each number. Each step is then a loop without branches over all 64,
 * which the compiler vectorises for whatever processor it builds for. */
#include "cull/culler.h"

#include "base/platform.h"
#include "cull/inspect/inspect.h"
#include "shared/frustum.h"
#include "shared/lod.h"

#include <string.h>

typedef struct Lanes4 {
    float x[CELL_INSTANCES], y[CELL_INSTANCES], z[CELL_INSTANCES], w[CELL_INSTANCES];
} Lanes4;

typedef struct Lanes {
    Lanes4 x, y, z; /* the rows of world_from_model */
    Lanes4 sphere, box_center, box_extent;
    float stretch[CELL_INSTANCES];
    float allowed_error[CELL_INSTANCES];
    uint32_t is_outside[CELL_INSTANCES];
} Lanes;

static inline float4 get(const Lanes4 *lanes, size_t i) {
    return make4(lanes->x[i], lanes->y[i], lanes->z[i], lanes->w[i]);
}

static inline void put(Lanes4 *lanes, size_t i, float4 value) {
    lanes->x[i] = value.x;
    lanes->y[i] = value.y;
    lanes->z[i] = value.z;
    lanes->w[i] = value.w;
}

static inline Affine get_affine(const Lanes *lanes, size_t i) {
    return (Affine){get(&lanes->x, i), get(&lanes->y, i), get(&lanes->z, i)};
}

static inline void put_affine(Lanes *lanes, size_t i, Affine affine) {
    put(&lanes->x, i, affine.x);
    put(&lanes->y, i, affine.y);
    put(&lanes->z, i, affine.z);
}

VECTORISED static void unpack(const View *restrict given, const Instance *restrict instances, Lanes *restrict lanes) {
    const View view = *given;
    for (size_t i = 0; i < CELL_INSTANCES; i++) {
        /* Loaded as words of one type, records are transposed by a few shuffles. */
        uint32_t words[sizeof(Instance) / sizeof(uint32_t)];
        for (size_t word = 0; word < COUNT_OF(words); word++)
            memcpy(&words[word], (const char *)&instances[i] + word * sizeof *words, sizeof *words);
        Instance instance = {
            (int)words[0], (int)words[1], (int)words[2], words[3], words[4], words[5], float_from_bits(words[6])};
        put_affine(lanes, i, view_place(view, instance, instance_affine(instance)));
    }
}

/* A cell's records. */
typedef struct CellRecords {
    const Page *page;
    size_t first; /* place in the page */
    const Instance *instances;
} CellRecords;

static inline const void *record_of(CellRecords cell, Column column, size_t i) {
    const GpuTable *table = &cell.page->columns[column];
    return (const char *)table->records + (cell.first + i) * table->record_size;
}

static inline Model bounds_of(const tuss_scene *scene, CellRecords cell, size_t i) {
    uint32_t flags = cell.instances[i].model_and_flags;
    const Model *model = scene_model(scene, flags);
    return flags & INSTANCE_HAS_BOUNDS ? model_with_bounds(*model, *(const Box *)record_of(cell, COLUMN_BOUNDS, i))
                                       : *model;
}

/* What cannot be vectorised: each instance's bounds, and its transform if that is in the side table. */
static void gather(const tuss_scene *scene, const View *view, CellRecords cell, bool with_boxes, Lanes *lanes) {
    for (size_t i = 0; i < CELL_INSTANCES; i++) {
        const Instance *instance = &cell.instances[i];
        Model bounds = bounds_of(scene, cell, i);
        put(&lanes->sphere, i, bounds.sphere);
        if (with_boxes) {
            put(&lanes->box_center, i, bounds.box_center);
            put(&lanes->box_extent, i, bounds.box_extent);
        }
        if (instance->model_and_flags & INSTANCE_AFFINE)
            put_affine(
                lanes, i,
                view_place(*view, *instance, ((const Affine *)cell.page->affines.records)[instance->rotation_low]));
    }
}

VECTORISED static void measure(const View *restrict given, Lanes *lanes) {
    const View view = *given;
    for (size_t i = 0; i < CELL_INSTANCES; i++) {
        lanes->stretch[i] = affine_stretch(get_affine(lanes, i));
        lanes->allowed_error[i] =
            lod_allowed_error(view, 0, get_affine(lanes, i), lanes->stretch[i],
                              lod_present_pose(view, 0, lanes->stretch[i]), get(&lanes->sphere, i));
        lanes->is_outside[i] = false;
    }
}

VECTORISED static void test_frustum(const View *restrict given, Lanes *lanes) {
    const View view = *given;
    for (size_t i = 0; i < CELL_INSTANCES; i++) {
        float4 sphere = get(&lanes->sphere, i);
        Clipper clipper = clipper_for_model(view, get_affine(lanes, i), lanes->stretch[i], sphere);
        lanes->is_outside[i] =
            is_model_outside_frustum(clipper, sphere, xyz(get(&lanes->box_center, i)), xyz(get(&lanes->box_extent, i)));
    }
}

bool stored_crosses_frustum(const View *view, Cell cell) {
    Volume box = cell_volume(*view, cell);
    Volume hindmost = box_volume(box.center, scale3(box.extent, -1));
    return view_has(*view, VIEW_FRUSTUM) &&
           ((cell.flags & CELL_UNBOUNDED) || is_outside_frustum(clipper_for_cell(*view, box), hindmost));
}

/* Writes the survivors past the end of the visibles, and hands them over. */
static void emit(Culler *culler, const View *view, uint32_t view_index, CellRecords cell, Lanes *lanes) {
    Visible *visibles = culler->cpu.visibles.data + culler->cpu.visibles.count;
    const uint32_t *ids = record_of(cell, COLUMN_IDS, 0);
    const uint32_t *owners = record_of(cell, COLUMN_OWNERS, 0);
    bool has_keys = cpu_lists_need_keys(culler);
    uint32_t keys[CELL_INSTANCES];
    uint8_t places[CELL_INSTANCES];
    size_t taken = 0;
    for (size_t i = 0; i < CELL_INSTANCES; i++) {
        uint32_t flags = cell.instances[i].model_and_flags;
        places[taken] = (uint8_t)i;
        bool is_culled = lanes->is_outside[i] & view_tests_frustum(*view, flags);
        taken += view_takes(*view, flags) > is_culled;
    }
    Visible visible = {.view = view_index, .fade = 1};
    size_t count = 0;
    for (size_t next = 0; next < taken; next++) {
        size_t i = places[next];
        uint32_t flags = cell.instances[i].model_and_flags;
        visible.world_from_model = get_affine(lanes, i);
        Traits traits = default_traits();
        float distance = 0;
        if (flags & INSTANCE_HAS_TRAITS) {
            traits = *(const Traits *)record_of(cell, COLUMN_TRAITS, i);
            distance =
                length3(affine_point(visible.world_from_model, xyz(bounds_of(culler->scene, cell, i).box_center)));
        }
        visible.id = ids[i];
        visible.model_and_flags = flags;
        visible.stretch = lanes->stretch[i];
        visible.tint = traits.tint;
        visible.user_value = traits.user_value;
        visibles[count] = visible;
        lanes->allowed_error[count] = lanes->allowed_error[i];
        keys[count] = has_keys ? instance_key(cell.instances[i], ids[i], owners[i]) : 0;
        bool is_admitted = view_admits(*view, traits, distance);
        if (culler->is_inspected && is_admitted)
            inspect_describe(culler, count, bounds_of(culler->scene, cell, i), traits);
        count += is_admitted;
    }
    cpu_lists_add(culler, count, lanes->allowed_error, keys);
}

static void cull_cell(Culler *culler, const View *view, uint32_t view_index, const Page *page, size_t index) {
    CellRecords cell = {page, index * CELL_INSTANCES};
    cell.instances = record_of(cell, COLUMN_INSTANCES, 0);
    bool is_crossing = stored_crosses_frustum(view, page->cell_groups.data[index].box);
    Lanes lanes;
    unpack(view, cell.instances, &lanes);
    gather(culler->scene, view, cell, is_crossing, &lanes);
    measure(view, &lanes);
    if (is_crossing)
        test_frustum(view, &lanes);
    emit(culler, view, view_index, cell, &lanes);
    culler->cpu.stats.tested_instances += culler->cpu.is_counting ? 0 : CELL_INSTANCES;
}

void stored_cull_on_cpu(Producer *producer, Culler *culler, uint32_t page_number, CellRun run) {
    (void)producer;
    const Page *page = &culler->scene->pages.data[page_number];
    const View view =
        culler->cpu.is_counting ? view_for_counting(*culler_view(culler, run.view)) : *culler_view(culler, run.view);
    if (culler->cpu.is_counting && view.triangle_budget == 0)
        return;
    size_t cells[CULL_GROUP_SIZE];
    size_t count = 0;
    for (size_t cell = run.first_cell; cell < run.first_cell + run.cell_count; cell++)
        if (is_cell_in_view(view, page->cell_groups.data[cell].box))
            cells[count++] = cell;
    for (size_t i = 0; i < count; i++) {
        CellRecords next = {page, cells[MIN(i + 1, count - 1)] * CELL_INSTANCES};
        for (size_t place = 0; place < CELL_INSTANCES; place += 2)
            PREFETCH(record_of(next, COLUMN_INSTANCES, place));
        for (size_t place = 0; place < CELL_INSTANCES; place += 16)
            PREFETCH(record_of(next, COLUMN_IDS, place));
        cull_cell(culler, &view, run.view, page, cells[i]);
    }
}
