/* The one world that a test has open. */
#ifndef TESTS_IO_MAPS_OPEN_WORLD_H
#define TESTS_IO_MAPS_OPEN_WORLD_H

#include "io/maps/support.h"

#include <tussock/world.h>

extern tuss_world *world;

void close_world(void);
int world_leave(void **state);

#endif
