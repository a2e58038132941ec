/* Culls stored instances on the CPU, with the functions that the shaders call.
 *
 * A rough test first sifts a cell's instances. Those that are left are spread into one array for each number. Each step
 * is then a loop without branches, which the compiler vectorises for whatever processor it builds for. */
#include "cull/culler.h"

#include "base/platform.h"
#include "cull/inspect/inspect.h"
#include "shared/frustum.h"
#include "shared/lod.h"

#include <string.h>

/* Loops run over a multiple of this many lanes, so that none ends in scalar code. */
enum { LANE_STEP = 8 };

/* A radius that reaches everywhere, and whose products are still numbers. */
#define BOUNDLESS 1e30f

typedef enum Sifting { SIFTED_OUT, SIFTED_UNSURE, SIFTED_IN } Sifting;

typedef struct Lanes4 {
    float x[CELL_INSTANCES], y[CELL_INSTANCES], z[CELL_INSTANCES], w[CELL_INSTANCES];
} Lanes4;

/* Those that need the exact test come first. */
typedef struct Lanes {
    size_t count, unsure_count;
    uint8_t places[CELL_INSTANCES];  /* in the cell, in their order there */
    uint8_t numbers[CELL_INSTANCES]; /* of the lanes of those */
    Instance instances[CELL_INSTANCES];
    uint8_t origins[CELL_INSTANCES]; /* each lane's place */
    Lanes4 x, y, z;                  /* the rows of world_from_model */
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

/* Loaded as words of one type, records are transposed by a few shuffles. */
static inline Instance load(const Instance *instance) {
    uint32_t words[sizeof(Instance) / sizeof(uint32_t)];
    for (size_t word = 0; word < COUNT_OF(words); word++)
        memcpy(&words[word], (const char *)instance + word * sizeof *words, sizeof *words);
    return (Instance){
        (int)words[0], (int)words[1], (int)words[2], words[3], words[4], words[5], float_from_bits(words[6]), words[7]};
}

/* By a sphere about each instance's grid point, which takes no unpacking. `reaches` are those of their models. */
VECTORISED static void sift(const View *restrict given, Volume box, const Instance *restrict instances,
                            const float *restrict reaches, uint32_t *restrict siftings) {
    const uint32_t unusual = INSTANCE_AFFINE | INSTANCE_HAS_BOUNDS | INSTANCE_ALWAYS_VISIBLE;
    const View view = *given;
    const Clipper clipper = clipper_for_cell(view, box);
    Clipper narrow = clipper; /* a turn's margin is that of the cell's far corner, and a nearer instance has less */
    narrow.margin = view.margin;
    for (size_t i = 0; i < CELL_INSTANCES; i++) {
        Instance instance = load(&instances[i]);
        float3 center = view_grid_point(view, instance.x, instance.y, instance.z);
        float radius = 1.001f * fabsf(instance.scale) * reaches[i] + 2 * GRID_STEP;
        radius = instance.model_and_flags & unusual ? BOUNDLESS : radius;
        siftings[i] = (uint32_t)!is_outside_frustum(clipper, sphere_volume(extend(center, radius))) +
                      (uint32_t)!is_outside_frustum(narrow, sphere_volume(extend(center, -radius)));
    }
}

VECTORISED static void unpack(const View *restrict given, Lanes *restrict lanes) {
    const View view = *given;
    for (size_t i = 0, end = ROUND_UP(lanes->count, LANE_STEP); i < end; i++) {
        Instance instance = load(&lanes->instances[i]);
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

/* Lanes past the last repeat it. */
static void fill_lanes(const View *view, CellRecords cell, const uint32_t *siftings, Lanes *lanes) {
    size_t count = 0;
    size_t unsure = 0;
    for (size_t i = 0; i < CELL_INSTANCES; i++) {
        uint32_t sifting = view_takes(*view, cell.instances[i].model_and_flags) * siftings[i];
        lanes->places[count] = (uint8_t)i;
        count += sifting != SIFTED_OUT;
        unsure += sifting == SIFTED_UNSURE;
    }
    lanes->count = count;
    lanes->unsure_count = unsure;
    for (size_t i = 0, early = 0; i < count; i++) {
        size_t place = lanes->places[i];
        bool is_unsure = siftings[place] == SIFTED_UNSURE;
        size_t lane = early + !is_unsure * (unsure + i - 2 * early); /* a branch here could not be predicted */
        early += is_unsure;
        lanes->numbers[i] = (uint8_t)lane;
        lanes->origins[lane] = (uint8_t)place;
        lanes->instances[lane] = cell.instances[place];
    }
    for (size_t lane = count; lane % LANE_STEP != 0; lane++) {
        lanes->origins[lane] = lanes->origins[count - 1];
        lanes->instances[lane] = lanes->instances[count - 1];
    }
}

/* What cannot be vectorised: each instance's bounds, and its transform if that is in the side table. It also fetches
 * the memory that their visibles will take. */
static void gather(const Culler *culler, const View *view, CellRecords cell, Lanes *lanes) {
    const Model *models = culler->scene->catalog.models.records;
    const Visible *visibles = culler->cpu.visibles.data + culler->cpu.visibles.count;
    for (size_t i = 0, end = ROUND_UP(lanes->count, LANE_STEP); i < end; i++) {
        const Instance *instance = &lanes->instances[i];
        PREFETCH(&visibles[i].id);
        PREFETCH(&visibles[i].effect_2);
        put(&lanes->sphere, i, models[instance->model_and_flags & INSTANCE_MODEL_MASK].sphere);
        if (instance->model_and_flags & INSTANCE_HAS_BOUNDS)
            put(&lanes->sphere, i, bounds_of(culler->scene, cell, lanes->origins[i]).sphere);
        if (instance->model_and_flags & INSTANCE_AFFINE)
            put_affine(
                lanes, i,
                view_place(*view, *instance, ((const Affine *)cell.page->affines.records)[instance->rotation_low]));
    }
    for (size_t i = 0, end = ROUND_UP(lanes->unsure_count, LANE_STEP); i < end; i++) {
        Model bounds = bounds_of(culler->scene, cell, lanes->origins[i]);
        put(&lanes->box_center, i, bounds.box_center);
        put(&lanes->box_extent, i, bounds.box_extent);
    }
}

VECTORISED static void measure(const View *restrict given, Lanes *lanes) {
    const View view = *given;
    for (size_t i = 0, end = ROUND_UP(lanes->count, LANE_STEP); i < end; i++) {
        lanes->stretch[i] = affine_stretch(get_affine(lanes, i));
        lanes->allowed_error[i] =
            lod_allowed_error(view, 0, get_affine(lanes, i), lanes->stretch[i],
                              lod_present_pose(view, 0, lanes->stretch[i]), get(&lanes->sphere, i));
        lanes->is_outside[i] = false;
    }
}

VECTORISED static void test_frustum(const View *restrict given, Lanes *lanes) {
    const View view = *given;
    for (size_t i = 0, end = ROUND_UP(lanes->unsure_count, LANE_STEP); i < end; i++) {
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
static void emit(Culler *culler, const View *view, uint32_t view_index, CellRecords cell, const Lanes *lanes) {
    Visible *visibles = culler->cpu.visibles.data + culler->cpu.visibles.count;
    const uint32_t *ids = record_of(cell, COLUMN_IDS, 0);
    const uint32_t *owners = record_of(cell, COLUMN_OWNERS, 0);
    const bool has_keys = cpu_lists_need_keys(culler);
    const bool is_inspected = culler->is_inspected;
    uint32_t keys[CELL_INSTANCES];
    float allowed_errors[CELL_INSTANCES];
    Visible visible = {.view = view_index, .fade = 1};
    size_t count = 0;
    for (size_t i = 0; i < lanes->count; i++) {
        size_t place = lanes->places[i];
        size_t lane = lanes->numbers[i];
        uint32_t flags = cell.instances[place].model_and_flags;
        visible.world_from_model = get_affine(lanes, lane);
        Traits traits = default_traits();
        float distance = 0;
        if (flags & INSTANCE_HAS_TRAITS) {
            traits = *(const Traits *)record_of(cell, COLUMN_TRAITS, place);
            distance =
                length3(affine_point(visible.world_from_model, xyz(bounds_of(culler->scene, cell, place).box_center)));
        }
        visible.id = ids[place];
        visible.model_and_flags = flags;
        visible.stretch = lanes->stretch[lane];
        visible.tint = traits.tint;
        visible.user_value = traits.user_value;
        visibles[count] = visible;
        allowed_errors[count] = lanes->allowed_error[lane];
        keys[count] = has_keys ? instance_key(cell.instances[place], ids[place], owners[place]) : 0;
        bool is_culled = lanes->is_outside[lane] & view_tests_frustum(*view, flags);
        bool is_drawn = view_admits(*view, traits, distance) > is_culled;
        if (is_inspected && is_drawn)
            inspect_describe(culler, count, bounds_of(culler->scene, cell, place), traits);
        count += is_drawn;
    }
    cpu_lists_add(culler, count, allowed_errors, keys);
}

static void sift_cell(const Culler *culler, const View *view, CellRecords cell, uint32_t siftings[CELL_INSTANCES]) {
    Cell box = cell.page->cell_groups.data[cell.first / CELL_INSTANCES].box;
    bool is_crossing = stored_crosses_frustum(view, box);
    if (!is_crossing || (box.flags & CELL_UNBOUNDED)) {
        for (size_t i = 0; i < CELL_INSTANCES; i++)
            siftings[i] = is_crossing ? SIFTED_UNSURE : SIFTED_IN;
        return;
    }
    float reaches[CELL_INSTANCES];
    for (size_t i = 0; i < CELL_INSTANCES; i++)
        reaches[i] = culler->scene->catalog.notes.data[cell.instances[i].model_and_flags & INSTANCE_MODEL_MASK].reach;
    sift(view, cell_volume(*view, box), cell.instances, reaches, siftings);
}

static void cull_cell(Culler *culler, const View *view, uint32_t view_index, const Page *page, size_t index) {
    CellRecords cell = {page, index * CELL_INSTANCES};
    cell.instances = record_of(cell, COLUMN_INSTANCES, 0);
    culler->cpu.stats.tested_instances += culler->cpu.is_counting ? 0 : CELL_INSTANCES;
    uint32_t siftings[CELL_INSTANCES];
    sift_cell(culler, view, cell, siftings);
    Lanes lanes;
    fill_lanes(view, cell, siftings, &lanes);
    if (lanes.count == 0)
        return;
    unpack(view, &lanes);
    gather(culler, view, cell, &lanes);
    measure(view, &lanes);
    if (lanes.unsure_count > 0)
        test_frustum(view, &lanes);
    emit(culler, view, view_index, cell, &lanes);
}

VECTORISED static size_t list_cells_in_view(const View *restrict given, const Group *groups, CellRun run,
                                            size_t *restrict cells) {
    const View view = *given;
    size_t count = 0;
    for (size_t cell = run.first_cell; cell < run.first_cell + run.cell_count; cell++)
        PREFETCH(&groups[cell]);
    for (size_t cell = run.first_cell; cell < run.first_cell + run.cell_count; cell++) {
        cells[count] = cell;
        count += is_cell_in_view(view, groups[cell].box);
    }
    return count;
}

void stored_cull_on_cpu(Producer *producer, Culler *culler, uint32_t page_number, CellRun run) {
    (void)producer;
    const Page *page = &culler->scene->pages.data[page_number];
    const View view =
        culler->cpu.is_counting ? view_for_counting(*culler_view(culler, run.view)) : *culler_view(culler, run.view);
    size_t cells[CULL_GROUP_SIZE] = {0};
    size_t count = list_cells_in_view(&view, page->cell_groups.data, run, cells);
    for (size_t i = 0; i < count; i++) {
        CellRecords next = {page, cells[MIN(i + 1, count - 1)] * CELL_INSTANCES};
        for (size_t place = 0; place < CELL_INSTANCES; place += 2)
            PREFETCH(record_of(next, COLUMN_INSTANCES, place));
        for (size_t place = 0; place < CELL_INSTANCES; place += 16)
            PREFETCH(record_of(next, COLUMN_IDS, place));
        cull_cell(culler, &view, run.view, page, cells[i]);
    }
}
