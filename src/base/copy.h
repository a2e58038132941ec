/* memcpy and memset for blocks that may be large: one core reaches a fraction of the memory's speed. Not for jobs. */
#ifndef BASE_COPY_H
#define BASE_COPY_H

#include "base/host.h"

void copy_in_jobs(const tuss_host *host, void *target, const void *source, size_t size);
void clear_in_jobs(const tuss_host *host, void *target, size_t size);

#endif
