#include "base/check.h"

tuss_result check_floats(const tuss_host *host, const char *field, const float *values, size_t count, float low,
                         float high) {
    for (size_t i = 0; i < count; i++)
        if (!(values[i] >= low && values[i] <= high))
            return FAIL(host, TUSS_ERROR_ARGUMENT, "%s holds %g, but must lie between %g and %g", field,
                        (double)values[i], (double)low, (double)high);
    return TUSS_OK;
}
