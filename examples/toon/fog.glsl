// Fog of war. The first texture says what has been seen, over the rectangle of x and z in the first parameter.
float look_seen(vec3 position) {
    vec4 rectangle = tuss_parameter(0u);
    return smoothstep(0.45, 0.55, tuss_texture(0u, (position.xz - rectangle.xy) / rectangle.zw, 0.0).r);
}

void look_surface(tuss_instance instance, tuss_point point, inout tuss_surface surface) {
    vec3 unseen = vec3(0.05, 0.06, 0.09) * (0.6 + dot(surface.color.rgb, vec3(0.3, 0.5, 0.2)));
    surface.color.rgb = mix(unseen, surface.color.rgb, look_seen(point.position));
}
