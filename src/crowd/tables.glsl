// Gives clock.h the figure's tables. The includer declares effect_first and effect_second.
#ifndef CROWD_TABLES_GLSL
#define CROWD_TABLES_GLSL

#include "gpu/table.glsl"
#include "shared/crowd.h"

READER(FigureHead, figure_head_at, effect_first)
READER(FigureClip, figure_clip_at, effect_first)
READER(FrameMark, figure_mark_at, effect_first)
READER(Unit, figure_unit_from, effect_second)

Unit figure_unit_at(uint index) {
    return figure_unit_from(index * UNIT_VECTORS);
}

#define FIGURE
#define WITH_FIGURE
#include "crowd/clock.h"

#endif
