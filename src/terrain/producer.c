/* Offers a terrain's patches to the culler. The CPU looks no deeper than cells of 8 x 8 nodes, which bounds the lists;
 * the nodes are the GPU's work. A view reaches a few cells on each level, however large the terrain is. */
#include "terrain/terrain.h"

#include "base/platform.h"
#include "cull/inspect/inspect.h"

extern const GpuShader shader_terrain_patches;

enum { BINDING_TREE = CULL_BINDING_FIRST_FREE, BINDING_NODES };

/* The CPU and the GPU round differently. */
#define SHARE_SLACK 1.01f

static const tuss_terrain *terrain_of(const Producer *producer) {
    return (const tuss_terrain *)((const char *)producer - offsetof(tuss_terrain, producer));
}

/* One view's walk down the tree. */
typedef struct Walk {
    const tuss_terrain *terrain;
    Sight sight;
    Clipper clipper; /* for any node */
} Walk;

static void begin_walk(const tuss_terrain *terrain, const View *view, Walk *walk) {
    walk->terrain = terrain;
    walk->sight = make_sight(terrain->tree, *view);
    Box box = patch_box(walk->sight, tree_root(terrain), *terrain_node(terrain, tree_root(terrain)));
    walk->clipper = clipper_for_model(*view, patch_transform(walk->sight), 1, extend(xyz(box.center), box.extent.w));
}

/* A cell covers the node three levels above its own, unless that would be above the tree. */
VECTORISED static bool may_have_patches(const Walk *restrict walk, PatchPlace cell) {
    const Sight *sight = &walk->sight;
    PatchPlace place = patch_place(MIN(cell.level + CELL_SIDE_SHIFT, sight->tree.top_level), cell.x, cell.z);
    if (!tree_has(sight->tree, place))
        return false;
    const PatchNode *node = terrain_node(walk->terrain, place);
    if (place.level == cell.level + CELL_SIDE_SHIFT) {
        float nearest =
            patch_distance(*sight, place, patch_margin(sight->tree, cell.level + 1), node->wide_low, node->wide_high);
        if (allowed_share(*sight, nearest, node->finer_error) > SHARE_SLACK)
            return false;
    }
    Box box = patch_box(*sight, place, *node);
    return !view_tests_frustum(sight->view, sight->tree.flags) ||
           !is_outside_frustum(walk->clipper, box_volume(xyz(box.center), xyz(box.extent)));
}

/* Fine cells come first. They are the near ones, and hide the others. */
static tuss_result offer(Producer *producer, Culler *culler, const Walk *walk, uint32_t view, PatchPlace cell) {
    if (!may_have_patches(walk, cell))
        return TUSS_OK;
    for (uint32_t i = 0; i < 4 && cell.level > 0; i++)
        TRY(offer(producer, culler, walk, view, patch_place(cell.level - 1, 2 * cell.x + i % 2, 2 * cell.z + i / 2)));
    return culler_offer(culler, producer, 0, (CellRun){view, patch_key(cell), 1}, CELL_INSTANCES);
}

static tuss_result plan(Producer *producer, Culler *culler, uint32_t first_view, uint32_t view_count) {
    const tuss_terrain *terrain = terrain_of(producer);
    for (uint32_t view = first_view; view < first_view + view_count; view++) {
        const View *record = culler_view(culler, view);
        if (!view_takes(*record, terrain->tree.flags) || !(record->layer_mask & terrain->tree.layers))
            continue;
        Walk walk;
        begin_walk(terrain, record, &walk);
        TRY(offer(producer, culler, &walk, view, tree_root(terrain)));
    }
    return culler_pad_job(culler);
}

static void record(Producer *producer, Culler *culler, const CullJob *job, CullParameters *parameters,
                   GpuArguments *arguments) {
    const tuss_terrain *terrain = terrain_of(producer);
    arguments->parameters = parameters;
    arguments->parameter_bytes = sizeof *parameters;
    arguments->bindings[BINDING_TREE] = gpu_table_binding(&terrain->tree_table);
    arguments->bindings[BINDING_NODES] = gpu_table_binding(&terrain->nodes);
    gpu_dispatch(culler->scene->device,
                 &(GpuDispatch){&shader_terrain_patches, *arguments, {MIN(job->run_count, CULL_MAX_GROUPS)}});
}

static bool is_out_of_view(const Sight *sight, PatchPlace place, const PatchNode *node) {
    Box box = patch_box(*sight, place, *node);
    Clipper clipper = clipper_for_model(sight->view, patch_transform(*sight), 1, extend(xyz(box.center), box.extent.w));
    return view_tests_frustum(sight->view, sight->tree.flags) &&
           is_outside_frustum(clipper, box_volume(xyz(box.center), xyz(box.extent)));
}

static void draw_on_cpu(Culler *culler, const PatchNode *nodes, const Sight *sight, uint32_t view, Patch judged) {
    PatchWords words = patch_words(nodes, *sight, judged);
    uint32_t key = patch_key(judged.place);
    culler->cpu.visibles.data[culler->cpu.visibles.count] = (Visible){
        .world_from_model = patch_transform(*sight),
        .id = patch_id(sight->tree, judged.place),
        .model_and_flags = judged.node.model | sight->tree.flags,
        .view = view,
        .stretch = 1,
        .fade = 1,
        .tint = NO_TINT,
        .key = key,
        .effect_0 = words.morphs,
        .effect_1 = words.anchor,
        .effect_2 = words.reach,
    };
    if (culler->is_inspected)
        inspect_describe(culler, 0, model_with_bounds((Model){0}, patch_box(*sight, judged.place, judged.node)),
                         (Traits){NO_TINT, .layers = sight->tree.layers});
    cpu_lists_add(culler, 1, &(float){0}, &key);
}

VECTORISED static void cull_on_cpu(Producer *producer, Culler *culler, uint32_t page, CellRun run) {
    (void)page;
    const tuss_terrain *terrain = terrain_of(producer);
    const PatchNode *nodes = terrain->nodes.records;
    const View *view = culler_view(culler, run.view);
    bool is_counting = culler->cpu.is_counting;
    if (run.cell_count == 0)
        return;
    Sight sight = make_sight(terrain->tree, is_counting ? view_for_counting(*view) : *view);
    if (!is_counting && view->triangle_budget > 0)
        sight.lod_error *= budget_factor(culler->scene->lod_memory.words.data[view->lod_at + LOD_STEP_AT]);
    for (uint32_t i = 0; i < CELL_INSTANCES; i++) {
        PatchPlace place = patch_in_cell(run.first_cell, i);
        if (!tree_has(sight.tree, place))
            continue;
        Patch judged = patch_judge(nodes, sight, terrain->first_nodes[place.level], place);
        if (!(is_counting ? patch_may_be_chosen(judged) : patch_is_chosen(judged)) ||
            is_out_of_view(&sight, place, &judged.node))
            continue;
        if (is_counting)
            cpu_lists_count(culler, run.view, patch_budget_span(sight.tree, judged));
        else
            draw_on_cpu(culler, nodes, &sight, run.view, judged);
    }
    culler->cpu.stats.tested_instances += is_counting ? 0 : CELL_INSTANCES;
}

Producer terrain_producer(void) {
    return (Producer){
        .plan = plan, .record = record, .cull_on_cpu = cull_on_cpu, .kind = TUSS_KIND_PATCH, .keeps_marks = true};
}
