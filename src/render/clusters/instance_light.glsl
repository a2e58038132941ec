// What the probes know of a whole instance, for each visible one. A negative share says to blend at each pixel instead.
#ifndef RENDER_CLUSTERS_INSTANCE_LIGHT_GLSL
#define RENDER_CLUSTERS_INSTANCE_LIGHT_GLSL

#include "render/clusters/memory.glsl"
#include "render/probes.glsl"

POINTER(PackedLightPointer, PackedLight, 16);

PackedLightPointer instance_light(uint visible) {
    uint64_t first = packUint2x32(uvec2(parameters.instance_lights_low, parameters.instance_lights_high));
    return PackedLightPointer(element(first, visible, 4u * uint(WORDS_PackedLight)));
}

#endif
