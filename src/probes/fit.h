/* Makes a probe of its sums, which gather.h lays out. */
#ifndef PROBES_FIT_H
#define PROBES_FIT_H

#include "probes/gather.h"

/* In a probe's radii: a texel of its maps, and the farthest that it is pushed. */
#define PROBE_TEXEL (1.0f / 12)
#define LONGEST_PUSH 0.5f

/* Moves it out of a solid, or clear of a surface that it nearly touches. */
void fit_push(Probe *probe, const float4 *sums, uint32_t directions, uint32_t taps);

/* Sets its sky and its planes. */
void fit_finish(Probe *probe, const float4 *sums, uint32_t directions, uint32_t taps);

#endif
