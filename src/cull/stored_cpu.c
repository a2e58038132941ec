/* Culls stored instances on the CPU, with the functions that the shaders call.
 *
 * Each step is a loop without branches over a cell's instances, which the compiler vectorises for whatever processor it
 * builds for. A rough test decides most of them, so that few need the exact one. */
#include "cull/culler.h"

#include "base/platform.h"
#include "cull/inspect/inspect.h"
#include "scene/lanes.h"
#include "shared/frustum.h"
#include "shared/lod.h"

/* The exact test runs over a multiple of this many lanes, so that it does not end in scalar code. */
enum { LANE_STEP = 8 };

/* A radius that reaches everywhere, and whose products are still numbers. */
#define BOUNDLESS 1e30f

/* Some of a cell's instances, or of a run's cells: a bit for each. */
typedef uint64_t Set;

_Static_assert(CELL_INSTANCES == 64 && CULL_GROUP_SIZE == 64 && REGION_BLOCKS == 64, "a set holds them all");

/* A cell's records. */
typedef struct CellRecords {
    const Page *page;
    size_t first; /* place in the page */
    const Instance *instances;
} CellRecords;

/* What the first reading of a cell finds. */
typedef struct Sifted {
    Set kept, unsure; /* the second are among the first, and need the exact test */
    Set irregular;    /* their transforms or bounds are in side tables */
    Set with_traits;
} Sifted;

typedef struct Lanes {
    _Alignas(CACHE_LINE) AffineLanes world_from_model;
    float4 sphere[CELL_INSTANCES];
    float stretch[CELL_INSTANCES];
    uint32_t model_and_flags[CELL_INSTANCES];
} Lanes;

/* What the survivors take with them. */
typedef struct Measures {
    _Alignas(CACHE_LINE) float4 x[CELL_INSTANCES], y[CELL_INSTANCES],
        z[CELL_INSTANCES]; /* the rows of world_from_model */
    float allowed_errors[CELL_INSTANCES];
} Measures;

/* Of a set that is not empty. */
static inline size_t first_of(Set set) {
    return (size_t)__builtin_ctzll(set);
}

static inline Set rest_of(Set set) {
    return set & (set - 1);
}

/* Of the lanes that hold any of `bits`. In halves, it vectorises with no widening. */
static inline Set set_of(const uint32_t *lanes, uint32_t bits) {
    uint32_t low = 0;
    uint32_t high = 0;
    for (uint32_t i = 0; i < 32; i++) {
        low |= (uint32_t)((lanes[i] & bits) != 0) << i;
        high |= (uint32_t)((lanes[32 + i] & bits) != 0) << i;
    }
    return (Set)high << 32 | low;
}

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

static inline Traits traits_of(CellRecords cell, size_t i) {
    return cell.instances[i].model_and_flags & INSTANCE_HAS_TRAITS ? *(const Traits *)record_of(cell, COLUMN_TRAITS, i)
                                                                   : default_traits();
}

static inline bool crosses_frustum(View view, Cell cell) {
    Volume box = cell_volume(view, cell);
    Volume hindmost = box_volume(box.center, scale3(box.extent, -1));
    return view_has(view, VIEW_FRUSTUM) &&
           ((cell.flags & CELL_UNBOUNDED) || is_outside_frustum(clipper_for_cell(view, box), hindmost));
}

bool stored_crosses_frustum(const View *view, Cell cell) {
    return crosses_frustum(*view, cell);
}

