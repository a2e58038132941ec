/* Heights, normals and rays on the full-detail surface. */
#include "terrain/terrain.h"

/* In cells. A ray that passes between two triangles within rounding meets both. */
#define SLACK 1e-7

/* Returns false outside the field. The last sample belongs to the cell before it. */
static bool locate(double metres, double spacing, uint32_t last, uint32_t *cell, float *share) {
    double place = metres / spacing;
    if (!(place >= -SLACK && place <= last + SLACK))
        return false;
    *cell = MIN((uint32_t)MAX(place, 0), last - 1);
    *share = (float)(place - *cell);
    return true;
}

bool tuss_terrain_desc_get_height(const tuss_terrain_desc *desc, double x, double z, double *y) {
    const tuss_heights *given = &desc->heights;
    HeightPoint at;
    if (!given->values || given->width < 2 || given->height < 2 ||
        !locate(x - desc->origin[0], given_spacing(desc, 0), given->width - 1, &at.column, &at.across) ||
        !locate(z - desc->origin[2], given_spacing(desc, 1), given->height - 1, &at.row, &at.down))
        return false;
    double first = given_height(given, at.column, at.row);
    float4 corners = make4(0, (float)(given_height(given, at.column + 1, at.row) - first),
                           (float)(given_height(given, at.column, at.row + 1) - first),
                           (float)(given_height(given, at.column + 1, at.row + 1) - first));
    double height = desc->origin[1] + first + height_rise(corners, at.across, at.down);
    if (!isnan(height))
        *y = height;
    return !isnan(height);
}

/* How much a triangle rises across its cell and down it. */
static void triangle_rises(float4 corners, bool is_right, double rises[2]) {
    rises[0] = is_right ? (double)corners.y - corners.x : (double)corners.w - corners.z;
    rises[1] = is_right ? (double)corners.w - corners.y : (double)corners.z - corners.x;
}

static void store_normal(float slope_x, float slope_z, float stored[3]) {
    float3 normal = height_normal(slope_x, slope_z);
    stored[0] = normal.x;
    stored[1] = normal.y;
    stored[2] = normal.z;
}

static void find_normals(const Heights *heights, HeightPoint at, bool is_right, tuss_ground *ground) {
    double rises[2];
    triangle_rises(height_corners(heights->words, heights->field, heights->levels[0], at.column, at.row), is_right,
                   rises);
    store_normal((float)(rises[0] * heights->scale / heights->spacing[0]),
                 (float)(rises[1] * heights->scale / heights->spacing[1]), ground->normal);
    float3 smooth = height_smooth(heights->words, heights->field, heights->levels[0], at);
    store_normal(smooth.x, smooth.z, ground->smooth_normal);
}

bool heights_locate(const Heights *heights, double x, double z, HeightPoint *at) {
    return locate(x - heights->origin[0], heights->spacing[0], heights->field.last_column, &at->column, &at->across) &&
           locate(z - heights->origin[2], heights->spacing[1], heights->field.last_row, &at->row, &at->down) &&
           !height_lacks_cell(heights->words, heights->field, heights->levels[0], at->column, at->row);
}

bool tuss_terrain_get_ground(const tuss_terrain *terrain, double x, double z, tuss_ground *ground) {
    const Heights *heights = &terrain->heights;
    HeightPoint at;
    if (!heights_locate(heights, x, z, &at))
        return false;
    float4 corners = height_corners(heights->words, heights->field, heights->levels[0], at.column, at.row);
    double value = (double)corners.x + height_rise(corners, at.across, at.down);
    *ground = (tuss_ground){{x, heights->origin[1] + value * heights->scale, z}};
    find_normals(heights, at, at.across >= at.down, ground);
    return true;
}

/* In cells along x and z, and in values along y. Each step is for one metre of the ray. */
typedef struct Ray {
    const tuss_terrain *terrain;
    double start[3], step[3];
    double reach; /* or the nearest hit so far */
    bool has_hit, is_right;
    HeightPoint hit;
} Ray;

/* Distances along a ray. */
typedef struct Stretch {
    double near, far;
} Stretch;

static Stretch between(const Ray *ray, Stretch stretch, int axis, double low, double high) {
    double start = ray->start[axis];
    double step = ray->step[axis];
    if (step == 0)
        return start >= low && start <= high ? stretch : (Stretch){1, 0};
    double first = ((step > 0 ? low : high) - start) / step;
    double second = ((step > 0 ? high : low) - start) / step;
    return (Stretch){MAX(stretch.near, first), MIN(stretch.far, second)};
}

