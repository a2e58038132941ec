// Lays the second texture over the world's x and y, 32 metres a side.
void look_surface(tuss_instance instance, tuss_point point, inout tuss_surface surface) {
    surface.color *= tuss_texture(1u, vec2(point.position.x, -point.position.y) / 32.0, 0.0);
}