/* By a sphere about each instance's grid point, which takes no unpacking. */
static inline void test_roughly(View view, Cell box, const Instance *restrict instances, const float4 *restrict spheres,
                                Sifted *sifted) {
    enum { MAY_BE_IN = 1, MAY_BE_OUT = 2 };
    const uint32_t unusual = INSTANCE_AFFINE | INSTANCE_HAS_BOUNDS | INSTANCE_ALWAYS_VISIBLE;
    const Clipper clipper = clipper_for_cell(view, cell_volume(view, box));
    Clipper narrow = clipper; /* a turn's margin is that of the cell's far corner, and a nearer instance has less */
    narrow.margin = view.margin;
    uint32_t verdicts[CELL_INSTANCES];
    for (size_t i = 0; i < CELL_INSTANCES; i++) {
        Instance instance = instance_load(&instances[i]);
        float3 center = view_grid_point(view, instance.x, instance.y, instance.z);
        float radius = 1.001f * fabsf(instance.scale) * (length3(xyz(spheres[i])) + spheres[i].w) + 2 * GRID_STEP;
        radius = instance.model_and_flags & unusual ? BOUNDLESS : radius;
        verdicts[i] = (is_outside_frustum(clipper, sphere_volume(extend(center, radius))) ? 0 : MAY_BE_IN) |
                      (is_outside_frustum(narrow, sphere_volume(extend(center, -radius))) ? MAY_BE_OUT : 0);
    }
    sifted->kept &= set_of(verdicts, MAY_BE_IN);
    sifted->unsure &= set_of(verdicts, MAY_BE_OUT) & sifted->kept;
}

/* It also looks up the models' spheres. */
VECTORISED static Sifted sift(const tuss_scene *scene, const View *restrict given, CellRecords cell, bool is_crossing,
                              float4 *restrict spheres) {
    const View view = *given;
    uint32_t flags[CELL_INSTANCES];
    uint32_t are_taken[CELL_INSTANCES];
    for (size_t i = 0; i < CELL_INSTANCES; i++) {
        flags[i] = cell.instances[i].model_and_flags;
        spheres[i] = scene_model(scene, flags[i])->sphere;
    }
    for (size_t i = 0; i < CELL_INSTANCES; i++)
        are_taken[i] = view_takes(view, flags[i]);
    Sifted sifted = {.kept = set_of(are_taken, 1),
                     .irregular = set_of(flags, INSTANCE_AFFINE | INSTANCE_HAS_BOUNDS),
                     .with_traits = set_of(flags, INSTANCE_HAS_TRAITS)};
    if (!is_crossing)
        return sifted;
    Cell box = cell.page->cell_groups.data[cell.first / CELL_INSTANCES].box;
    sifted.unsure = sifted.kept;
    if (!(box.flags & CELL_UNBOUNDED))
        test_roughly(view, box, cell.instances, spheres, &sifted);
    return sifted;
}

VECTORISED static void unpack(const View *restrict given, const Instance *restrict instances, Lanes *restrict lanes) {
    const View view = *given;
    for (size_t i = 0; i < CELL_INSTANCES; i++) {
        Instance instance = instance_load(&instances[i]);
        lanes_put_affine(&lanes->world_from_model, i, view_place(view, instance, instance_affine(instance)));
        lanes->model_and_flags[i] = instance.model_and_flags;
    }
}

static void read_side_tables(const tuss_scene *scene, const View *view, CellRecords cell, Set set, Lanes *lanes) {
    const Affine *affines = cell.page->affines.records;
    for (Set rest = set; rest; rest = rest_of(rest)) {
        size_t i = first_of(rest);
        const Instance *instance = &cell.instances[i];
        lanes->sphere[i] = bounds_of(scene, cell, i).sphere;
        if (instance->model_and_flags & INSTANCE_AFFINE)
            lanes_put_affine(&lanes->world_from_model, i,
                             view_place(*view, *instance, affines[instance->rotation_low]));
    }
}

VECTORISED static void measure(const View *restrict given, Lanes *restrict lanes, Measures *restrict measures) {
    const View view = *given;
    for (size_t i = 0; i < CELL_INSTANCES; i++) {
        Affine affine = lanes_get_affine(&lanes->world_from_model, i);
        float stretch = affine_stretch(affine);
        lanes->stretch[i] = stretch;
        measures->x[i] = affine.x;
        measures->y[i] = affine.y;
        measures->z[i] = affine.z;
        measures->allowed_errors[i] =
            lod_allowed_error(view, 0, affine, stretch, lod_present_pose(view, 0, stretch), lanes->sphere[i]);
    }
}

/* Those of a set, which is not empty, that the exact test culls. They get lanes of their own, and lanes past the last
 * repeat the first. */
