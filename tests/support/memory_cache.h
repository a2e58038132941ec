/* A cache in memory, which spares a program's later renderers the work that its first has done. */
#ifndef TESTS_SUPPORT_MEMORY_CACHE_H
#define TESTS_SUPPORT_MEMORY_CACHE_H

#include <tussock/renderer.h>

extern const tuss_cache memory_cache;

void memory_cache_clear(void);

#endif
