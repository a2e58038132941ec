/* How far a frame at the chosen LOD error is from the same frame at an eighth of it. */
#ifndef TOOL_QUALITY_H
#define TOOL_QUALITY_H

#include "tool/stage.h"

typedef struct Quality {
    double moved_percent;  /* of the pixels covered in either, those whose depth differs by more than 1% */
    double normal_degrees; /* over the other covered pixels, the mean angle between the two normals */
} Quality;

/* The stage must have data outputs. */
bool quality_measure(Stage *stage, uint32_t frame, Quality *quality);

#endif
