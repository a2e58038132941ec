/* Mirrors and repeats a heightmap into a square of 16-bit samples: tussock-bench-tile HEIGHTMAP SIDE OUTPUT.r16
 * It prints the options that give the result the heightmap's own spacing and heights. */
#include "tiling.h"

#include <tussock/image.h>

int main(int count, char **arguments) {
    uint32_t side = count == 4 ? side_from(arguments[2]) : 0;
    if (side == 0) {
        (void)fprintf(stderr, "usage: %s HEIGHTMAP SIDE OUTPUT.r16\n", arguments[0]);
        return 2;
    }
    const tuss_host host = {.user = stderr, .log = print};
    tuss_terrain_desc desc = tile_heightmap(&host, arguments[1], side);
    need(tuss_file_save(&host, desc.heights.values, sizeof(uint16_t) * side * side, arguments[3]));
    printf("--spacing %.9g,%.9g --height-range %.9g:%.9g\n", desc.spacing[0], desc.spacing[1], desc.heights.offset,
           desc.heights.offset + UINT16_MAX * desc.heights.scale);
    free((void *)desc.heights.values);
    return EXIT_SUCCESS;
}
