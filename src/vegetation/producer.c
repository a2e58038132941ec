/* The producer of generated plants. The CPU offers the plots that are near the eye and in view, the nearest rows and
 * columns first. A job's page is a layer and a page of the terrain's heights. */
#include "vegetation/generate.h"
#include "vegetation/vegetation.h"

#include "base/platform.h"
#include "cull/inspect/inspect.h"
#include "shared/frustum.h"
#include "shared/lod.h"

extern const GpuShader shader_generate_plants;

enum { BINDING_LAYER = CULL_BINDING_FIRST_FREE, BINDING_LAND, BINDING_HEIGHTS };

enum { ROW_PLOTS = 2 * RUN_PLOT_BIAS };

static tuss_vegetation *owner_of(Producer *producer) {
    return (tuss_vegetation *)((char *)producer - offsetof(tuss_vegetation, producer));
}

static uint32_t page_count(const tuss_vegetation *vegetation) {
    const Ground *ground = vegetation->terrain ? ground_of(vegetation->terrain) : NULL;
    return ground ? ground->page_columns * ground->page_rows : 1;
}

/* With a cell to spare for rounding. */
static Area page_area(const tuss_vegetation *vegetation, uint32_t page) {
    if (page_count(vegetation) == 1)
        return vegetation->extent;
    const Ground *ground = ground_of(vegetation->terrain);
    uint32_t column = page % ground->page_columns;
    uint32_t row = page / ground->page_columns;
    uint32_t shift = ground->page_shift;
    return land_steps(ground,
                      (Area){column << shift, row << shift, ((column + 1) << shift) + 1, ((row + 1) << shift) + 1});
}

static uint32_t plot_cells(const PlantLayer *layer) {
    return DIVIDE_UP(plot_sites(*layer), CELL_INSTANCES);
}

/* One job in one view. */
typedef struct Survey {
    tuss_vegetation *vegetation;
    Culler *culler;
    const Layer *layer;
    uint32_t job_page, view_index;
    View view;
    float reach;
    Clipper clipper;
} Survey;

/* Finds which plots of a row are wanted. The second loop has no branches, so that it takes many at once. */
VECTORISED static void judge_row(const Survey *restrict survey, Area plots, uint32_t z, uint32_t *restrict is_wanted) {
    const HeightField *field = &land_of(survey->vegetation)->field;
    const Layer *layer = survey->layer;
    uint32_t shift = layer_record(layer)->plot_shift;
    uint32_t count = plots.end_x - plots.x;
    float middles[ROW_PLOTS];
    float spreads[ROW_PLOTS];
    for (uint32_t i = 0; i < count; i++) {
        PlotHeights heights = land_plot_heights(survey->vegetation, shift, plots.x + i, z);
        middles[i] = field->grid_offset.y + (heights.least + heights.most) / 2;
        spreads[i] = (heights.most - heights.least) / 2;
    }
    uint32_t half = TILE_STEPS / 2 << shift;
    float3 plants = make3(layer->reach, layer->rise + 1.5f * STEEPEST_SHEAR * layer->reach, layer->reach);
    float least_clearance = view_tests_frustum(survey->view, layer_record(layer)->flags) ? 0 : -INFINITY;
    int grid_y = field->grid_y;
    for (uint32_t i = 0; i < count; i++) {
        float3 center =
            view_grid_point(survey->view, grid_of((2 * (plots.x + i) + 1) * half), grid_y, grid_of((2 * z + 1) * half));
        center.y += middles[i];
        float3 roots = make3((float)half * GRID_STEP, spreads[i], (float)half * GRID_STEP);
        float3 gap = sub3(larger3(abs3(center), roots), roots);
        float clearance = frustum_clearance(survey->clipper, box_volume(center, add3(roots, plants)));
        is_wanted[i] = !((length3(gap) > survey->reach) | (clearance < least_clearance));
    }
}

static tuss_result offer_plot(const Survey *survey, uint32_t x, uint32_t z) {
    const PlantLayer *layer = layer_record(survey->layer);
    uint32_t plot = (x - run_first_plot(*layer, survey->view.grid_x)) << 16 |
                    (z - run_first_plot(*layer, survey->view.grid_z)) << 24;
    uint64_t cell_parts = (uint64_t)CELL_INSTANCES * survey->layer->most_parts;
    uint32_t step =
        culler_fits_in_slice(survey->culler, CULL_GROUP_SIZE, CULL_GROUP_SIZE * cell_parts) ? CULL_GROUP_SIZE : 1;
    for (uint32_t first = 0; first < plot_cells(layer); first += step) {
        CellRun run = {survey->view_index, plot | first, MIN(step, plot_cells(layer) - first)};
        TRY(culler_offer(survey->culler, &survey->vegetation->producer, survey->job_page, run,
                         run.cell_count * cell_parts));
    }
    return TUSS_OK;
}

/* Counts 0, 1, -1, 2, -2 and so on from the middle of a range, and so visits all of it. */
static uint32_t outward(uint32_t first, uint32_t end, uint32_t i) {
    uint32_t middle = first + (end - first - 1) / 2;
    return i % 2 ? middle + (i + 1) / 2 : middle - i / 2;
}

