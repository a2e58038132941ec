/* What sections share in placing things: map coordinates, standing on the ground, and shadows. */
#include "io/world/section.h"

#include <string.h>

enum { COORDINATES_WORLD, COORDINATES_MAP };
static const char *const coordinates_names[] = {"world", "map", NULL};

const Rule coordinates_members[] = {
    {"coordinates",
     "world: points are x, y, z or x, z; map: easting, northing and height, or longitude, latitude and height",
     CHOICE(coordinates_names)},
    {0},
};

const Rule on_ground_members[] = {
    {"on_ground", "heights count from the terrain below", SWITCH},
    {0},
};

const Rule shadow_members[] = {
    {"casts_shadow", "default true", SWITCH},
    {"receives_shadow", "default true", SWITCH},
    {0},
};

uint32_t shadow_flags_of(const json_t *object) {
    return (json_is_false(json_object_get(object, "casts_shadow")) ? TUSS_INSTANCE_NO_CAST_SHADOW : 0u) |
           (json_is_false(json_object_get(object, "receives_shadow")) ? TUSS_INSTANCE_NO_RECEIVE_SHADOW : 0u);
}

static tuss_result refuse_off_ground(const WorldReader *reader, Place place, bool is_on_map) {
    tuss_heightmap_info info = tuss_heightmap_get_info(tuss_world_get_heightmap(reader->world));
    const double *origin = world_terrain(reader->world)->origin;
    if (is_on_map)
        return REFUSE(&reader->file, place,
                      "is off the terrain or in a hole; the map runs from %.9g to %.9g eastward, and from %.9g to %.9g "
                      "northward",
                      info.map_min[0], info.map_max[0], info.map_min[1], info.map_max[1]);
    return REFUSE(&reader->file, place,
                  "is off the terrain or in a hole; x runs from %.9g to %.9g, and z from %.9g to %.9g", origin[0],
                  origin[0] + info.spacing[0] * (info.width - 1), origin[2],
                  origin[2] + info.spacing[1] * (info.height - 1));
}

tuss_result world_locate(const WorldReader *reader, json_t *owner, Place place, const double *numbers, size_t count,
                         double point[3], double *ground) {
    const tuss_terrain_desc *terrain = world_terrain(reader->world);
    bool is_on_map = choice_of(owner, "coordinates", coordinates_names) == COORDINATES_MAP;
    bool is_on_ground = switch_of(owner, "on_ground");
    if (!terrain && (is_on_map || is_on_ground))
        return REFUSE(&reader->file, MEMBER_OF(owner, is_on_map ? "coordinates" : "on_ground"),
                      "needs a \"terrain\" in the file");
    double found[] = {numbers[0], count == 3 ? numbers[is_on_map ? 2 : 1] : 0, numbers[count - 1]};
    if (is_on_map) {
        double metres[2];
        if (!tuss_heightmap_locate(tuss_world_get_heightmap(reader->world), numbers, metres))
            return REFUSE(&reader->file, MEMBER_OF(owner, "coordinates"),
                          "is \"map\", but the terrain's files have no map coordinates");
        found[0] = terrain->origin[0] + metres[0];
        found[1] += is_on_ground ? 0 : terrain->origin[1];
        found[2] = terrain->origin[2] + metres[1];
    }
    *ground = 0;
    if (is_on_ground && !tuss_terrain_desc_get_height(terrain, found[0], found[2], ground))
        return refuse_off_ground(reader, place, is_on_map);
    found[1] += *ground;
    if (!is_in_world(found))
        return REFUSE(&reader->file, place, "is past the limit of %.0f m from the origin", TUSS_WORLD_LIMIT);
    memcpy(point, found, sizeof found);
    return TUSS_OK;
}
