#include "support/target.h"

#include "base/array.h"

#include <stdlib.h>
#include <string.h>

/* Vulkan 1.1 and OpenGL ES 3.1 both promise 128 MiB of a storage buffer. Vulkan promises images of 4,096 pixels a side,
 * and OpenGL ES 2,048. Timestamps stay on, since the tests of the statistics read them. */
enum {
    LEAST_BINDING = 1 << 27,
    OPTIONAL = TUSS_CAPABILITY_ALL & ~(TUSS_CAPABILITY_COMPUTE | TUSS_CAPABILITY_TIMESTAMPS),
};

#define TIER(number) .forces_tier = true, .tier = (number)
#define LEAST(side) .disabled = OPTIONAL, .binding_limit = LEAST_BINDING, .texture_limit = (side)

const Target targets[] = {
    {"best", false},
    {"tier-0", true, {TIER(0)}},
    {"tier-1", true, {TIER(1)}},
    {"tier-1-least", true, {TIER(1), LEAST(4096)}},
    {"tier-2", true, {TIER(2)}},
    {"tier-2-least", true, {TIER(2), LEAST(2048)}},
    {"tier-3", true, {TIER(3)}},
};
const size_t target_count = COUNT_OF(targets);

const Target *find_target(const char *name) {
    for (const Target *target = targets; target < targets + target_count; target++)
        if (strcmp(target->name, name) == 0)
            return target;
    return NULL;
}

const Target *chosen_target(void) {
    const char *name = getenv("TUSSOCK_TEST_TARGET");
    return name ? find_target(name) : targets;
}
