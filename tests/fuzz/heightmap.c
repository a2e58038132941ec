/* Opens a bundle's heightmaps as one, and the first of them as a photograph and as a sky, which share its decoders. */
#include "fuzz/bundle.h"

#include <math.h>
#include <tussock/heightmap.h>
#include <tussock/panorama.h>

static void check_heights(const tuss_heightmap *heightmap) {
    tuss_heightmap_info info = tuss_heightmap_get_info(heightmap);
    tuss_terrain_desc desc = tuss_heightmap_describe(heightmap);
    size_t count = (size_t)info.width * info.height;
    touch(desc.heights.values, count * (desc.heights.format == TUSS_HEIGHT_FLOAT ? sizeof(float) : sizeof(uint16_t)));
    touch(desc.heights.holes, desc.heights.holes ? count : 0);
    require(info.spacing[0] > 0 && info.spacing[1] > 0, "the spacing is positive");
    require(info.height_min <= info.height_max && isfinite(desc.heights.scale), "the heights have a range");
}

static void drape(Bundle *bundle, const tuss_heightmap *heightmap, const char *path) {
    tuss_drape *picture;
    if (!bundle_check(bundle, tuss_drape_open(heightmap, path, &picture)))
        return;
    tuss_terrain_image image = tuss_drape_get(picture);
    touch(image.pixels, (size_t)image.width * image.height * 4);
    tuss_drape_close(picture);
}

static tuss_heightmap *open_paths(Bundle *bundle, const char *const *paths, size_t count, tuss_voids voids) {
    tuss_heightmap *heightmap;
    tuss_heightmap_desc desc = {bundle_host(bundle), paths, count, .voids = voids};
    if (bundle_check(bundle, tuss_heightmap_open(&desc, &heightmap)))
        check_heights(heightmap);
    return heightmap;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Bundle bundle = bundle_split(data, size);
    const char *paths[BUNDLE_FILE_LIMIT] = {bundle.files[bundle.count - 1].name};
    size_t count = 0;
    for (size_t i = 1; i < bundle.count; i++)
        if (tuss_heightmap_accepts(bundle.files[i].name))
            paths[count++] = bundle.files[i].name;
    tuss_heightmap *heightmap = open_paths(&bundle, paths, MAX(count, 1), (tuss_voids)(size % (TUSS_VOIDS_HOLE + 1)));
    if (!heightmap && bundle.count < BUNDLE_FILE_LIMIT) {
        bundle.files[bundle.count++] = (BundledFile){"plain.r8", {(const uint8_t *)"abcd", 4}};
        heightmap = open_paths(&bundle, (const char *[]){"plain.r8"}, 1, TUSS_VOIDS_AUTO);
    }
    if (heightmap)
        drape(&bundle, heightmap, paths[0]);
    tuss_heightmap_close(heightmap);

    tuss_host host = bundle_host(&bundle);
    tuss_panorama sky = {0};
    if (bundle_check(&bundle, tuss_panorama_load(&host, paths[0], &sky)))
        touch(sky.pixels, (size_t)sky.width * sky.height * 3 * sizeof(float));
    tuss_panorama_free(&host, &sky);
    return 0;
}

void fuzz_suggest(const Bundle *bundle, json_t *root) {
    (void)bundle;
    (void)root;
}
