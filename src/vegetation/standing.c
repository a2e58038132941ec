/* Plants that are stored as instances of the scene: those of stored layers, and those that the host places. */
#include "vegetation/vegetation.h"

enum { SOWING_BATCH = 1 << 16 };

/* Plants on their way into the scene. Their Standings are past those that have an instance. */
typedef ARRAY(tuss_instance_desc) Seedlings;

static void locate(const tuss_vegetation *vegetation, const double position[3], Standing *plant) {
    const CanopyMap *map = &land_of(vegetation)->map;
    plant->x = (float)(position[0] - map->grid_x * (double)GRID_STEP);
    plant->y = (float)(position[1] - map->grid_y * (double)GRID_STEP);
    plant->z = (float)(position[2] - map->grid_z * (double)GRID_STEP);
}

/* `desc` comes with its position. */
static tuss_result push_seedling(tuss_vegetation *vegetation, Seedlings *seedlings, Standing plant, float heading,
                                 tuss_instance_desc desc) {
    desc.transform.rotation[1] = sinf(heading / 2);
    desc.transform.rotation[3] = cosf(heading / 2);
    desc.transform.scale[0] = desc.transform.scale[1] = desc.transform.scale[2] = plant.scale;
    desc.model = vegetation->species.data[plant.species].model;
    desc.traits.user_value = plant.species;
    locate(vegetation, desc.transform.position, &plant);
    TRY(ARRAY_PUSH(vegetation->host, *seedlings, desc));
    return ARRAY_PUSH(vegetation->host, vegetation->standing, plant);
}

static tuss_result plant_seedlings(tuss_vegetation *vegetation, Seedlings *seedlings) {
    size_t first = vegetation->instances.count;
    if (seedlings->count == 0)
        return TUSS_OK;
    TRY(ARRAY_RESERVE(vegetation->host, vegetation->instances, first + seedlings->count));
    TRY(tuss_instance_add(vegetation->renderer->scene, seedlings->data, 0, seedlings->count,
                          vegetation->instances.data + first));
    vegetation->instances.count += seedlings->count;
    seedlings->count = 0;
    for (size_t i = first; i < vegetation->instances.count; i++)
        canopy_touch(vegetation, &vegetation->standing.data[i]);
    return TUSS_OK;
}

void standing_take_back(tuss_vegetation *vegetation, size_t first) {
    if (vegetation->instances.count > first)
        tuss_instance_remove(vegetation->renderer->scene, vegetation->instances.data + first,
                             vegetation->instances.count - first);
    vegetation->instances.count = vegetation->standing.count = first;
}

/* Ends a call that has pushed seedlings since there were `first` plants. */
static tuss_result finish(tuss_vegetation *vegetation, Seedlings *seedlings, size_t first, tuss_result result) {
    if (result == TUSS_OK)
        result = plant_seedlings(vegetation, seedlings);
    if (result != TUSS_OK)
        standing_take_back(vegetation, first);
    ARRAY_FREE(vegetation->host, *seedlings);
    return result;
}

static tuss_result sow_site(tuss_vegetation *vegetation, uint32_t number, Site site, const Stroke *stroke,
                            Seedlings *seedlings) {
    const Layer *layer = &vegetation->layers.data[number];
    const PlantLayer *record = layer_record(layer);
    Soil soil = land_soil(vegetation, layer);
    if (stroke && (!outline_paints(&stroke->outline, site.x, site.z) ||
                   site_takes(*record, site, site_density(&soil, *record, site, paint_at(&soil, *record, site)))))
        return TUSS_OK;
    Found found;
    if (!sites_find(vegetation, layer, site, stroke ? stroke->paint : 0, &found))
        return TUSS_OK;
    const Sprout *sprout = &found.sprout;
    tuss_instance_desc desc = {
        .transform.position = {found.position[0], found.position[1], found.position[2]},
        .id = record->id,
        .flags = (record->flags & INSTANCE_USER_FLAGS) >> INSTANCE_MODEL_BITS,
        .traits = {{sprout->tint.x, sprout->tint.y, sprout->tint.z}, 0, layer->draw_distance, record->layer_mask},
    };
    Standing plant = {site.column, site.row, number, sprout->choice.species, .scale = sprout->scale};
    TRY(push_seedling(vegetation, seedlings, plant, sprout->heading, desc));
    return seedlings->count < SOWING_BATCH ? TUSS_OK : plant_seedlings(vegetation, seedlings);
}

tuss_result standing_sow(tuss_vegetation *vegetation, uint32_t layer, const Stroke *stroke) {
    const PlantLayer *record = layer_record(&vegetation->layers.data[layer]);
    Area sites = sites_in(record, stroke ? stroke->area : layer_area(record));
    size_t first = vegetation->standing.count;
    Seedlings seedlings = {0};
    tuss_result result = TUSS_OK;
    for (uint32_t row = sites.z; row < sites.end_z; row++)
        for (uint32_t column = sites.x; column < sites.end_x && result == TUSS_OK; column++) {
            Site site = site_at(*record, column, row);
            if (site_is_in_layer(*record, site))
                result = sow_site(vegetation, layer, site, stroke, &seedlings);
        }
    return finish(vegetation, &seedlings, first, result);
}

