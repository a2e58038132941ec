#include "demos/workshop.h"

#include <stdlib.h>

enum { INSTANCE_BATCH = 1 << 20 };

typedef struct StoredVertex {
    vec3s position, normal;
    vec2s uv;
    float color[4];
} StoredVertex;

/* The triangles of one material in one model. */
typedef struct Part {
    Model model;
    tuss_material material;
    bool has_colors;
    List vertices, joints, indices;
} Part;

typedef struct ModelEntry {
    tuss_model id;
    uint64_t triangles;
} ModelEntry;

static const Pen fresh_pen = {.color = {{1, 1, 1}}, .tile = 1, .alpha = 1, .model_from_pen = {GLM_MAT4_IDENTITY_INIT}};

static bool has_failed(const Workshop *workshop) {
    return workshop->result != TUSS_OK;
}

static void *check_memory(Workshop *workshop, void *memory) {
    const tuss_host *host = workshop->host;
    if (!memory && host && host->log)
        host->log(host->user, TUSS_LOG_ERROR, "out of memory for the demo");
    if (!memory)
        workshop->result = TUSS_ERROR_HOST_MEMORY;
    return memory;
}

void *workshop_allocate(Workshop *workshop, size_t count, size_t size) {
    return has_failed(workshop) ? NULL : check_memory(workshop, calloc(count, size));
}

/* Returns the new last element, or NULL. */
static void *push(Workshop *workshop, List *list, size_t size) {
    if (has_failed(workshop))
        return NULL;
    if (list->count == list->capacity) {
        size_t capacity = 2 * list->capacity + 64;
        void *data = check_memory(workshop, realloc(list->data, capacity * size));
        if (!data)
            return NULL;
        *list = (List){data, list->count, capacity};
    }
    return (char *)list->data + list->count++ * size;
}

Workshop workshop_open(const tuss_host *host, tuss_renderer *renderer) {
    return (Workshop){.host = host, .renderer = renderer, .pen = fresh_pen};
}

void workshop_light(Workshop *workshop, const tuss_lighting *lighting) {
    if (!has_failed(workshop))
        workshop->result = tuss_renderer_set_lighting(workshop->renderer, lighting);
}

void workshop_sky(Workshop *workshop, const tuss_sky_desc *desc, tuss_sky_time time) {
    if (has_failed(workshop) || tuss_renderer_get(workshop->renderer).plain)
        return;
    tuss_sky *sky;
    workshop->result = tuss_sky_create(workshop->renderer, desc, &sky);
    if (!has_failed(workshop))
        workshop->result = tuss_sky_set_time(sky, time);
}

void workshop_terrain(Workshop *workshop, tuss_terrain_desc desc) {
    desc.patch_cells = workshop->settings.patch_cells;
    desc.error_factor = workshop->settings.error_factor;
    if (!has_failed(workshop))
        workshop->result = tuss_terrain_create(workshop->renderer, &desc, &workshop->tally.terrain);
}

tuss_texture workshop_texture(Workshop *workshop, const tuss_texture_desc *desc) {
    tuss_texture texture = {0};
    if (!has_failed(workshop))
        workshop->result = tuss_texture_create(workshop->renderer, desc, 1, &texture);
    workshop->tally.textures++;
    return texture;
}

tuss_material workshop_material(Workshop *workshop, const tuss_material_desc *desc) {
    tuss_material material = {0};
    if (!has_failed(workshop))
        workshop->result = tuss_material_create(workshop->renderer, desc, &material);
    workshop->tally.materials++;
    return material;
}

tuss_material workshop_plain_material(Workshop *workshop, vec3s color, float smoothness) {
    tuss_material_desc desc = {.color = {color.x, color.y, color.z, 1}, .smoothness = smoothness};
    return workshop_material(workshop, &desc);
}

void pen_use(Workshop *workshop, tuss_material material, vec3s color) {
    workshop->pen.material = material;
    workshop->pen.color = color;
}

void pen_move(Workshop *workshop, vec3s offset, float yaw) {
    workshop->pen.model_from_pen = glms_rotate_y(glms_translate(workshop->pen.model_from_pen, offset), yaw);
}

float pen_face_side(Workshop *workshop, int side, float half_width, float half_depth) {
    pen_move(workshop, grey(0), TURN * (float)side / 4);
    pen_move(workshop, xyz(0, 0, side % 2 ? half_width : half_depth), 0);
    return side % 2 ? half_depth : half_width;
}

