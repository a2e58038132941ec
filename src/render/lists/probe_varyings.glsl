// A ProbeLight on its way from the vertices of a fine model. The includer defines VARYING as `in` or `out`.
#ifndef RENDER_LISTS_PROBE_VARYINGS_GLSL
#define RENDER_LISTS_PROBE_VARYINGS_GLSL

layout(location = 10) centroid VARYING vec4 probe_sky_low;
layout(location = 11) centroid VARYING vec4 probe_sky_high;
layout(location = 12) centroid VARYING vec4 probe_color_and_last;
layout(location = 13) centroid VARYING float probe_share;

#endif
