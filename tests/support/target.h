/* The kinds of device that the GPU tests run on. */
#ifndef TESTS_SUPPORT_TARGET_H
#define TESTS_SUPPORT_TARGET_H

#include <tussock/device.h>

typedef struct Target {
    const char *name;
    bool has_lists_only;
    tuss_device_desc desc;
} Target;

extern const Target targets[];
extern const size_t target_count;

/* NULL if there is none of that name. */
const Target *find_target(const char *name);

/* Likewise, by $TUSSOCK_TEST_TARGET. */
const Target *chosen_target(void);

#endif
