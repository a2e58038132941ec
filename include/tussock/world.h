/* Reads world files, which place models, terrain and cameras, and set the light. docs/worlds.md gives their keys. Part
 * of the tussock-io library. */
#ifndef TUSSOCK_WORLD_H
#define TUSSOCK_WORLD_H

#include <tussock/cameras.h>
#include <tussock/gltf.h>
#include <tussock/heightmap.h>

typedef struct tuss_world tuss_world;

typedef struct tuss_world_desc {
    tuss_host host;
    const char *path;       /* UTF-8 */
    const char *asset_root; /* the folder that paths, and its models' URIs, may not leave; default: the file's own */
    uint32_t patch_cells;   /* if not 0, these two override the file's terrain */
    float error_factor;
} tuss_world_desc;

/* Reads and checks the file and all that it names. No device is needed. */
TUSS_API tuss_result tuss_world_open(const tuss_world_desc *desc, tuss_world **world);

/* Unloads it first. */
TUSS_API void tuss_world_close(tuss_world *world);

/* Sums over its models. `animations` counts the cameras that fly, `duration` is that of the longest flight, and the
 * bounds hold the terrain too. */
TUSS_API tuss_gltf_info tuss_world_get_info(const tuss_world *world);

/* Whether the file has a section such as "light", for a host that would otherwise supply its own. */
TUSS_API bool tuss_world_has_section(const tuss_world *world, const char *key);

/* NULL if it has no terrain. */
TUSS_API const tuss_heightmap *tuss_world_get_heightmap(const tuss_world *world);

/* Adds everything to the renderer's scene, and sets what the file says of the light. The terrain gets the id 1, and
 * instances the next ones: model by model, placement by placement, and then as in tuss_gltf_import. A world is in one
 * renderer at a time, and must be unloaded or closed before that is destroyed.
 *
 * Vegetation changes those ids: its surveys keep their own, the terrain gets the next, and each layer one more. */
TUSS_API tuss_result tuss_world_import(tuss_world *world, tuss_renderer *renderer);

/* Moves its crowds to where they are `seconds` after the import. Their clips run by tuss_scene_set_time. Units have the
 * ids after the models', crowd by crowd, and a unit's origin has its index as `node`. */
TUSS_API tuss_result tuss_world_pose(tuss_world *world, double seconds);

/* Destroys the terrain, the vegetation, the crowds and the probes, with their materials and textures. Models, their
 * instances and the sky are the renderer's, and stay. */
TUSS_API void tuss_world_unload(tuss_world *world);

/* NULL unless one is imported. */
TUSS_API tuss_terrain *tuss_world_get_terrain(const tuss_world *world);

/* The placement behind an id: `node` is its index among its model's, and `group` the model's name, else its path. The
 * terrain's name is "terrain". For an id that nothing has, all is zero.
 *
 * A surveyed plant has its line as `node`, the text of its id as `name`, and its species as `group`. Ids that the
 * surveys skip have neither. */
TUSS_API tuss_gltf_origin tuss_world_find_origin(const tuss_world *world, uint32_t id);

/* A camera `seconds` into its flight, whose first and last keys hold outside it. Its name lasts with the world. */
TUSS_API tuss_result tuss_world_get_camera(const tuss_world *world, uint32_t index, double seconds,
                                           tuss_named_camera *camera);

#endif
