#include "base/array.h"

#include <string.h>

tuss_result array_reserve(const tuss_host *host, void *pointer, size_t *capacity, size_t total, size_t size) {
    if (total <= *capacity)
        return TUSS_OK;
    size_t grown = MAX(total, *capacity + *capacity / 2 + 8);
    void *data;
    memcpy(&data, pointer, sizeof data);
    data = host_reallocate(host, data, grown, size);
    if (!data)
        return TUSS_ERROR_HOST_MEMORY;
    memcpy(pointer, &data, sizeof data);
    *capacity = grown;
    return TUSS_OK;
}
