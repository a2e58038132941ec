// Paints a unit in its team's colour, and shades a mesh without normals by its posed triangles.
#ifndef CROWD_SURFACE_GLSL
#define CROWD_SURFACE_GLSL

// Undoes what crowd_vertex did to alpha.
uint crowd_take_style(inout SurfacePoint point) {
    uint style = uint(0.5 * point.color.a + 0.25);
    EXACT float alpha = point.color.a - 2.0 * float(style);
    point.color.a = alpha;
    return style;
}

Surface crowd_surface(Visible visible, View view, uint material, SurfacePoint point) {
    uint style = crowd_take_style(point);
    if ((style & STYLE_FLAT) != 0u) {
        vec3 normal = cross(safe_normalize(point.position_dx), safe_normalize(point.position_dy));
        bool faces_eye = dot(normal, view.viewpoint.xyz - point.position * view.viewpoint.w) > 0.0;
        point.normal = normal == vec3(0.0) ? point.normal : (faces_eye == point.is_front ? normal : -normal);
    }
    Surface surface = evaluate_surface(material_at(material), material, point);
    uint team =
        (style & STYLE_TEAM) != 0u && crowd_is_unit(visible) ? figure_unit_at(visible.user_value).team : NO_TEAM;
    if (team != NO_TEAM) {
        vec3 own = surface.color.rgb;
        float share = (style & STYLE_TEAM) == STYLE_TEAM_BY_ALPHA ? clamp(surface.color.a, 0.0, 1.0) : 1.0;
        surface.color.rgb = mix(own, unpack_tint(team) * max(own.r, max(own.g, own.b)), share);
    }
    return surface;
}

MaskPoint crowd_mask_point(Visible visible, uint material, SurfacePoint point) {
    crowd_take_style(point);
    return locate_mask(material, point);
}

Mask crowd_mask(Visible visible, uint material, MaskPoint point) {
    return prepare_mask(material, point);
}

float crowd_margin(Visible visible, Mask mask, vec3 at, float margin) {
    return margin;
}

#endif