static Part *current_part(Workshop *workshop) {
    Part *parts = workshop->parts.data;
    Model model = (Model)workshop->models.count;
    for (size_t i = workshop->parts.count; i > 0 && parts[i - 1].model == model; i--)
        if (parts[i - 1].material.index == workshop->pen.material.index)
            return &parts[i - 1];
    Part *part = push(workshop, &workshop->parts, sizeof *part);
    if (part)
        *part = (Part){.model = model, .material = workshop->pen.material};
    return part;
}

uint32_t workshop_vertex(Workshop *workshop, Vertex vertex) {
    Part *part = current_part(workshop);
    StoredVertex *stored = part ? push(workshop, &part->vertices, sizeof *stored) : NULL;
    uint16_t *joint = stored ? push(workshop, &part->joints, sizeof *joint) : NULL;
    if (!joint)
        return 0;
    const Pen *pen = &workshop->pen;
    vec3s position = glms_mat4_mulv3(pen->model_from_pen, vertex.position, 1);
    vec3s normal = glms_mat4_mulv3(pen->model_from_pen, vertex.normal, 0);
    vec3s color = times(glms_vec3_mul(vertex.color, pen->color), 1 - pen->ground_shade * ease(7, -1, position.y));
    *stored = (StoredVertex){position, normal, vertex.uv, {color.x, color.y, color.z, pen->alpha}};
    *joint = pen->joint;
    part->has_colors |= !glms_vec3_eq(color, 1) || pen->alpha < 1;
    return (uint32_t)part->vertices.count - 1;
}

void workshop_triangle(Workshop *workshop, uint32_t a, uint32_t b, uint32_t c) {
    Part *part = current_part(workshop);
    uint32_t *indices = part ? push(workshop, &part->indices, 3 * sizeof *indices) : NULL;
    if (!indices)
        return;
    indices[0] = a;
    indices[1] = b;
    indices[2] = c;
}

Model workshop_finish_model(Workshop *workshop) {
    Model model = (Model)workshop->models.count;
    ModelEntry *entry = push(workshop, &workshop->models, sizeof *entry);
    if (entry)
        *entry = (ModelEntry){0};
    workshop->pen = fresh_pen;
    return model;
}

static tuss_mesh_desc describe_part(const Part *part) {
    const StoredVertex *first = part->vertices.data;
    return (tuss_mesh_desc){
        .vertex_count = part->vertices.count,
        .positions = {first->position.raw, sizeof *first},
        .normals = {first->normal.raw, sizeof *first},
        .uvs = {{first->uv.raw, sizeof *first}},
        .colors = {part->has_colors ? first->color : NULL, sizeof *first},
        .indices = part->indices.data,
        .index_count = 3 * part->indices.count,
        .material = part->material,
    };
}

static void free_parts(Workshop *workshop) {
    Part *parts = workshop->parts.data;
    for (size_t i = 0; i < workshop->parts.count; i++) {
        free(parts[i].vertices.data);
        free(parts[i].joints.data);
        free(parts[i].indices.data);
    }
    workshop->parts.count = 0;
}

/* `species` has one for each model, which gets its meshes. */
static tuss_result grow(tuss_vegetation *vegetation, const tuss_model_desc *descs, tuss_species_desc *species,
                        size_t count) {
    for (size_t i = 0; i < count; i++) {
        species[i].meshes = descs[i].meshes;
        species[i].mesh_count = descs[i].mesh_count;
    }
    return tuss_vegetation_add_species(vegetation, species, count, NULL);
}

/* With `species`, they become those of the renderer's vegetation instead. */
static void create_models(Workshop *workshop, tuss_species_desc *species) {
    const Part *parts = workshop->parts.data;
    ModelEntry *entries = workshop->models.data;
    size_t first = workshop->created_models;
    size_t count = workshop->models.count - first;
    tuss_mesh_desc *meshes = workshop_allocate(workshop, workshop->parts.count, sizeof *meshes);
    tuss_model_desc *descs = workshop_allocate(workshop, count, sizeof *descs);
    tuss_model *ids = workshop_allocate(workshop, count, sizeof *ids);
    if (meshes && descs && ids) {
        for (size_t i = 0; i < workshop->parts.count; i++) {
            meshes[i] = describe_part(&parts[i]);
            tuss_model_desc *desc = &descs[parts[i].model - first];
            *desc = (tuss_model_desc){&meshes[i - desc->mesh_count], desc->mesh_count + 1};
            entries[parts[i].model].triangles += parts[i].indices.count;
            workshop->tally.model_triangles += parts[i].indices.count;
        }
        workshop->result = species ? grow(tuss_renderer_get_vegetation(workshop->renderer), descs, species, count)
                                   : tuss_model_create(workshop->renderer, descs, count, ids);
        for (size_t i = 0; i < count; i++)
            entries[first + i].id = ids[i];
    }
    free(meshes);
    free(descs);
    free(ids);
    free_parts(workshop);
    workshop->created_models += count;
}

