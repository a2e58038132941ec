/* How a view's picture gets into a host's target. */
#ifndef SHARED_PRESENT_H
#define SHARED_PRESENT_H

#include "shared/language.h"

/* Bits of the shader's variant. */
#define PRESENT_ENCODES 1u /* to sRGB */
#define PRESENT_DECODES 2u
#define PRESENT_FLIPS 4u
#define PRESENT_FORWARD_DEPTH 8u

RECORD(PresentParameters) {
    uint source_x;
    uint source_y;
    uint target_x;
    uint target_y;
    uint height;
    uint unused_0;
    uint unused_1;
    uint unused_2;
};

#endif
