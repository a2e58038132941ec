/* Fits the sun's cascades to cameras.
 *
 * A cascade covers a sphere around one range of distances. The sphere's size follows from the projection alone, and
 * its map moves in whole texels, so shadows stand still as the camera moves and turns. A cascade is a view whose eye is
 * its camera's, so the two share a world, and an instance is as far from one as from the other. */
#include "render/renderer.h"

#include "base/transform.h"

extern const GpuShader shader_follow_budgets;

enum {
    DEFAULT_SIZE = 2048,
    LEAST_DEFAULT_SIZE = 256,
    IMAGE_SIDE = 8192,  /* on any device; with more memory, up to twice as much */
    MEMORY_SHARES = 16, /* of which the image takes one; its pyramid and lists can take two more */
    BORDER = 8,         /* texels around the sphere, for the filter and for lifting points off their surfaces */
    SEARCH_STEPS = 24,
};

#define DEFAULT_DISTANCE 500.0

/* Of the distances at which one cascade and the one before it end, in perspective. */
#define SPLIT_RATIO 3.5

/* How far toward the sun casters are found, in metres. Coarse depths must also tell half a texel. */
#define CASTER_REACH 16000.0
#define COARSE_REACH_TEXELS 0x1p20

typedef struct Vector3 {
    double x, y, z;
} Vector3;

/* A line of sight, in the camera's space. */
typedef struct Ray {
    Vector3 origin, direction;
    double length; /* to the far plane */
} Ray;

enum { CENTRAL_RAY = 4, RAY_COUNT };