VECTORISED static Set find_outside(const tuss_scene *scene, const View *restrict given, CellRecords cell,
                                   const Lanes *lanes, Set set) {
    const View view = *given;
    Lanes own;
    float4 box_centers[CELL_INSTANCES];
    float4 box_extents[CELL_INSTANCES];
    size_t count = 0;
    for (Set rest = set; rest || count % LANE_STEP != 0; rest = rest_of(rest), count++) {
        size_t i = first_of(rest ? rest : set);
        Model bounds = bounds_of(scene, cell, i);
        lanes_put_affine(&own.world_from_model, count, lanes_get_affine(&lanes->world_from_model, i));
        own.stretch[count] = lanes->stretch[i];
        own.model_and_flags[count] = lanes->model_and_flags[i];
        own.sphere[count] = bounds.sphere;
        box_centers[count] = bounds.box_center;
        box_extents[count] = bounds.box_extent;
    }
    uint32_t are_outside[CELL_INSTANCES];
    for (size_t i = 0; i < count / LANE_STEP * LANE_STEP; i++) {
        Clipper clipper =
            clipper_for_model(view, lanes_get_affine(&own.world_from_model, i), own.stretch[i], own.sphere[i]);
        are_outside[i] = is_model_outside_frustum(clipper, own.sphere[i], xyz(box_centers[i]), xyz(box_extents[i]));
    }
    Set outside = 0;
    for (size_t lane = 0; set; set = rest_of(set), lane++)
        outside |= (Set)(are_outside[lane] & view_tests_frustum(view, own.model_and_flags[lane])) << first_of(set);
    return outside;
}

/* Those that layers and draw distances let through. */
static Set find_admitted(const tuss_scene *scene, const View *view, CellRecords cell, const Lanes *lanes,
                         Sifted sifted) {
    Set admitted = view_admits(*view, default_traits(), 0) ? sifted.kept & ~sifted.with_traits : 0;
    for (Set rest = sifted.kept & sifted.with_traits; rest; rest = rest_of(rest)) {
        size_t i = first_of(rest);
        float distance = length3(
            affine_point(lanes_get_affine(&lanes->world_from_model, i), xyz(bounds_of(scene, cell, i).box_center)));
        admitted |= (Set)view_admits(*view, traits_of(cell, i), distance) << i;
    }
    return admitted;
}

/* Gives the survivors their keys, and tells instruments of them. */
static void describe(Culler *culler, CellRecords cell, Set survivors, uint32_t *keys) {
    const uint32_t *ids = record_of(cell, COLUMN_IDS, 0);
    const uint32_t *owners = record_of(cell, COLUMN_OWNERS, 0);
    for (size_t place = 0; survivors; survivors = rest_of(survivors), place++) {
        size_t i = first_of(survivors);
        keys[place] = instance_key(cell.instances[i], ids[i], owners[i]);
        if (culler->is_inspected)
            inspect_describe(culler, place, bounds_of(culler->scene, cell, i), traits_of(cell, i));
    }
}

/* Writes the survivors past the end of the visibles, and hands them over. Their errors close up in place. */
static void emit(Culler *culler, uint32_t view_index, CellRecords cell, const Lanes *lanes, Set survivors,
                 Measures *measures) {
    Visible *visibles = culler->cpu.visibles.data + culler->cpu.visibles.count;
    const uint32_t *ids = record_of(cell, COLUMN_IDS, 0);
    Visible visible = {.view = view_index, .fade = 1};
    size_t count = 0;
    for (Set rest = survivors; rest; rest = rest_of(rest)) {
        size_t i = first_of(rest);
        Traits traits = traits_of(cell, i);
        visible.world_from_model = (Affine){measures->x[i], measures->y[i], measures->z[i]};
        visible.id = ids[i];
        visible.model_and_flags = lanes->model_and_flags[i];
        visible.stretch = lanes->stretch[i];
        visible.tint = traits.tint;
        visible.user_value = traits.user_value;
        visibles[count] = visible;
        measures->allowed_errors[count++] = measures->allowed_errors[i];
    }
    uint32_t keys[CELL_INSTANCES];
    if (cpu_lists_need_keys(culler))
        describe(culler, cell, survivors, keys);
    cpu_lists_add(culler, count, measures->allowed_errors, keys);
}

