// What the probes know of a whole instance, for each visible one. A negative share says to blend at each pixel instead.
#ifndef RENDER_CLUSTERS_INSTANCE_LIGHT_GLSL
#define RENDER_CLUSTERS_INSTANCE_LIGHT_GLSL

#include "render/clusters/memory.glsl"
#include "render/probes.glsl"

POINTER(InstanceLightPointer, InstanceLight, 16);

InstanceLightPointer instance_light_pointer(uint visible) {
    uint64_t first = packUint2x32(uvec2(parameters.instance_lights_low, parameters.instance_lights_high));
    return InstanceLightPointer(element(first, visible, 4u * uint(WORDS_InstanceLight)));
}

void put_instance_light(uint visible, ProbeLight light) {
    Harmonics sky = light.sky;
    instance_light_pointer(visible).value = InstanceLight(
        packHalf2x16(sky.low.xy), packHalf2x16(sky.low.zw), packHalf2x16(sky.high.xy), packHalf2x16(sky.high.zw),
        sky.last, packHalf2x16(light.ground_color.rg), light.ground_color.b, light.share);
}

ProbeLight instance_light(uint visible) {
    InstanceLight own = instance_light_pointer(visible).value;
    Harmonics sky = make_harmonics(vec4(unpackHalf2x16(own.sky_0), unpackHalf2x16(own.sky_1)),
                                   vec4(unpackHalf2x16(own.sky_2), unpackHalf2x16(own.sky_3)), own.sky_last);
    return ProbeLight(sky, vec3(unpackHalf2x16(own.ground_red_and_green), own.ground_blue), own.share);
}

#endif
