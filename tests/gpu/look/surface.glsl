// Lays both textures over the world's x and y, 32 metres a side.
void look_surface(tuss_instance instance, tuss_point point, inout tuss_surface surface) {
    vec2 uv = vec2(point.position.x, -point.position.y) / 32.0;
    surface.color *= tuss_texture(0u, uv, 0.0) * tuss_texture(1u, uv, 0.0);
}
