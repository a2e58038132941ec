/* Makes a probe of its sums, which gather.h lays out. */
#ifndef PROBES_FIT_H
#define PROBES_FIT_H

#include "probes/gather.h"

/* The farthest that a probe is pushed, in its radii. */
#define LONGEST_PUSH 0.5f

/* Moves it out of a solid, or clear of a surface that it nearly touches. Returns the outward normal of the surface that
 * it left by, or zero. */
float3 fit_push(Probe *probe, const float4 *sums, uint32_t directions, uint32_t taps);

/* Sets its sky and its planes. */
void fit_finish(Probe *probe, float3 way_out, const float4 *sums, uint32_t directions, uint32_t taps);

#endif
