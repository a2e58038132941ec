// Toon shading: three flat bands of sunlight, and ink where a surface turns away from the eye.
vec3 look_light(tuss_instance instance, tuss_point point, tuss_surface surface, tuss_light light) {
    float sun = dot(surface.normal, light.toward_sun) * light.shadow;
    vec3 band = sun > 0.6 ? vec3(1.0) : sun > 0.15 ? vec3(0.7) : vec3(0.3, 0.33, 0.45);
    bool is_outline = dot(surface.normal, light.toward_eye) < 0.2;
    return is_outline ? vec3(0.01) : surface.color.rgb * band + surface.emissive;
}