static double dot(Vector3 a, Vector3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static Vector3 step_along(Vector3 from, Vector3 direction, double distance) {
    return (Vector3){from.x + direction.x * distance, from.y + direction.y * distance, from.z + direction.z * distance};
}

static double distance_between(Vector3 a, Vector3 b) {
    Vector3 difference = step_along(a, b, -1);
    return sqrt(dot(difference, difference));
}

static uint32_t size_for(const tuss_device *device, const tuss_view_desc *desc) {
    uint32_t size = LEAST_DEFAULT_SIZE;
    while (size < DEFAULT_SIZE && size < 2 * MAX(desc->width, desc->height))
        size *= 2;
    return MIN(desc->shadows.size > 0 ? desc->shadows.size : size, device->limits.texture_side / 2);
}

static GpuRect block_of(const Camera *camera) {
    uint32_t count = camera->cascade_count;
    return (GpuRect){.width = MIN(count, 2) * camera->cascade_size,
                     .height = DIVIDE_UP(count, 2) * camera->cascade_size};
}

/* Past this size, cameras take turns. */
static GpuRect largest_image(const tuss_device *device) {
    const uint64_t square_bytes = sizeof(float) * IMAGE_SIDE * IMAGE_SIDE;
    uint64_t memory =
        MIN(device->info.memory_bytes, device->limits.memory_bytes ? device->limits.memory_bytes : UINT64_MAX);
    uint64_t squares = memory / MEMORY_SHARES / square_bytes;
    return (GpuRect){.width = MIN(squares < 4 ? IMAGE_SIDE : 2 * IMAGE_SIDE, device->limits.texture_side),
                     .height = MIN(squares < 2 ? IMAGE_SIDE : 2 * IMAGE_SIDE, device->limits.texture_side)};
}

void cascades_place(tuss_renderer *renderer) {
    Light *light = &renderer->light;
    const float *sun = light_in_force(light)->sun;
    bool shines = sun[0] + sun[1] + sun[2] > 0 && !renderer->desc.plain && !renderer->desc.no_shadows;
    GpuRect image = largest_image(renderer->device);
    GpuRect next = {0}; /* its height is that of the row so far */
    light->shadows.width = light->shadows.height = 0;
    for (Camera *camera = renderer->cameras.data; camera < renderer->cameras.data + renderer->cameras.count; camera++) {
        const tuss_view_desc *desc = &camera->view->desc;
        if (!shines || desc->shadows.off)
            continue;
        camera->cascade_count = desc->shadows.cascades > 0 ? desc->shadows.cascades : TUSS_CASCADE_LIMIT;
        camera->cascade_size = size_for(renderer->device, desc);
        GpuRect block = block_of(camera);
        if (next.x > 0 && next.x + block.width > image.width)
            next = (GpuRect){0, next.y + next.height};
        camera->starts_group = next.y > 0 && next.y + block.height > image.height;
        if (camera->starts_group)
            next = (GpuRect){0};
        camera->shadow_x = next.x;
        camera->shadow_y = next.y;
        next.x += block.width;
        next.height = MAX(next.height, block.height);
        light->shadows.width = MAX(light->shadows.width, next.x);
        light->shadows.height = MAX(light->shadows.height, next.y + next.height);
    }
    light->has_shadows = light->shadows.width > 0;
}

/* Also gives the point's w, which is 0 at infinity. */
static Vector3 unproject(const tuss_view *view, double x, double y, double depth, double *w) {
    const double *inverse = view->view_from_clip;
    double point[4];
    for (int i = 0; i < 4; i++)
        point[i] = inverse[i] * x + inverse[4 + i] * y + inverse[8 + i] * depth + inverse[12 + i];
    *w = point[3];
    return (Vector3){point[0] / point[3], point[1] / point[3], point[2] / point[3]};
}

/* It starts on the near plane. */
static Ray ray_through(const tuss_view *view, double x, double y) {
    double near_w;
    double w;
    Ray ray = {unproject(view, x, y, 1, &near_w)};
    Vector3 deeper = unproject(view, x, y, 0.75, &w);
    ray.direction =
        step_along((Vector3){0}, step_along(deeper, ray.origin, -1), 1 / distance_between(deeper, ray.origin));
    Vector3 end = unproject(view, x, y, 0, &w);
    ray.length = w / near_w > 1e-12 ? distance_between(end, ray.origin) : INFINITY;
    return ray;
}

/* The two ends of a range of each ray: how far they are along the central one, and their squared distances from it. */
typedef struct Ends {
    double along[2 * RAY_COUNT], squared_aside[2 * RAY_COUNT];
} Ends;

static double squared_radius(const Ends *ends, double center) {
    double greatest = 0;
    for (int i = 0; i < 2 * RAY_COUNT; i++) {
        double squared = (ends->along[i] - center) * (ends->along[i] - center) + ends->squared_aside[i];
        greatest = MAX(greatest, squared);
    }
    return greatest;
}

/* The least sphere on the central ray that holds a range of every ray, by ternary search. Returns its radius. */
static double fit_sphere(const Ray rays[RAY_COUNT], const double range[2], Vector3 *center) {
    const Ray *axis = &rays[CENTRAL_RAY];
    Ends ends;
    for (int i = 0; i < 2 * RAY_COUNT; i++) {
        Vector3 end = step_along(step_along(rays[i / 2].origin, rays[i / 2].direction, range[i % 2]), axis->origin, -1);
        ends.along[i] = dot(end, axis->direction);
        ends.squared_aside[i] = dot(end, end) - ends.along[i] * ends.along[i];
    }
    double low = 0;
    double high = range[1];
    for (int step = 0; step < SEARCH_STEPS; step++) {
        double third = (high - low) / 3;
        if (squared_radius(&ends, low + third) < squared_radius(&ends, high - third))
            high -= third;
        else
            low += third;
    }
    *center = step_along(axis->origin, axis->direction, low);
    return sqrt(squared_radius(&ends, low));
}

/* Where a cascade ends, or with -1 where the first begins. */
static double split(const Camera *camera, const Ray rays[RAY_COUNT], int cascade) {
    double longest = 0;
    for (const Ray *ray = rays; ray < rays + RAY_COUNT; ray++)
        longest = MAX(longest, ray->length);
    float given = camera->view->desc.shadows.distance;
    double distance = MIN(given > 0 ? given : DEFAULT_DISTANCE, longest);
    double count = camera->cascade_count;
    bool is_parallel = camera->view->clip_from_view[11] == 0;
    return distance * (is_parallel || cascade < 0 ? (cascade + 1) / count : pow(SPLIT_RATIO, cascade + 1 - count));
}

/* A cascade, in the sun's space around the camera's eye. */
typedef struct Map {
    Vector3 center;
    double radius, half_side, texel;
    double farthest, depth; /* the far plane's z, and how far the near plane is from it */
} Map;

/* The columns are the sun's axes, and z is toward it. */
typedef struct SunSpace {
    float rotation[4];
    Vector3 x, y, z;
} SunSpace;

static Vector3 column(const double values[3]) {
    return (Vector3){values[0], values[1], values[2]};
}

static SunSpace sun_space(const Light *light) {
    float3 toward = light_toward_sun(light);
    tuss_camera looking = {0};
    tuss_camera_look_at(&looking, (double[]){toward.x, toward.y, toward.z}, (double[]){0, 0, 0});
    double basis[3][3];
    basis_from_rotation(looking.rotation, basis);
    const float *q = looking.rotation;
    return (SunSpace){{q[0], q[1], q[2], q[3]}, column(basis[0]), column(basis[1]), column(basis[2])};
}

/* Moves an offset from the eye along one of the sun's axes to the world's nearest line of texels. */
static double snap(Vector3 axis, Vector3 eye, Vector3 offset, double texel) {
    return dot(axis, offset) - remainder(dot(axis, eye) + dot(axis, offset), texel);
}

static Map lay_map(const tuss_device *device, const Camera *camera, const SunSpace *sun, Vector3 center,
                   double radius) {
    Vector3 eye = column(camera->view->desc.camera.position);
    Map map = {.radius = radius, .texel = 2 * radius / (camera->cascade_size - 2 * BORDER)};
    map.half_side = map.texel * camera->cascade_size / 2;
    map.center =
        (Vector3){snap(sun->x, eye, center, map.texel), snap(sun->y, eye, center, map.texel), dot(sun->z, center)};
    map.farthest = map.center.z - map.half_side;
    bool is_coarse = !gpu_can(device, TUSS_CAPABILITY_CLIP_CONTROL);
    map.depth = 2 * map.half_side + MIN(CASTER_REACH, is_coarse ? COARSE_REACH_TEXELS * map.texel : INFINITY);
    return map;
}

static tuss_result aim_view(Camera *camera, uint32_t cascade, const SunSpace *sun, Map map) {
    const tuss_view_desc *own = &camera->view->desc;
    const float *q = sun->rotation;
    tuss_view_desc desc = {
        .width = camera->cascade_size,
        .height = camera->cascade_size,
        .camera = {{own->camera.position[0], own->camera.position[1], own->camera.position[2]},
                   {q[0], q[1], q[2], q[3]},
                   TUSS_PROJECTION_MATRIX},
        .culling = own->culling,
        .lod_error = own->lod_error,
        .layer_mask = own->layer_mask,
        .triangle_budget = own->triangle_budget, /* which its camera settles */
        .no_history = own->no_history,
        .casters_only = true,
    };
    float *clip = desc.camera.clip_from_view;
    clip[0] = clip[5] = (float)(1 / map.half_side);
    clip[10] = (float)(1 / map.depth);
    clip[12] = (float)(-map.center.x / map.half_side);
    clip[13] = (float)(-map.center.y / map.half_side);
    clip[14] = (float)(-map.farthest / map.depth);
    clip[15] = 1;
    tuss_view **view = &camera->companion->cascades[cascade];
    return *view ? tuss_view_set(*view, &desc) : tuss_view_create(camera->view->scene, &desc, view);
}

static Cascade describe(const CullView *placed, Vector3 center, Map map) {
    View record = view_make_record(placed->view);
    float half = (float)record.width / 2;
    Cascade cascade = {
        .sphere = make4((float)center.x, (float)center.y, (float)center.z, (float)map.radius),
        .map_from_world = {scale4(record.clip_from_world.x, half), scale4(record.clip_from_world.y, half),
                           record.clip_from_world.z},
        .texel = (float)map.texel,
        .error = record.lod_error * (float)map.texel,
        .budget.x = 1,
    };
    cascade.map_from_world =
        affine_moved(cascade.map_from_world, make3((float)placed->x + half, (float)placed->y + half, 0));
    return cascade;
}

static tuss_result gather_camera(tuss_renderer *renderer, Camera *camera, const SunSpace *sun) {
    Light *light = &renderer->light;
    Ray rays[RAY_COUNT];
    for (int i = 0; i < RAY_COUNT; i++)
        rays[i] = i == CENTRAL_RAY ? ray_through(camera->view, 0, 0)
                                   : ray_through(camera->view, i & 1 ? 1 : -1, i & 2 ? 1 : -1);
    double basis[3][3];
    basis_from_rotation(camera->view->desc.camera.rotation, basis);

    camera->first_cascade = (uint32_t)light->table.count;
    TRY(gpu_table_reserve(renderer->device, &light->table, light->table.count + TUSS_CASCADE_LIMIT * CASCADE_VECTORS));
    for (uint32_t i = 0; i < camera->cascade_count; i++) {
        Vector3 seen;
        double range[2] = {split(camera, rays, (int)i - 1), split(camera, rays, (int)i)};
        double radius = fit_sphere(rays, range, &seen) / (1 - CASCADE_BLEND);
        Vector3 center = step_along((Vector3){0}, column(basis[0]), seen.x);
        center = step_along(step_along(center, column(basis[1]), seen.y), column(basis[2]), seen.z);
        Map map = lay_map(renderer->device, camera, sun, center, radius);
        TRY(aim_view(camera, i, sun, map));

        tuss_view *view = camera->companion->cascades[i];
        CullView placed = {.view = view,
                           .x = camera->shadow_x + i % 2 * camera->cascade_size,
                           .y = camera->shadow_y + i / 2 * camera->cascade_size,
                           .has_cut = camera->has_cut || view_has_cut(view),
                           .leader = camera->view};
        TRY(ARRAY_PUSH(&renderer->device->host, light->shadows.views, placed));
        *(Cascade *)gpu_table_append(&light->table, CASCADE_VECTORS) = describe(&placed, center, map);
    }
    return TUSS_OK;
}

tuss_result cascades_gather(tuss_renderer *renderer, CameraGroup group) {
    renderer->light.shadows.views.count = 0;
    SunSpace sun = sun_space(&renderer->light);
    for (Camera *camera = group.first; camera < group.end; camera++)
        if (camera->cascade_count > 0)
            TRY(gather_camera(renderer, camera, &sun));
    return TUSS_OK;
}

tuss_result cascades_follow_budgets(tuss_renderer *renderer) {
    const Culler *culler = &renderer->canvas.culler;
    const LodMemory *memory = &renderer->scene->lod_memory;
    GpuTable *table = &renderer->light.table;
    if (!culler->has_budgets || renderer->light.shadows.views.count == 0)
        return TUSS_OK;
    if (!culler->is_on_cpu) {
        BudgetParameters parameters = {(uint32_t)culler->views.count};
        GpuArguments arguments = {
            {{GPU_READ, memory->buffer}, gpu_write_table(table->buffer), gpu_table_binding(&culler->views)},
            &parameters,
            sizeof parameters};
        gpu_dispatch(
            renderer->device,
            &(GpuDispatch){&shader_follow_budgets, arguments, {DIVIDE_UP(parameters.view_count, CULL_GROUP_SIZE)}});
        return TUSS_OK;
    }
    for (const View *view = culler_view(culler, 0); view < culler_view(culler, culler->views.count); view++)
        for (uint32_t i = 0; i < view->cascade_count && view->triangle_budget > 0; i++) {
            Cascade *cascade = gpu_table_edit(table, view->first_cascade + i * CASCADE_VECTORS, CASCADE_VECTORS);
            cascade->budget = cascade_budget(*view, memory->words.data[view->lod_at + LOD_STEP_AT]);
        }
    return gpu_table_upload(renderer->device, table);
}
