/* Parts of the built-in scenes, for a test's own renderer. */
#ifndef TESTS_SUPPORT_DEMOS_H
#define TESTS_SUPPORT_DEMOS_H

#include <tussock/crowd.h>
#include <tussock/terrain.h>

/* demo:meadow. The renderer destroys all of it. Both return NULL after a failure. */
tuss_terrain *borrow_meadow(const tuss_host *host, tuss_renderer *renderer, uint32_t birches);

/* Those of demo:battle. */
tuss_crowd *borrow_soldiers(const tuss_host *host, tuss_renderer *renderer, size_t count, bool bear_banners);

#endif