static tuss_result place_plant(tuss_vegetation *vegetation, const tuss_plant *given, size_t index,
                               Seedlings *seedlings) {
    const tuss_host *host = vegetation->host;
    const double *at = given->position;
    if (given->species >= vegetation->species.count)
        return FAIL(host, TUSS_ERROR_ARGUMENT, "plants[%zu].species is %u, but there are %zu species", index,
                    given->species, vegetation->species.count);
    if (!(given->height >= 0 && given->height <= TUSS_WORLD_LIMIT && isfinite(given->heading)))
        return FAIL(host, TUSS_ERROR_ARGUMENT, "plants[%zu] has a height of %g and a heading of %g", index,
                    given->height, given->heading);
    tuss_instance_desc desc = {.transform.position = {at[0], 0, at[1]}, .id = given->id};
    if (!(fabs(at[0]) <= TUSS_WORLD_LIMIT && fabs(at[1]) <= TUSS_WORLD_LIMIT) ||
        !land_find_ground(vegetation, at[0], at[1], &desc.transform.position[1]))
        return FAIL(host, TUSS_ERROR_ARGUMENT, "plants[%zu] is at %.9g, %.9g, where there is no ground", index, at[0],
                    at[1]);
    float scale = given->height > 0 ? given->height / vegetation->species.data[given->species].height : 1;
    return push_seedling(vegetation, seedlings, (Standing){0, 0, NO_LAYER, given->species, .scale = scale},
                         given->heading, desc);
}

tuss_result tuss_vegetation_place(tuss_vegetation *vegetation, const tuss_plant *plants, size_t stride, size_t count) {
    if (!vegetation || (count > 0 && !plants))
        return FAIL(vegetation ? vegetation->host : NULL, TUSS_ERROR_ARGUMENT, "plants is NULL");
    if (stride != 0 && stride < sizeof *plants)
        return FAIL(vegetation->host, TUSS_ERROR_ARGUMENT, "stride is %zu, too short for a tuss_plant", stride);
    size_t first = vegetation->standing.count;
    Seedlings seedlings = {0};
    tuss_result result = TUSS_OK;
    for (size_t i = 0; i < count && result == TUSS_OK; i++)
        result = place_plant(vegetation, strided_at(plants, stride, sizeof *plants, i), i, &seedlings);
    return finish(vegetation, &seedlings, first, result);
}

static void position_of(const tuss_vegetation *vegetation, const Standing *plant, double *x, double *z) {
    *x = land_of(vegetation)->map.grid_x * (double)GRID_STEP + plant->x;
    *z = land_of(vegetation)->map.grid_z * (double)GRID_STEP + plant->z;
}

static bool is_in_area(const tuss_vegetation *vegetation, const Standing *plant, Area steps) {
    double x;
    double z;
    position_of(vegetation, plant, &x, &z);
    return x >= metres_of(steps.x) && x <= metres_of(steps.end_x) && z >= metres_of(steps.z) &&
           z <= metres_of(steps.end_z);
}

static bool falls(const tuss_vegetation *vegetation, const Standing *plant, uint32_t layer, const Stroke *stroke) {
    if ((layer != NO_LAYER && plant->layer != layer) || !is_in_area(vegetation, plant, stroke->area))
        return false;
    if (plant->layer == NO_LAYER) {
        double x;
        double z;
        position_of(vegetation, plant, &x, &z);
        return outline_holds(&stroke->outline, x, z);
    }
    const Layer *own = &vegetation->layers.data[plant->layer];
    const PlantLayer *record = layer_record(own);
    Soil soil = land_soil(vegetation, own);
    Site site = site_at(*record, plant->column, plant->row);
    return outline_paints(&stroke->outline, site.x, site.z) &&
           !site_takes(*record, site, site_density(&soil, *record, site, stroke->paint));
}

static tuss_result list_fallen(const tuss_vegetation *vegetation, uint32_t layer, const Stroke *stroke,
                               Instances *fallen) {
    for (size_t i = 0; i < vegetation->standing.count; i++)
        if (falls(vegetation, &vegetation->standing.data[i], layer, stroke))
            TRY(ARRAY_PUSH(vegetation->host, *fallen, vegetation->instances.data[i]));
    return tuss_instance_remove(vegetation->renderer->scene, fallen->data, fallen->count);
}

tuss_result standing_fell(tuss_vegetation *vegetation, uint32_t layer, const Stroke *stroke) {
    Instances fallen = {0};
    tuss_result result = list_fallen(vegetation, layer, stroke, &fallen);
    for (size_t i = vegetation->standing.count; result == TUSS_OK && fallen.count > 0;) {
        if (vegetation->instances.data[--i].index != fallen.data[fallen.count - 1].index)
            continue;
        fallen.count--;
        canopy_touch(vegetation, &vegetation->standing.data[i]);
        vegetation->standing.data[i] = vegetation->standing.data[--vegetation->standing.count];
        vegetation->instances.data[i] = vegetation->instances.data[--vegetation->instances.count];
    }
    ARRAY_FREE(vegetation->host, fallen);
    return result;
}

/* One over a new hole stays where it was. */
tuss_result standing_settle(tuss_vegetation *vegetation, Area steps) {
    tuss_scene *scene = vegetation->renderer->scene;
    for (size_t i = 0; i < vegetation->standing.count; i++) {
        Standing *plant = &vegetation->standing.data[i];
        if (!is_in_area(vegetation, plant, steps))
            continue;
        tuss_instance_desc desc;
        TRY(tuss_instance_get(scene, vegetation->instances.data[i], &desc));
        double *position = desc.transform.position;
        double ground;
        if (!land_find_ground(vegetation, position[0], position[2], &ground) || fabs(ground - position[1]) < 1e-3)
            continue;
        position[1] = ground;
        TRY(tuss_instance_move(scene, &vegetation->instances.data[i], &desc.transform, 0, 1));
        locate(vegetation, position, plant);
        canopy_touch(vegetation, plant);
    }
    return TUSS_OK;
}
