/* A terrain of hills, or of a heightmap that is mirrored and repeated. */
#include "bench.h"

#include <tussock/heightmap.h>
#include <tussock/image.h>

enum { QUERIES = 200000, RAYS = 20000, EDITS = 10, HILL_SIDE = 1025 };

static uint32_t mirrored(uint32_t index, uint32_t count) {
    index %= count > 1 ? 2 * (count - 1) : 1;
    return index < count ? index : 2 * (count - 1) - index;
}

static void close_heightmap(void *heightmap) {
    tuss_heightmap_close(heightmap);
}

/* `low` and `high` get its range of heights. */
static tuss_terrain_desc open_tile(Bench *bench, double *low, double *high) {
    if (bench->options.input) {
        tuss_heightmap *heightmap;
        const tuss_heightmap_desc desc = {bench->host, &bench->options.input, 1, .voids = TUSS_VOIDS_FILL};
        need(bench, tuss_heightmap_open(&desc, &heightmap));
        hold(bench, close_heightmap, heightmap);
        *low = tuss_heightmap_get_info(heightmap).height_min;
        *high = tuss_heightmap_get_info(heightmap).height_max;
        return tuss_heightmap_describe(heightmap);
    }
    float *heights = allocate(bench, (size_t)HILL_SIDE * HILL_SIDE, sizeof *heights);
    for (int row = 0; row < HILL_SIDE; row++)
        for (int column = 0; column < HILL_SIDE; column++)
            heights[row * HILL_SIDE + column] = hill_height(column, row);
    *low = -30;
    *high = 30;
    return (tuss_terrain_desc){{heights, TUSS_HEIGHT_FLOAT, HILL_SIDE, HILL_SIDE}, .spacing = {1, 1}};
}

/* Of 16-bit samples. */
static tuss_terrain_desc repeat_tile(Bench *bench, uint32_t side) {
    double low;
    double high;
    tuss_terrain_desc desc = open_tile(bench, &low, &high);
    double scale = exp2(ceil(log2(fmax(high - low, 1) / UINT16_MAX))); /* a power of two keeps whole metres exact */
    uint16_t *values = allocate(bench, (size_t)side * side, sizeof *values);
    for (uint32_t row = 0; row < side; row++) {
        uint16_t *line = values + (size_t)row * side;
        uint32_t source = mirrored(row, desc.heights.height);
        if (source < row)
            memcpy(line, values + (size_t)source * side, side * sizeof *values);
        for (uint32_t column = 0; source == row && column < side; column++) {
            double y = low;
            if (column < desc.heights.width)
                tuss_terrain_desc_get_height(&desc, column * desc.spacing[0], row * desc.spacing[1], &y);
            line[column] = column < desc.heights.width ? (uint16_t)lround((y - low) / scale)
                                                       : line[mirrored(column, desc.heights.width)];
        }
    }
    desc.heights = (tuss_heights){values, TUSS_HEIGHT_UINT16, side, side, .scale = scale, .offset = low};
    return desc;
}

static void time_queries(Bench *bench, const tuss_terrain *terrain) {
    tuss_terrain_info info = tuss_terrain_get_info(terrain);
    tuss_ground ground;
    double start = now_ms();
    for (size_t i = 0; i < QUERIES; i++) {
        double x = uniform(bench, 0, info.bounds_max[0]);
        tuss_terrain_get_ground(terrain, x, uniform(bench, 0, info.bounds_max[2]), &ground);
    }
    note(bench, "a height with its normals", "us", 1e3 * (now_ms() - start) / QUERIES);
    start = now_ms();
    for (size_t i = 0; i < RAYS; i++) {
        double x = uniform(bench, 0, info.bounds_max[0]);
        const double origin[3] = {x, info.bounds_max[1], uniform(bench, 0, info.bounds_max[2])};
        tuss_terrain_cast_ray(terrain, origin, (const double[]){cos((double)i), -0.1, sin((double)i)}, INFINITY,
                              &ground);
    }
    note(bench, "a ray that falls by 1 in 10", "us", 1e3 * (now_ms() - start) / RAYS);
}

static void time_edits(Bench *bench, tuss_terrain *terrain, tuss_heights heights, uint32_t side) {
    uint32_t room = heights.width - side;
    heights.row_stride = heights.width * sizeof(uint16_t);
    heights.width = heights.height = side;
    double bytes = 0;
    double start = now_ms();
    for (size_t i = 0; i < EDITS; i++) {
        uint32_t column = (uint32_t)uniform(bench, 0, room);
        need(bench, tuss_terrain_edit(terrain, column, (uint32_t)uniform(bench, 0, room), &heights));
        need(bench, tuss_renderer_draw(bench->renderer, NULL, 0));
        for (tuss_frame_stats stats; tuss_renderer_take_stats(bench->renderer, &stats);)
            bytes = fmax(bytes, (double)stats.uploaded_bytes);
    }
    note(bench, format("an edit of %u x %u", side, side).text, "ms", (now_ms() - start) / EDITS);
    note(bench, format("an edit of %u x %u: uploaded", side, side).text, "kB", bytes / 1e3);
}

/* It leaves the samples in the folder, and beside them the options that the tool needs for them. */
static void time_file(Bench *bench, const tuss_terrain_desc *desc) {
    const tuss_heights *heights = &desc->heights;
    Text path = path_for(bench, ".r16");
    Text spacing = format("%.9g,%.9g", desc->spacing[0], desc->spacing[1]);
    Text range = format("%.9g:%.9g", heights->offset, heights->offset + UINT16_MAX * heights->scale);
    Text options = format("--spacing %s --height-range %s\n", spacing.text, range.text);
    need(bench,
         tuss_file_save(&bench->host, heights->values, sizeof(uint16_t) * heights->width * heights->height, path.text));
    need(bench, tuss_file_save(&bench->host, options.text, strlen(options.text), path_for(bench, ".options").text));
    Text size = format("%ux%u", heights->width, heights->height);
    Text picture = path_for(bench, "-tool.png");
    const char *const line[] = {"render",   path.text,    "--spacing", spacing.text,   "--height-range",
                                range.text, "--map-size", size.text,   "--byte-order", "little",
                                "-o",       picture.text, NULL};
    if (!bench->is_large) /* so that the driver's cache is warm */
        time_tool(bench, NULL, line);
    time_tool(bench, "tussock render", line);
}

static void time_terrain(Bench *bench) {
    uint32_t side = (uint32_t)round(sqrt((double)bench->size)) + 1;
    tuss_terrain_desc desc = repeat_tile(bench, side);
    open_stage(bench, (tuss_renderer_desc){.plain = true});
    tuss_terrain *terrain;
    TIME(bench, "creating", tuss_terrain_create(bench->renderer, &desc, &terrain));
    tuss_terrain_info info = tuss_terrain_get_info(terrain);
    tuss_ground ground = {0};
    tuss_terrain_get_ground(terrain, info.bounds_max[0] / 2, info.bounds_max[2] * 0.9, &ground);
    ground.position[1] += 50;
    look_at(bench, ground.position, (const double[]){ground.position[0], ground.position[1] - 50, 0}, 0);
    time_frames(bench, NULL, NULL);
    if (!bench->is_repeat)
        time_queries(bench, terrain);
    for (uint32_t edit = 1; edit <= 1024 && edit <= side; edit *= 32)
        time_edits(bench, terrain, desc.heights, edit);
    time_file(bench, &desc);
}

const Case terrain_cases[] = {{"terrain", 8192 * 8192, "cells", time_terrain}, {0}};
