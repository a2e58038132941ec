/* Typed arrays that grow. The zero value is an empty one. */
#ifndef BASE_ARRAY_H
#define BASE_ARRAY_H

#include "base/host.h"

#define ARRAY(Type)             \
    struct {                    \
        Type *data;             \
        size_t count, capacity; \
    }

/* Makes room for `total` elements. Like ARRAY_PUSH, it evaluates to a tuss_result. */
#define ARRAY_RESERVE(host, array, total) \
    array_reserve(host, (void *)&(array).data, &(array).capacity, total, sizeof *(array).data)

#define ARRAY_PUSH(host, array, ...)                          \
    (ARRAY_RESERVE(host, array, (array).count + 1) != TUSS_OK \
         ? TUSS_ERROR_HOST_MEMORY                             \
         : ((array).data[(array).count] = __VA_ARGS__, (array).count++, TUSS_OK))

#define ARRAY_FREE(host, array) \
    (host_free(host, (array).data), (array).data = NULL, (array).count = (array).capacity = 0)

/* `pointer` is the address of the pointer to the elements. */
tuss_result array_reserve(const tuss_host *host, void *pointer, size_t *capacity, size_t total, size_t size);

/* Element `index` of a caller's array, where a stride of 0 means tightly packed. */
static inline const void *strided_at(const void *first, size_t stride, size_t size, size_t index) {
    return (const char *)first + index * (stride ? stride : size);
}

#endif
