/* Gives any producer's candidate its verdict, and takes notes of it. Like lod_choice.h, which comes first, this is both
 * C and GLSL. The includer also defines:
 *
 *     Notes notes_of(CONTEXT View view)
 *     void  put_outline(CONTEXT uint at, BoxOutline outline)
 *     void  put_finding(CONTEXT uint at, Finding finding) */
#ifndef CULL_INSPECT_JUDGE_H
#define CULL_INSPECT_JUDGE_H

#include "shared/frustum.h"
#include "shared/instruments.h"

/* In pixels: the radius under which bounds are not drawn. */
#define LEAST_OUTLINE_RADIUS 4.0f

/* A point that was picked may lie a little outside the bounds. */
#define POINT_SLACK 1.02f

/* A finding without its verdict, depths and detail. */
FUNCTION Finding finding_of(LodSubject subject, Model bounds, Traits traits, uint id, uint model_and_flags, uint kind) {
    Finding finding;
    finding.world_from_model = subject.world_from_model;
    finding.sphere = bounds.sphere;
    finding.box.center = bounds.box_center;
    finding.box.extent = bounds.box_extent;
    finding.traits = traits;
    finding.id = id;
    finding.key = subject.key;
    finding.model_and_flags = model_and_flags;
    finding.kind = kind;
    finding.unused_0 = finding.unused_1 = 0u;
    return finding;
}

FUNCTION bool is_asked_about(View view, Notes notes, Finding finding, float stretch) {
    if ((view.instruments & NOTES_MAP) != 0u)
        return finding.kind == KIND_OF_PATCHES;
    if ((view.instruments & NOTES_FINDINGS) == 0u)
        return true;
    float away = length3(sub3(affine_point(finding.world_from_model, xyz(finding.sphere)), xyz(notes.point)));
    return finding.id == notes.id && (notes.has_key == 0u || finding.key == notes.key) &&
           (notes.has_point == 0u || away <= POINT_SLACK * finding.sphere.w * stretch);
}

FUNCTION View as_judge(View view, Notes notes, View named) {
    if ((view.instruments & IS_SURVEY) != 0u) {
        named.flags = notes.judge_flags;
        named.layer_mask = notes.judge_layers;
    }
    return named;
}

FUNCTION uint verdict_before_depth(View judge, Clipper clipper, Finding finding) {
    float3 center = xyz(finding.box.center);
    if (!view_takes(judge, finding.model_and_flags | INSTANCE_LIVE) || !view_admits(judge, finding.traits, 0.0f))
        return VERDICT_LEFT_OUT;
    if (!view_admits(judge, finding.traits, length3(affine_point(finding.world_from_model, center))))
        return VERDICT_TOO_FAR;
    bool is_outside = view_tests_frustum(judge, finding.model_and_flags) &&
                      is_model_outside_frustum(clipper, finding.sphere, center, xyz(finding.box.extent));
    return is_outside ? VERDICT_OUTSIDE : VERDICT_DRAWN;
}

FUNCTION Detail detail_of(CONTEXT View view, LodSubject subject, Lod lod) {
    Detail detail;
    detail.full_triangles = detail.full_vertices = detail.triangles = detail.vertices = 0u;
    detail.level = detail.level_count = 0u;
    detail.allowed_error = detail.level_error = 0.0f;
    for (uint i = subject.model.part_count; i > 0u; i--) {
        Part part = lod_part(WITH_CONTEXT subject.model.first_part + i - 1u);
        if (part.level_count == 0u)
            continue;
        detail.allowed_error = lod_allows(view, subject, lod.pose, part.sphere);
        detail.level = lod_choose_level(WITH_CONTEXT part, detail.allowed_error) - part.first_level;
        detail.level_count = part.level_count;
        Level finest = lod_level(WITH_CONTEXT part.first_level);
        Level chosen = lod_level(WITH_CONTEXT part.first_level + detail.level);
        detail.level_error = chosen.error;
        detail.full_triangles += finest.triangles;
        detail.full_vertices += finest.vertices;
        detail.triangles += chosen.triangles;
        detail.vertices += chosen.vertices;
    }
    return detail;
}

/* The first word of a new entry, or 0 if there is no room. */
FUNCTION uint take_entry(CONTEXT View view, Notes notes, uint words) {
    uint index = lod_add_to_word(WITH_CONTEXT view.notes_at + NOTES_OFFERED_AT, 1u);
    if (index >= notes.capacity)
        return 0u;
    lod_add_to_word(WITH_CONTEXT view.notes_at + NOTES_ENTRY_COUNT_AT, 1u);
    return view.notes_at + NOTES_WORDS + index * words;
}

FUNCTION float4 cube_row(float4 row, Box box) {
    return extend(mul3(xyz(row), xyz(box.extent)), row_times_point(row, xyz(box.center)));
}

