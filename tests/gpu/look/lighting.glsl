// The last parameter in shadow, and else the surface's own colour. The one before it mixes in the library's light.
vec3 look_light(tuss_instance instance, tuss_point point, tuss_surface surface, tuss_light light) {
    return light.shadow < 0.5 ? tuss_parameter(3999u).rgb
                              : mix(surface.color.rgb, light.standard, tuss_parameter(3998u).x);
}
