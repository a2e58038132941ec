#include "support/demos.h"

#include "demos/battle/battle.h"

tuss_terrain *borrow_meadow(const tuss_host *host, tuss_renderer *renderer, uint32_t birches) {
    DemoTally tally;
    return demo_build(&demo_meadow, birches, (DemoSettings){0}, host, renderer, &tally) == TUSS_OK ? tally.terrain
                                                                                                   : NULL;
}

tuss_crowd *borrow_soldiers(const tuss_host *host, tuss_renderer *renderer, size_t count, bool bear_banners) {
    Workshop workshop = workshop_open(host, renderer);
    tuss_crowd *crowd = make_soldiers(&workshop, count, bear_banners);
    workshop_close(&workshop);
    return crowd;
}
