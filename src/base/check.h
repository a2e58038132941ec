/* Checks of a caller's values that name the field when they fail. */
#ifndef BASE_CHECK_H
#define BASE_CHECK_H

#include "base/host.h"

#include <float.h>

/* Refuses a value outside `low`..`high`, and NaN. */
tuss_result check_floats(const tuss_host *host, const char *field, const float *values, size_t count, float low,
                         float high);

#endif