static CellRecords records_of(const Page *page, size_t cell) {
    size_t first = cell * CELL_INSTANCES;
    return (CellRecords){page, first, (const Instance *)page->columns[COLUMN_INSTANCES].records + first};
}

/* A whole cell would be more lines than a processor fetches at once. */
PREFETCHER void fetch_quarter(CellRecords cell, size_t quarter) {
    const size_t first = quarter * CELL_INSTANCES / 4;
    PREFETCH(record_of(cell, COLUMN_IDS, first));
    for (size_t i = 0; i < CELL_INSTANCES / 4; i += CACHE_LINE / sizeof(Instance))
        PREFETCH(&cell.instances[first + i]);
}

static void cull_cell(Culler *culler, const View *view, uint32_t view_index, CellRecords cell, bool is_crossing,
                      CellRecords next) {
    const tuss_scene *scene = culler->scene;
    culler->cpu.stats.tested_instances += culler->cpu.is_counting ? 0 : CELL_INSTANCES;
    Lanes lanes;
    fetch_quarter(next, 0);
    Sifted sifted = sift(scene, view, cell, is_crossing, lanes.sphere);
    fetch_quarter(next, 1);
    if (!sifted.kept)
        return;
    unpack(view, cell.instances, &lanes);
    read_side_tables(scene, view, cell, sifted.kept & sifted.irregular, &lanes);
    fetch_quarter(next, 2);
    Measures measures;
    measure(view, &lanes, &measures);
    fetch_quarter(next, 3);
    if (sifted.unsure)
        sifted.kept &= ~find_outside(scene, view, cell, &lanes, sifted.unsure);
    emit(culler, view_index, cell, &lanes, find_admitted(scene, view, cell, &lanes, sifted), &measures);
}

/* With no frustum, it leaves the empty ones for `sift` to find. */
VECTORISED static Set find_cells_in_view(const View *restrict given, const Group *groups, size_t count, Set *crossing) {
    const View view = *given;
    const Set all = count > 0 ? UINT64_MAX >> (CULL_GROUP_SIZE - count) : 0;
    if (!view_has(view, VIEW_FRUSTUM) || !all) /* with this out of the way, the tests vectorise */
        return all;
    CellLanes cells;
    for (size_t i = 0; i < CULL_GROUP_SIZE; i++)
        lanes_put_cell(&cells, i, groups[MIN(i, count - 1)].box);
    uint32_t verdicts[CULL_GROUP_SIZE];
    if (crossing) {
        for (size_t i = 0; i < CULL_GROUP_SIZE; i++)
            verdicts[i] = crosses_frustum(view, lanes_get_cell(&cells, i));
        *crossing = set_of(verdicts, 1);
    }
    for (size_t i = 0; i < CULL_GROUP_SIZE; i++)
        verdicts[i] = is_cell_in_view(view, lanes_get_cell(&cells, i));
    return set_of(verdicts, 1) & all;
}

uint64_t stored_find_in_view(const View *view, const Group *groups, size_t count) {
    return find_cells_in_view(view, groups, count, NULL);
}

void stored_cull_on_cpu(Producer *producer, Culler *culler, uint32_t page_number, CellRun run) {
    (void)producer;
    const Page *page = &culler->scene->pages.data[page_number];
    const View view =
        culler->cpu.is_counting ? view_for_counting(*culler_view(culler, run.view)) : *culler_view(culler, run.view);
    Set crossing = 0;
    Set cells = find_cells_in_view(&view, page->cell_groups.data + run.first_cell, run.cell_count, &crossing);
    for (; cells; cells = rest_of(cells)) {
        size_t i = first_of(cells);
        size_t next = rest_of(cells) ? first_of(rest_of(cells)) : i;
        cull_cell(culler, &view, run.view, records_of(page, run.first_cell + i), crossing >> i & 1,
                  records_of(page, run.first_cell + next));
    }
}
