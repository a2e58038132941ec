/* Culls stored instances on the CPU, with the functions that the shaders call.
 *
 * A cell's instances are spread into one array for each number. Each step is then a loop without branches over all 64,
 * which the compiler vectorises for whatever processor it builds for. */
#include "cull/culler.h"

#include "shared/frustum.h"

#include <string.h>

/* Vectorising needs the shared functions inlined, however large they are. */
#ifdef __GNUC__
#define FLATTENED __attribute__((flatten))
#else
#define FLATTENED
#endif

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

FLATTENED static void unpack(View view, const Instance *restrict instances, Lanes *restrict lanes) {
    for (size_t i = 0; i < CELL_INSTANCES; i++) {
        /* Loaded as words of one type, records are transposed by a few shuffles. */
        uint32_t words[sizeof(Instance) / sizeof(uint32_t)];
        for (size_t word = 0; word < COUNT_OF(words); word++)
            memcpy(&words[word], (const char *)&instances[i] + word * sizeof *words, sizeof *words);
        union {
            uint32_t bits;
            float value;
        } scale = {words[6]};
        Instance instance = {(int)words[0], (int)words[1], (int)words[2], words[3], words[4], words[5], scale.value};
        put_affine(lanes, i, view_place(view, instance, instance_affine(instance)));
    }
}

/* What cannot be vectorised: each instance's model, and its transform if that is in the side table. */
static void gather(const tuss_scene *scene, const Page *page, const View *view, const Instance *instances,
                   bool with_boxes, Lanes *lanes) {
    for (size_t i = 0; i < CELL_INSTANCES; i++) {
        const Model *model = scene_model(scene, instances[i].model_and_flags);
        put(&lanes->sphere, i, model->sphere);
        if (with_boxes) {
            put(&lanes->box_center, i, model->box_center);
            put(&lanes->box_extent, i, model->box_extent);
        }
        if (instances[i].model_and_flags & INSTANCE_AFFINE)
            put_affine(
                lanes, i,
                view_place(*view, instances[i], ((const Affine *)page->affines.records)[instances[i].rotation_low]));
    }
}

FLATTENED static void measure(View view, Lanes *lanes) {
    for (size_t i = 0; i < CELL_INSTANCES; i++) {
        lanes->stretch[i] = affine_stretch(get_affine(lanes, i));
        lanes->allowed_error[i] =
            view_allowed_error(view, get_affine(lanes, i), lanes->stretch[i], get(&lanes->sphere, i));
        lanes->is_outside[i] = false;
    }
}

FLATTENED static void test_frustum(View view, Lanes *lanes) {
    for (size_t i = 0; i < CELL_INSTANCES; i++) {
        float4 sphere = get(&lanes->sphere, i);
        Clipper clipper = clipper_for_model(view, get_affine(lanes, i), lanes->stretch[i], sphere);
        lanes->is_outside[i] =
            is_model_outside_frustum(clipper, sphere, xyz(get(&lanes->box_center, i)), xyz(get(&lanes->box_extent, i)));
    }
}

static bool crosses_frustum(const View *view, Cell cell) {
    Volume box = cell_volume(*view, cell);
    Volume hindmost = box_volume(box.center, scale3(box.extent, -1));
    return view_has(*view, VIEW_FRUSTUM) &&
           ((cell.flags & CELL_UNBOUNDED) || is_outside_frustum(clipper_for_cell(*view, box), hindmost));
}

static void cull_cell(Culler *culler, const Page *page, uint32_t view_index, size_t cell) {
    const View *view = culler_view(culler, view_index);
    const Instance *instances = (const Instance *)page->instances.records + cell * CELL_INSTANCES;
    const uint32_t *ids = (const uint32_t *)page->ids.records + cell * CELL_INSTANCES;
    bool is_crossing = crosses_frustum(view, page->cell_groups.data[cell].box);
    Lanes lanes;
    unpack(*view, instances, &lanes);
    gather(culler->scene, page, view, instances, is_crossing, &lanes);
    measure(*view, &lanes);
    if (is_crossing)
        test_frustum(*view, &lanes);
    for (size_t i = 0; i < CELL_INSTANCES; i++) {
        uint32_t flags = instances[i].model_and_flags;
        if (view_takes(*view, flags) && !(lanes.is_outside[i] && view_tests_frustum(*view, flags)))
            cpu_lists_add(culler, &(Visible){get_affine(&lanes, i), ids[i], flags, view_index, lanes.stretch[i]},
                          lanes.allowed_error[i]);
    }
    culler->cpu.stats.tested_instances += CELL_INSTANCES;
}

void stored_cull_on_cpu(Producer *producer, Culler *culler, uint32_t page_number, CellRun run) {
    (void)producer;
    const Page *page = &culler->scene->pages.data[page_number];
    for (size_t cell = run.first_cell; cell < run.first_cell + run.cell_count; cell++)
        if (is_cell_in_view(*culler_view(culler, run.view), page->cell_groups.data[cell].box))
            cull_cell(culler, page, run.view, cell);
}
