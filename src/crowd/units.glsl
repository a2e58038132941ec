// What a crowd's own shaders see. The bindings are those of producer.c.
#ifndef CROWD_UNITS_GLSL
#define CROWD_UNITS_GLSL

#include "gpu/table.glsl"
#include "shared/crowd.h"

TABLE(11, CrowdHead, crowd_head_at)
TABLE(12, UnitPlace, place_at)
WORD_TABLE(13, unit_in_slot)
VECTOR_TABLE(14, effect_first)
VECTOR_TABLE(15, effect_second)

#include "crowd/tables.glsl"

#endif