static void meet_cell(Ray *ray, uint32_t column, uint32_t row) {
    const Heights *heights = &ray->terrain->heights;
    float4 corners = height_corners(heights->words, heights->field, heights->levels[0], column, row);
    double x = ray->start[0] - column;
    double z = ray->start[2] - row;
    for (int is_right = 0; is_right < 2; is_right++) {
        double rises[2];
        triangle_rises(corners, is_right, rises);
        double closing = ray->step[0] * rises[0] + ray->step[2] * rises[1] - ray->step[1];
        double distance = (ray->start[1] - corners.x - x * rises[0] - z * rises[1]) / closing;
        double across = x + distance * ray->step[0];
        double down = z + distance * ray->step[2];
        double more = is_right ? across : down;
        double less = is_right ? down : across;
        if (!(distance >= 0 && distance <= ray->reach && less >= -SLACK && more <= 1 + SLACK && less <= more + SLACK) ||
            height_lacks_cell(heights->words, heights->field, heights->levels[0], column, row))
            continue;
        ray->reach = distance;
        ray->has_hit = true;
        ray->is_right = is_right;
        ray->hit = (HeightPoint){column, row, (float)across, (float)down};
    }
}

/* The first cell and the end of those from `first` to `end` that a stretch passes along one axis. */
static void passed_cells(const Ray *ray, Stretch stretch, int axis, uint32_t *first, uint32_t *end) {
    double near = ray->start[axis] + stretch.near * ray->step[axis];
    double far = ray->start[axis] + stretch.far * ray->step[axis];
    *end = (uint32_t)MIN(MAX(MAX(near, far) + SLACK + 1, *first), *end);
    *first = (uint32_t)MIN(MAX(MIN(near, far) - SLACK, *first), *end);
}

static void meet_cells(Ray *ray, Stretch stretch, Area cells) {
    passed_cells(ray, stretch, 0, &cells.x, &cells.end_x);
    for (uint32_t column = cells.x; column < cells.end_x; column++) {
        Area rows = cells;
        passed_cells(ray, between(ray, stretch, 0, column - SLACK, column + 1 + SLACK), 2, &rows.z, &rows.end_z);
        for (uint32_t row = rows.z; row < rows.end_z; row++)
            meet_cell(ray, column, row);
    }
}

static void meet_node(Ray *ray, PatchPlace place) {
    const tuss_terrain *terrain = ray->terrain;
    if (!tree_has(terrain->tree, place))
        return;
    const HeightField *field = &terrain->heights.field;
    const PatchNode *node = terrain_node(terrain, place);
    Area cells = area_overlap(area_under(place, place.level + terrain->tree.patch_shift),
                              (Area){0, 0, field->last_column, field->last_row});
    double rounding = ROUNDING * (1 + MAX(-node->low, node->high));
    Stretch stretch = between(ray, (Stretch){0, ray->reach}, 0, cells.x - SLACK, cells.end_x + SLACK);
    stretch = between(ray, stretch, 2, cells.z - SLACK, cells.end_z + SLACK);
    stretch = between(ray, stretch, 1, (node->low - rounding) / field->scale, (node->high + rounding) / field->scale);
    if (stretch.near > stretch.far)
        return;
    if (place.level == 0) {
        meet_cells(ray, stretch, cells);
        return;
    }
    uint32_t nearest = (ray->step[0] < 0 ? 1u : 0) | (ray->step[2] < 0 ? 2u : 0);
    for (uint32_t i = 0; i < 4; i++)
        meet_node(ray, patch_place(place.level - 1, 2 * place.x + (i ^ nearest) % 2, 2 * place.z + (i ^ nearest) / 2));
}

bool tuss_terrain_cast_ray(const tuss_terrain *terrain, const double origin[3], const double direction[3], double reach,
                           tuss_ground *ground) {
    const Heights *heights = &terrain->heights;
    const double units[3] = {heights->spacing[0], heights->scale, heights->spacing[1]};
    double length = hypot(hypot(direction[0], direction[1]), direction[2]);
    Ray ray = {terrain, .reach = reach};
    for (int axis = 0; axis < 3; axis++) {
        ray.start[axis] = (origin[axis] - heights->origin[axis]) / units[axis];
        ray.step[axis] = direction[axis] / length / units[axis];
        if (!isfinite(ray.start[axis]) || !isfinite(ray.step[axis]) || !(reach >= 0))
            return false;
    }
    meet_node(&ray, tree_root(terrain));
    if (!ray.has_hit)
        return false;
    *ground = (tuss_ground){.distance = ray.reach};
    for (int axis = 0; axis < 3; axis++)
        ground->position[axis] = origin[axis] + direction[axis] / length * ray.reach;
    find_normals(heights, ray.hit, ray.is_right, ground);
    return true;
}
