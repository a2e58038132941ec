#include "demos/paint.h"

#include <stdlib.h>

static void store(uint8_t pixel[4], vec3s color, bool is_hole) {
    for (int i = 0; i < 3; i++)
        pixel[i] = (uint8_t)(glm_clamp_zo(color.raw[i]) * 255 + 0.5f);
    pixel[3] = is_hole ? 0 : 255;
}

static void store_normals(uint8_t *pixels, const float *heights, size_t width, size_t height) {
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++) {
            float leftward = heights[y * width + (x + width - 1) % width] - heights[y * width + (x + 1) % width];
            float downward = heights[(y + 1) % height * width + x] - heights[(y + height - 1) % height * width + x];
            vec3s normal = glms_normalize(xyz(leftward, downward, 2 / (float)width));
            store(pixels + 4 * (y * width + x), plus(times(normal, 0.5f), grey(0.5f)), false);
        }
}

tuss_texture paint(Workshop *workshop, Painting painting, tuss_texture *normals) {
    size_t count = (size_t)painting.width * painting.height;
    uint8_t *pixels = workshop_allocate(workshop, count, 4);
    float *heights = normals ? workshop_allocate(workshop, count, sizeof *heights) : NULL;
    for (uint32_t y = 0; pixels && y < painting.height; y++)
        for (uint32_t x = 0; x < painting.width; x++) {
            float u = ((float)x + 0.5f) / (float)painting.width;
            Texel texel = painting.painter(painting.context, u, ((float)y + 0.5f) / (float)painting.height);
            size_t index = (size_t)y * painting.width + x;
            store(pixels + 4 * index, texel.color, texel.is_hole);
            if (heights)
                heights[index] = texel.height;
        }
    tuss_texture_desc desc = {.pixels = pixels, .width = painting.width, .height = painting.height};
    tuss_texture colors = workshop_texture(workshop, &desc);
    if (pixels && heights) {
        store_normals(pixels, heights, painting.width, painting.height);
        desc.is_data = true;
        *normals = workshop_texture(workshop, &desc);
    }
    free(pixels);
    free(heights);
    return colors;
}
