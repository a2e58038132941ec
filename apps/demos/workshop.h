/* Gathers a demo's triangles into models, and its instances into batches. After a failure every call does nothing, so
 * generators check no results. */
#ifndef DEMOS_WORKSHOP_H
#define DEMOS_WORKSHOP_H

#include "demos/demos.h"
#include "demos/maths.h"

#include <tussock/crowd.h>
#include <tussock/sky.h>
#include <tussock/vegetation.h>

/* An index among the workshop's models. */
typedef uint32_t Model;

typedef struct Vertex {
    vec3s position, normal;
    vec2s uv;
    vec3s color;
} Vertex;

/* How triangles are drawn. Generators change it at will, and copy it to restore it. */
typedef struct Pen {
    tuss_material material;
    vec3s color;        /* multiplies the vertices' */
    float tile;         /* metres that a texture covers, on shapes that make their own UVs */
    float ground_shade; /* how much darker it is at the model's y = 0, from 0 to 1; it fades over a few metres */
    float alpha;        /* of the vertices */
    uint16_t joint;     /* that they follow, in a figure */
    mat4s model_from_pen;
} Pen;

typedef struct List {
    void *data;
    size_t count, capacity;
} List;

struct Workshop {
    const tuss_host *host;
    tuss_renderer *renderer;
    tuss_result result;
    DemoSettings settings;
    DemoTally tally;
    Dice dice;
    Pen pen;
    uint32_t instance_flags; /* of what is placed */
    List parts, models, instances;
    size_t created_models;
};

Workshop workshop_open(const tuss_host *host, tuss_renderer *renderer);

/* Hands over what is still waiting, and frees the rest. */
void workshop_close(Workshop *workshop);

/* Zeroed memory for the caller to free, or NULL. */
void *workshop_allocate(Workshop *workshop, size_t count, size_t size);

void workshop_light(Workshop *workshop, const tuss_lighting *lighting);
/* A plain renderer keeps its lighting instead. */
void workshop_sky(Workshop *workshop, const tuss_sky_desc *desc, tuss_sky_time time);
void workshop_terrain(Workshop *workshop, tuss_terrain_desc desc); /* at most one */
tuss_texture workshop_texture(Workshop *workshop, const tuss_texture_desc *desc);
tuss_material workshop_material(Workshop *workshop, const tuss_material_desc *desc);
tuss_material workshop_plain_material(Workshop *workshop, vec3s color, float smoothness);

void pen_use(Workshop *workshop, tuss_material material, vec3s color);

/* Moves the pen's origin, and then turns it about its Y axis. */
void pen_move(Workshop *workshop, vec3s offset, float yaw);

/* Moves the pen from the middle of a rectangle to that of one of its sides, facing out, and returns half that side's
 * length. Side 0 faces +Z. */
float pen_face_side(Workshop *workshop, int side, float half_width, float half_depth);

/* Vertices are numbered within the pen's material in the current model. */
uint32_t workshop_vertex(Workshop *workshop, Vertex vertex);
void workshop_triangle(Workshop *workshop, uint32_t a, uint32_t b, uint32_t c);

/* Ends the current model and resets the pen. Models that are finished before any is placed are prepared together, in
 * parallel. */
Model workshop_finish_model(Workshop *workshop);

/* Makes the models that have not been placed into its species, for each of which `species` has all but the meshes.
 * Returns NULL after a failure. */
tuss_vegetation *workshop_vegetation(Workshop *workshop, const tuss_vegetation_desc *desc, tuss_species_desc *species);

/* Ends the current model as a figure, for which `desc` has all but the meshes. No other model may be waiting to be
 * placed. Returns a crowd of it, or NULL after a failure. */
tuss_crowd *workshop_crowd(Workshop *workshop, tuss_figure_desc desc, tuss_team_paint team, size_t count);

void workshop_place(Workshop *workshop, Model model, const tuss_transform *transform);
void workshop_place_upright(Workshop *workshop, Model model, vec3s position, float yaw, vec3s scale);

#endif
