// A ProbeLight on its way from the vertices of a fine model. The includer defines VARYING as `in` or `out`.
#ifndef RENDER_LISTS_PROBE_VARYINGS_GLSL
#define RENDER_LISTS_PROBE_VARYINGS_GLSL

layout(location = 10) centroid VARYING vec4 probe_sky_low;
layout(location = 11) centroid VARYING vec4 probe_sky_high;
layout(location = 12) centroid VARYING vec3 probe_ground_color;
layout(location = 13) centroid VARYING vec2 probe_last_and_share; // the layers warn of an unread scalar

#endif
