#include "terrain/land.h"

#include <string.h>

Land land_flat(uint32_t width, uint32_t height, double spacing_x, double spacing_z) {
    float *heights = SCRATCH(float, (size_t)width *height);
    return (Land){{{heights, TUSS_HEIGHT_FLOAT, width, height}, .spacing = {spacing_x, spacing_z}, .id = LAND_ID},
                  width,
                  height,
                  heights};
}

Land land_rough(uint32_t width, uint32_t height, double spacing_x, double spacing_z, double steepness) {
    Land land = land_flat(width, height, spacing_x, spacing_z);
    Dice dice = {(uint64_t)width * height};
    double(*columns)[2] = scratch(width, sizeof *columns);
    for (int wave = 0; wave < 12; wave++) {
        double length = 4 * spacing_x * pow(1.5, wave);
        double heading = roll(&dice, 0, 2 * PI);
        double phase = roll(&dice, 0, 2 * PI);
        for (uint32_t column = 0; column < width; column++) {
            double angle = phase + 2 * PI * column * spacing_x * cos(heading) / length;
            double size = steepness * length / 16 * (wave < 5 ? 0.55 + 0.45 * sin(column / 40.0) : 1);
            columns[column][0] = size * sin(angle);
            columns[column][1] = size * cos(angle);
        }
        for (uint32_t row = 0; row < height; row++) {
            double angle = 2 * PI * row * spacing_z * sin(heading) / length;
            double cosine = cos(angle);
            double sine = sin(angle);
            for (uint32_t column = 0; column < width; column++)
                *land_sample(&land, column, row) += (float)(columns[column][0] * cosine + columns[column][1] * sine);
        }
    }
    return land;
}

void land_as_integers(Land *land, tuss_height_format format, double scale, double offset) {
    size_t stride = land->width + 3;
    uint16_t *values = SCRATCH(uint16_t, stride * land->height);
    uint8_t *holes = SCRATCH(uint8_t, (size_t)land->width * land->height);
    for (uint32_t row = 0; row < land->height; row++)
        for (uint32_t column = 0; column < land->width; column++) {
            float *height = land_sample(land, column, row);
            long value = isnan(*height) ? 0x8000 : lround((*height - offset) / scale);
            holes[height - land->heights] = (bool)isnan(*height);
            values[row * stride + column] = (uint16_t)value;
            *height = isnan(*height) ? NAN : (float)(offset + (double)value * scale);
        }
    land->desc.heights =
        (tuss_heights){values, format, land->width, land->height, stride * sizeof *values, scale, offset, holes};
}

tuss_terrain *land_create(const Land *land) {
    tuss_terrain *terrain = NULL;
    assert_ok(tuss_terrain_create(stage.renderer, &land->desc, &terrain));
    return terrain;
}

double land_height(const Land *land, double x, double z) {
    double u = (x - land->desc.origin[0]) / land->desc.spacing[0];
    double v = (z - land->desc.origin[2]) / land->desc.spacing[1];
    uint32_t column = (uint32_t)fmin(fmax(u, 0), land->width - 2);
    uint32_t row = (uint32_t)fmin(fmax(v, 0), land->height - 2);
    u -= column;
    v -= row;
    double first = *land_sample(land, column, row);
    double beside = *land_sample(land, column + 1, row);
    double below = *land_sample(land, column, row + 1);
    double last = *land_sample(land, column + 1, row + 1);
    return land->desc.origin[1] + (1 - fmax(u, v)) * first + fmax(u - v, 0) * beside + fmax(v - u, 0) * below +
           fmin(u, v) * last;
}

Vector land_point(const Land *land, double across, double down, double above) {
    double x = land->desc.origin[0] + across * (land->width - 1) * land->desc.spacing[0];
    double z = land->desc.origin[2] + down * (land->height - 1) * land->desc.spacing[1];
    return vector(x, land_height(land, x, z) + above, z);
}

Shape land_shape(const Land *land) {
    uint32_t width = land->width;
    Shape shape = {(size_t)width * land->height};
    shape.positions = scratch(shape.vertex_count, sizeof *shape.positions);
    shape.indices = SCRATCH(uint32_t, 6 * shape.vertex_count);
    for (uint32_t row = 0; row < land->height; row++)
        for (uint32_t column = 0; column < width; column++) {
            uint32_t at = row * width + column;
            const float *heights = land->heights + at;
            store_floats(
                vector(column * land->desc.spacing[0], isnan(*heights) ? 0 : *heights, row * land->desc.spacing[1]),
                shape.positions[at]);
            if (column + 1 == width || row + 1 == land->height ||
                isnan(heights[0] + heights[1] + heights[width] + heights[width + 1]))
                continue;
            const uint32_t corners[] = {at, at + width + 1, at + 1, at, at + width, at + width + 1};
            memcpy(shape.indices + shape.index_count, corners, sizeof corners);
            shape.index_count += COUNT_OF(corners);
        }
    return shape;
}

Window window_of(const tuss_view_desc *view) {
    const tuss_camera *camera = &view->camera;
    bool is_perspective = camera->projection == TUSS_PROJECTION_PERSPECTIVE;
    double top = is_perspective ? tan(camera->vertical_fov / 2.0) : camera->height / 2.0;
    double right = top * view->width / view->height;
    return (Window){is_perspective, -right, right, -top, top, camera->near_plane, INFINITY};
}

Vector point_shown(const tuss_view_desc *view, Picture picture, uint32_t column, uint32_t row) {
    Vector point = window_point(window_of(view), (column + 0.5) / picture.width, (row + 0.5) / picture.height,
                                picture.depths[pixel_at(picture, column, row)]);
    return plus(VECTOR_OF(view->camera.position), rotate(view->camera.rotation, point));
}

tuss_view_desc view_from(uint32_t width, uint32_t height, Vector eye, Vector target) {
    tuss_view_desc view = {width, height, {.vertical_fov = 1, .near_plane = 0.5f}};
    aim_camera(&view.camera, eye, target);
    return view;
}

tuss_view_desc view_of_map(uint32_t width, uint32_t height, Vector center, double pixel) {
    tuss_view_desc view = {width,
                           height,
                           {{center.x, center.y + 2000, center.z},
                            .projection = TUSS_PROJECTION_ORTHOGRAPHIC,
                            .height = (float)(pixel * height),
                            .far_plane = 4000}};
    set_rotation(view.camera.rotation, vector(1, 0, 0), -PI / 2);
    return view;
}
