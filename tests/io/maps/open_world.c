#include "io/maps/open_world.h"

tuss_world *world;

void close_world(void) {
    tuss_world_close(world);
    world = NULL;
}

int world_leave(void **state) {
    close_world();
    return map_leave(state);
}