FUNCTION void note_outline(CONTEXT View view, Notes notes, Finding finding, float stretch) {
    float w = row_times_point(view.clip_from_world.w, affine_point(finding.world_from_model, xyz(finding.sphere)));
    float zoom = 0.5f * to_float(view.height) * length3(xyz(view.clip_from_world.y));
    if (finding.sphere.w * stretch * zoom < LEAST_OUTLINE_RADIUS * w)
        return;
    BoxOutline outline;
    outline.world_from_cube.x = cube_row(finding.world_from_model.x, finding.box);
    outline.world_from_cube.y = cube_row(finding.world_from_model.y, finding.box);
    outline.world_from_cube.z = cube_row(finding.world_from_model.z, finding.box);
    outline.verdict = finding.verdict;
    outline.unused_0 = outline.unused_1 = outline.unused_2 = 0u;
    uint at = take_entry(WITH_CONTEXT view, notes, OUTLINE_WORDS);
    if (at != 0u)
        put_outline(WITH_CONTEXT at, outline);
}

FUNCTION void add_to_tally(CONTEXT uint at, uint value) {
    if (lod_add_to_word(WITH_CONTEXT at, value) > ~value)
        lod_add_to_word(WITH_CONTEXT at + 1u, 1u);
}

FUNCTION void note_in_census(CONTEXT View view, Finding finding) {
    uint at = view.notes_at + NOTES_WORDS + finding.key % CENSUS_COPIES * CENSUS_WORDS +
              (finding.kind * VERDICT_COUNT + finding.verdict) * TALLY_WORDS;
    add_to_tally(WITH_CONTEXT at, 1u);
    add_to_tally(WITH_CONTEXT at + 2u, finding.detail.full_triangles);
    add_to_tally(WITH_CONTEXT at + 4u, finding.detail.full_vertices);
    add_to_tally(WITH_CONTEXT at + 6u, finding.detail.triangles);
    add_to_tally(WITH_CONTEXT at + 8u, finding.detail.vertices);
}

FUNCTION uint map_pixel(float place) {
    return to_uint(clamped(place, 0.0f, MAP_PIXELS - 1.0f));
}

/* `box` lies along the axes of the view's world. */
FUNCTION void note_on_map(CONTEXT View view, Notes notes, Volume box, uint kind, uint verdict) {
    float3 low = scale3(sub3(sub3(box.center, box.extent), xyz(notes.point)), notes.point.w);
    float3 high = scale3(sub3(add3(box.center, box.extent), xyz(notes.point)), notes.point.w);
    if (!(high.x >= 0.0f && high.z >= 0.0f && low.x < MAP_PIXELS && low.z < MAP_PIXELS))
        return;
    uint at = take_entry(WITH_CONTEXT view, notes, MAP_ENTRY_WORDS);
    if (at == 0u)
        return;
    lod_set_word(WITH_CONTEXT at,
                 map_pixel(low.x) | map_pixel(low.z) << 8 | map_pixel(high.x) << 16 | map_pixel(high.z) << 24);
    lod_set_word(WITH_CONTEXT at + 1u, kind << 8 | verdict);
}

/* Returns the tint to draw it with, or NOT_DRAWN. A survey draws nothing. */
#define NOT_DRAWN 0xffffffffu

FUNCTION uint conclude(CONTEXT View view, Notes notes, Finding finding, LodSubject subject, Lod lod) {
    finding.fade = lod.progress;
    finding.detail = detail_of(WITH_CONTEXT view, subject, lod);
    if (finding.verdict == VERDICT_DRAWN && finding.detail.triangles == 0u)
        finding.verdict = VERDICT_VANISHED;
    if ((view.instruments & HIDES_CULLED) != 0u && finding.verdict != VERDICT_DRAWN)
        return NOT_DRAWN;

    if ((view.instruments & NOTES_BOUNDS) != 0u)
        note_outline(WITH_CONTEXT view, notes, finding, subject.stretch);
    if ((view.instruments & NOTES_CENSUS) != 0u)
        note_in_census(WITH_CONTEXT view, finding);
    if ((view.instruments & NOTES_MAP) != 0u)
        note_on_map(
            WITH_CONTEXT view, notes,
            box_volume(affine_point(finding.world_from_model, xyz(finding.box.center)), xyz(finding.box.extent)),
            finding.kind, finding.verdict);
    uint at = (view.instruments & NOTES_FINDINGS) != 0u ? take_entry(WITH_CONTEXT view, notes, FINDING_WORDS) : 0u;
    if (at != 0u)
        put_finding(WITH_CONTEXT at, finding);

    if ((view.instruments & IS_SURVEY) != 0u)
        return NOT_DRAWN;
    return finding.verdict == VERDICT_DRAWN ? finding.traits.tint : TINT_IS_VERDICT | finding.verdict;
}

#endif