tuss_vegetation *workshop_vegetation(Workshop *workshop, const tuss_vegetation_desc *desc, tuss_species_desc *species) {
    tuss_vegetation *vegetation = NULL;
    if (!has_failed(workshop))
        workshop->result = tuss_vegetation_create(workshop->renderer, desc, &vegetation);
    create_models(workshop, species);
    return has_failed(workshop) ? NULL : vegetation;
}

static tuss_figure *create_figure(Workshop *workshop, tuss_figure_desc desc, tuss_team_paint team) {
    const Part *parts = workshop->parts.data;
    size_t most_vertices = 1;
    for (size_t i = 0; i < workshop->parts.count; i++)
        most_vertices = parts[i].vertices.count > most_vertices ? parts[i].vertices.count : most_vertices;
    tuss_figure_mesh *meshes = workshop_allocate(workshop, workshop->parts.count + 1, sizeof *meshes);
    float *weights = workshop_allocate(workshop, most_vertices, sizeof *weights);
    tuss_figure *figure = NULL;
    if (meshes && weights) {
        for (size_t i = 0; i < most_vertices; i++)
            weights[i] = 1;
        for (size_t i = 0; i < workshop->parts.count; i++)
            meshes[i] = (tuss_figure_mesh){describe_part(&parts[i]), parts[i].joints.data, weights, 1, .team = team};
        desc.meshes = meshes;
        desc.mesh_count = workshop->parts.count;
        workshop->result = tuss_figure_create(workshop->renderer, &desc, &figure);
    }
    free(meshes);
    free(weights);
    return figure;
}

tuss_crowd *workshop_crowd(Workshop *workshop, tuss_figure_desc desc, tuss_team_paint team, size_t count) {
    tuss_figure *figure = create_figure(workshop, desc, team);
    tuss_crowd *crowd = NULL;
    if (!has_failed(workshop))
        workshop->result = tuss_crowd_create(&(tuss_crowd_desc){figure, count}, &crowd);
    const Part *parts = workshop->parts.data;
    for (size_t i = 0; i < workshop->parts.count; i++) {
        workshop->tally.model_triangles += parts[i].indices.count;
        workshop->tally.instance_triangles += count * parts[i].indices.count;
    }
    workshop->tally.units += count;
    free_parts(workshop);
    workshop->pen = fresh_pen;
    return crowd;
}

static void add_instances(Workshop *workshop) {
    List *instances = &workshop->instances;
    if (!has_failed(workshop))
        workshop->result =
            tuss_instance_add(tuss_renderer_get_scene(workshop->renderer), instances->data, 0, instances->count, NULL);
    instances->count = 0;
}

void workshop_place(Workshop *workshop, Model model, const tuss_transform *transform) {
    if (model >= workshop->created_models && !has_failed(workshop))
        create_models(workshop, NULL);
    if (workshop->instances.count == INSTANCE_BATCH)
        add_instances(workshop);
    tuss_instance_desc *instance = push(workshop, &workshop->instances, sizeof *instance);
    if (!instance)
        return;
    const ModelEntry *entry = (const ModelEntry *)workshop->models.data + model;
    *instance = (tuss_instance_desc){.transform = *transform, .model = entry->id, .flags = workshop->instance_flags};
    workshop->tally.instance_triangles += entry->triangles;
}

void workshop_place_upright(Workshop *workshop, Model model, vec3s position, float yaw, vec3s scale) {
    tuss_transform transform = {
        .position = {position.x, position.y, position.z},
        .rotation = {0, sinf(yaw / 2), 0, cosf(yaw / 2)},
        .scale = {scale.x, scale.y, scale.z},
    };
    workshop_place(workshop, model, &transform);
}

void workshop_close(Workshop *workshop) {
    add_instances(workshop);
    free_parts(workshop);
    free(workshop->parts.data);
    free(workshop->models.data);
    free(workshop->instances.data);
}
