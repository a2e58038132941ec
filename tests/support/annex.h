/* A second scene that stands in for the stage for a while, so that stage.h works on it. */
#ifndef TESTS_SUPPORT_ANNEX_H
#define TESTS_SUPPORT_ANNEX_H

#include "support/stage.h"

/* Its renderer is set up as the stage's is. It has a device of its own if `device_desc` is given. Returns its one view,
 * since those of make_view would outlast it. */
tuss_view *annex_open(const tuss_device_desc *device_desc, tuss_view_desc view_desc);

/* Destroys it, and brings the stage back. */
void annex_close(void);

#endif