static tuss_result survey_view(Survey *survey, Area area) {
    const Layer *layer = survey->layer;
    survey->view = *culler_view(survey->culler, survey->view_index);
    survey->reach = layer_reach(*layer_record(layer), survey->view);
    if (survey->reach == 0)
        return TUSS_OK;
    survey->clipper = clipper_for_world(survey->view, 2 * (survey->reach + layer->reach + layer->rise));
    Area near = area_around(survey->view.grid_x * (double)GRID_STEP, survey->view.grid_z * (double)GRID_STEP,
                            survey->reach + GRID_STEP);
    Area plots = area_plots(area_overlap(area, near), layer_record(layer)->plot_shift);
    for (uint32_t row = 0; row < plots.end_z - plots.z; row++) {
        uint32_t z = outward(plots.z, plots.end_z, row);
        uint32_t is_wanted[ROW_PLOTS];
        judge_row(survey, plots, z, is_wanted);
        for (uint32_t column = 0; column < plots.end_x - plots.x; column++) {
            uint32_t x = outward(plots.x, plots.end_x, column);
            if (is_wanted[x - plots.x])
                TRY(offer_plot(survey, x, z));
        }
    }
    return TUSS_OK;
}

static tuss_result plan(Producer *producer, Culler *culler, uint32_t first_view, uint32_t view_count) {
    tuss_vegetation *vegetation = owner_of(producer);
    uint32_t pages = page_count(vegetation);
    for (uint32_t job_page = 0; job_page < vegetation->layers.count * pages; job_page++) {
        Survey survey = {vegetation, culler, &vegetation->layers.data[job_page / pages], job_page};
        if (!survey.layer->is_generated)
            continue;
        Area area = area_overlap(layer_area(layer_record(survey.layer)), page_area(vegetation, job_page % pages));
        for (survey.view_index = first_view; survey.view_index < first_view + view_count; survey.view_index++)
            TRY(survey_view(&survey, area));
        if (pages == 1)
            TRY(culler_pad_job(culler));
    }
    return TUSS_OK;
}

static bool has_work(const Culler *culler, const PlantLayer *layer, const CullParameters *parameters,
                     uint32_t variant) {
    if (parameters->pass == parameters->last_pass || (variant & CULL_COUNTS_TRIANGLES))
        return true;
    for (size_t i = 0; parameters->pass == 0 && i < culler->views.count; i++)
        if (!view_tests_occlusion(*culler_view(culler, i), layer->flags))
            return true;
    return false;
}

static void record(Producer *producer, Culler *culler, const CullJob *job, CullParameters *parameters,
                   GpuArguments *arguments) {
    const tuss_vegetation *vegetation = owner_of(producer);
    const Layer *layer = &vegetation->layers.data[job->page / page_count(vegetation)];
    if (!has_work(culler, layer_record(layer), parameters, arguments->variant))
        return;
    uint32_t page = job->page % page_count(vegetation);
    parameters->slot_count = page;
    arguments->parameters = parameters;
    arguments->parameter_bytes = sizeof *parameters;
    arguments->bindings[BINDING_LAYER] = gpu_table_binding(&layer->words);
    arguments->bindings[BINDING_LAND] = gpu_table_binding(&vegetation->land);
    arguments->bindings[BINDING_HEIGHTS] = gpu_read_table(
        vegetation->terrain ? ground_of(vegetation->terrain)->pages[page].tiles : vegetation->land.buffer);
    gpu_dispatch(culler->scene->device, &(GpuDispatch){&shader_generate_plants,
                                                       *arguments,
                                                       {MIN(plot_cells(layer_record(layer)), CULL_GROUP_SIZE),
                                                        MIN(job->run_count, CULL_MAX_GROUPS)}});
}

/* Completes a plant, and hands it over unless it is out of view. */
static void cull_plant(Culler *culler, const View *view, uint32_t view_index, Visible plant) {
    const Model *model = scene_model(culler->scene, plant.model_and_flags);
    plant.stretch = affine_stretch(plant.world_from_model);
    Clipper clipper = clipper_for_model(*view, plant.world_from_model, plant.stretch, model->sphere);
    if (view_tests_frustum(*view, plant.model_and_flags) &&
        is_model_outside_frustum(clipper, model->sphere, xyz(model->box_center), xyz(model->box_extent)))
        return;
    plant.view = view_index;
    plant.lod_pose = lod_present_pose(*view, 0, plant.stretch);
    plant.fade = plant.nearest_depth = 1;
    culler->cpu.visibles.data[culler->cpu.visibles.count] = plant;
    float allowed = lod_allowed_error(*view, 0, plant.world_from_model, plant.stretch, plant.lod_pose, model->sphere);
    cpu_lists_add(culler, 1, &allowed, &plant.key);
}

static void cull_on_cpu(Producer *producer, Culler *culler, uint32_t job_page, CellRun run) {
    const tuss_vegetation *vegetation = owner_of(producer);
    const Layer *chosen = &vegetation->layers.data[job_page / page_count(vegetation)];
    const View view =
        culler->cpu.is_counting ? view_for_counting(*culler_view(culler, run.view)) : *culler_view(culler, run.view);
    const PlantLayer layer = *layer_record(chosen);
    const Land land = *land_of(vegetation);
    const Soil soil = land_soil(vegetation, chosen);
    HeightLevel finest = vegetation->terrain ? ground_of(vegetation->terrain)->finest : (HeightLevel){0};
    uint32_t page = job_page % page_count(vegetation);
    uint32_t first = (run.first_cell & RUN_CELL_MASK) * CELL_INSTANCES;
    uint32_t end = MIN(first + run.cell_count * CELL_INSTANCES, plot_sites(layer));
    for (uint32_t number = first; number < end; number++) {
        Visible plant = generate_plant(&soil, view, land, page, finest, layer, run_site(view, layer, run, number));
        if (plant.model_and_flags != 0)
            cull_plant(culler, &view, run.view, plant);
    }
    culler->cpu.stats.tested_instances += culler->cpu.is_counting ? 0 : run.cell_count * CELL_INSTANCES;
}

Producer vegetation_producer(void) {
    return (Producer){plan, record, cull_on_cpu, .kind = TUSS_KIND_PLANT};
}
