/* The section "probes". It comes after all that they are to see. */
#include "io/world/section.h"

#include <math.h>
#include <tussock/probes.h>

#define LENGTH NUMBER(1e-3, 1e5)

static const Rule placed_members[] = {
    {"position", "where it stands", LIST(2, 3, NUMBER(-LARGE, LARGE)), REQUIRED},
    {"radius", "metres within which it counts; default 1.5 times the spacing", LENGTH},
    {0},
};

static const Rule members[] = {
    {"spacing", "metres between the probes of the grid; default 4", LENGTH},
    {"height", "the lighting height above the ground; default 1.2", LENGTH},
    {"layers", "of the grid; by default up to the top of what stands there, but at most 8",
     WHOLE(1, TUSS_PROBE_LAYER_LIMIT)},
    {"from", "one corner of the grid; by default it covers the terrain, or else all models",
     LIST(2, 3, NUMBER(-LARGE, LARGE))},
    {"to", "the opposite corner", LIST(2, 3, NUMBER(-LARGE, LARGE))},
    {"level", "the grid starts from the lower corner's height, and does not follow the ground", SWITCH},
    {"grid", "false leaves only the placed probes", SWITCH},
    {"placed", "probes beside the grid's", LIST(0, TUSS_PROBE_LIMIT, OBJECT(placed_members))},
    {"directions", "toward the sky, for each probe; default 256", WHOLE(16, TUSS_PROBE_DIRECTION_LIMIT)},
    {GROUP(coordinates_members)},
    {GROUP(on_ground_members)},
    {0},
};

typedef struct Probes {
    tuss_probes_desc desc;
    tuss_placed_probe *placed;
    tuss_renderer *renderer; /* while they are imported */
} Probes;

static tuss_result read_point(const WorldReader *reader, json_t *section, json_t *holder, const char *key,
                              double point[3]) {
    double numbers[3] = {0};
    double ground;
    size_t count = numbers_of(holder, key, 3, numbers);
    return world_locate(reader, section, MEMBER_OF(holder, key), numbers, count, point, &ground);
}

static tuss_result read_corners(const WorldReader *reader, json_t *section, tuss_world_box *box) {
    double from[3];
    double to[3];
    TRY(read_point(reader, section, section, "from", from));
    TRY(read_point(reader, section, section, "to", to));
    for (int i = 0; i < 3; i++) {
        box->min[i] = fmin(from[i], to[i]);
        box->max[i] = fmax(from[i], to[i]);
    }
    return TUSS_OK;
}

static tuss_result read_probes(const WorldReader *reader, json_t *value, void *state) {
    Probes *read = state;
    json_t *placed = json_object_get(value, "placed");
    TRY(check_needs(&reader->file, value, "from", "to"));
    TRY(check_needs(&reader->file, value, "to", "from"));
    if (!(read->placed = host_allocate_zeroed(&reader->world->host, json_array_size(placed) + 1, sizeof *read->placed)))
        return TUSS_ERROR_HOST_MEMORY;
    read->desc = (tuss_probes_desc){
        .spacing = (float)number_of(value, "spacing", 0),
        .height = (float)number_of(value, "height", 0),
        .layers = (uint32_t)number_of(value, "layers", 0),
        .is_level = switch_of(value, "level"),
        .no_grid = json_is_false(json_object_get(value, "grid")),
        .placed = read->placed,
        .placed_count = json_array_size(placed),
        .directions = (uint32_t)number_of(value, "directions", 0),
    };
    for (size_t i = 0; i < json_array_size(placed); i++) {
        TRY(read_point(reader, value, json_array_get(placed, i), "position", read->placed[i].position));
        read->placed[i].radius = (float)number_of(json_array_get(placed, i), "radius", 0);
    }
    return has(value, "from") ? read_corners(reader, value, &read->desc.box) : TUSS_OK;
}

static tuss_result import_probes(tuss_world *world, tuss_renderer *renderer, void *state) {
    Probes *read = state;
    read->desc.terrain = tuss_world_get_terrain(world);
    if (tuss_renderer_get(renderer).plain)
        return TUSS_OK;
    TRY(tuss_probes_create(renderer, &read->desc, &(tuss_probes *){NULL}));
    read->renderer = renderer;
    return TUSS_OK;
}

/* Those that the renderer has now, since the host may have replaced them. */
static void unload_probes(void *state) {
    Probes *read = state;
    tuss_probes_destroy(tuss_renderer_get_probes(read->renderer));
    read->renderer = NULL;
}

static void close_probes(const tuss_host *host, void *state) {
    host_free(host, ((Probes *)state)->placed);
}

const Section probes_section = {
    .rule = {"probes", "light probes, which are baked as the world is loaded", OBJECT(members)},
    .state_size = sizeof(Probes),
    .read = read_probes,
    .import = import_probes,
    .unload = unload_probes,
    .close = close_probes,
};
