/* What the shaders of the draw-list path are told. */
#ifndef SHARED_LISTS_H
#define SHARED_LISTS_H

#include "shared/material.h"
#include "shared/view.h"

RECORD(ListParameters) {
    uint view;
    uint unused_0;
    uint unused_1;
    uint unused_2;
    Lighting lighting;
};

#endif
