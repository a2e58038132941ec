// What every shader of the cluster path sees. The bindings are those of clusters.h. Include this first.
#ifndef RENDER_CLUSTERS_MEMORY_GLSL
#define RENDER_CLUSTERS_MEMORY_GLSL

#extension GL_EXT_buffer_reference : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require

#include "gpu/table.glsl"
#include "shared/cluster_path.h"
#include "shared/effect.h"
#include "shared/instruments.h"
#include "shared/lod.h"

PARAMETERS(ClusterParameters)
layout(constant_id = 0) const uint VARIANT = 0u;

TABLE(0, View, view_at)
TABLE(1, ClusterModel, cluster_model_at)
TABLE(2, Part, part_at)
TABLE(3, Material, material_at)
TABLE(4, MaterialMap, map_at)
TABLE(9, EffectMemory, effect_at)

// POINTER(Name, Type, alignment) declares a pointer whose target is `.value`.
#define POINTER(Name, Type, alignment)                                                 \
    layout(buffer_reference, std430, buffer_reference_align = alignment) buffer Name { \
        Type value;                                                                    \
    }

#define CONSTANT_POINTER(Name, Type, alignment)                                                 \
    layout(buffer_reference, std430, buffer_reference_align = alignment) readonly buffer Name { \
        Type value;                                                                             \
    }

POINTER(WordPointer, uint, 4);
POINTER(PixelPointer, uint64_t, 8);
POINTER(DrawPointer, ClusterDraw, 16);
POINTER(VisiblePointer, Visible, 16);
CONSTANT_POINTER(ConstantWordPointer, uint, 4);
CONSTANT_POINTER(ConstantPairPointer, uvec2, 8);
CONSTANT_POINTER(ConstantVectorPointer, uvec4, 16);
CONSTANT_POINTER(ClusterPointer, Cluster, 16);

vec3 exact_cross(vec3 a, vec3 b) {
    precise vec3 product = a.yzx * b.zxy - a.zxy * b.yzx;
    return product;
}

uint64_t element(uint64_t first, uint index, uint size) {
    return first + uint64_t(index) * size;
}

VisiblePointer visible_pointer(uint index) {
    ClusterMemory memory = parameters.memory;
    return VisiblePointer(
        element(packUint2x32(uvec2(memory.visibles_low, memory.visibles_high)), index, 4u * uint(WORDS_Visible)));
}

uint64_t geometry(uint at) {
    ClusterMemory memory = parameters.memory;
    return element(packUint2x32(uvec2(memory.geometry_low, memory.geometry_high)), at, GEOMETRY_UNIT);
}

DrawPointer draw_pointer(uint index) {
    ClusterMemory memory = parameters.memory;
    return DrawPointer(element(packUint2x32(uvec2(memory.lists_low, memory.lists_high)), index, 16u));
}

PixelPointer pixel_pointer(uint index) {
    ClusterMemory memory = parameters.memory;
    return PixelPointer(element(packUint2x32(uvec2(memory.pixels_low, memory.pixels_high)), index, 8u));
}

// Where there are only depths.
WordPointer depth_pointer(uint index) {
    return WordPointer(element(uint64_t(pixel_pointer(0u)), index, 4u));
}

// `value` is the pixel's word and its depth. Where there are only depths, the word is dropped.
void raise_pixel(uint index, uvec2 value) {
    if ((VARIANT & VARIANT_DEPTH_ONLY) != 0u)
        atomicMax(depth_pointer(index).value, value.y);
    else
        atomicMax(pixel_pointer(index).value, packUint2x32(value));
}

void count_overdraw(uint index) {
    uvec2 address = uvec2(parameters.overdraw_low, parameters.overdraw_high);
    if ((VARIANT & (INSTRUMENTED | VARIANT_RESOLVE)) == INSTRUMENTED && address != uvec2(0u))
        atomicAdd(WordPointer(element(packUint2x32(address), index, 4u)).value, 1u);
}

WordPointer spilled_detail_pointer(uint pixel) {
    return WordPointer(element(uint64_t(pixel_pointer(parameters.memory.pixel_count)), pixel, 4u));
}

uint pixel_index(View view, uvec2 pixel) {
    return (view.target_y + pixel.y) * parameters.memory.pitch + view.target_x + pixel.x;
}

ClusterModel cluster_model_of(Visible visible) {
    return cluster_model_at(visible.model_and_flags & INSTANCE_MODEL_MASK);
}

EffectMemory entered_effect;

uint enter_effect(Visible visible) {
    entered_effect = effect_at(cluster_model_of(visible).effect);
    return entered_effect.kind;
}

uvec4 effect_first(uint index) {
    return ConstantVectorPointer(
               element(packUint2x32(uvec2(entered_effect.first_low, entered_effect.first_high)), index, 16u))
        .value;
}

uint effect_first_word(uint index) {
    return ConstantWordPointer(
               element(packUint2x32(uvec2(entered_effect.first_low, entered_effect.first_high)), index, 4u))
        .value;
}

uvec4 effect_second(uint index) {
    return ConstantVectorPointer(
               element(packUint2x32(uvec2(entered_effect.second_low, entered_effect.second_high)), index, 16u))
        .value;
}

Cluster cluster_at(ClusterModel model, uint index) {
    return ClusterPointer(element(geometry(model.clusters_at), index, 80u)).value;
}

// A cluster of a visible instance, with all that drawing it needs.
struct Drawn {
    ClusterDraw draw;
    Visible visible;
    View view;
};

Drawn expand(ClusterDraw draw) {
    Visible visible = visible_pointer(draw.visible).value;
    return Drawn(draw, visible, view_at(visible.view));
}

ClusterDraw make_draw(uint visible_index, Visible visible, View view, ClusterModel model, Cluster cluster) {
    Part part = part_at(model.first_part + (cluster.counts >> 16));
    bool is_clockwise = ((visible.model_and_flags & INSTANCE_MIRRORED) != 0u) != view_has(view, VIEW_FLIPPED);
    uint sides = (is_clockwise ? DRAW_CLOCKWISE : 0u) | (view_has(view, VIEW_IS_SHADOW) ? DRAW_TWO_SIDED : 0u);
    return ClusterDraw(visible_index, model.words_at + cluster.first_word / 2u,
                       (cluster.counts & 0xffffu) | part.bucket | sides, part.material);
}

bool draw_has(ClusterDraw draw, uint flag) {
    return (draw.counts & flag) != 0u;
}

uint vertex_count(ClusterDraw draw) {
    return draw.counts & 0xffu;
}

uint triangle_count(ClusterDraw draw) {
    return draw.counts >> 8 & 0xffu;
}

#endif
