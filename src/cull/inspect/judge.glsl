// Gives judge.h the GPU's memory, and the depth pyramid.
#ifndef CULL_INSPECT_JUDGE_GLSL
#define CULL_INSPECT_JUDGE_GLSL

#include "cull/lod.glsl"
#include "shared/instruments.h"

uvec4 lod_vector(uint first, uint vector) {
    uint at = first + 4u * vector;
    return uvec4(lod_word(at), lod_word(at + 1u), lod_word(at + 2u), lod_word(at + 3u));
}

// A view that takes no notes has the memory's first words, and makes no use of them.
Notes notes_of(View view) {
    return UNPACK_Notes(lod_vector, view.notes_at, 0);
}

#define NOTE_WRITER(Type, name)                                \
    void name(uint at, Type record) {                          \
        uvec4 vectors[WORDS_##Type / 4];                       \
        PACK_##Type(vectors, 0, record);                       \
        for (int i = 0; i < WORDS_##Type; i++)                 \
            lod_set_word(at + uint(i), vectors[i / 4][i % 4]); \
    }

NOTE_WRITER(BoxOutline, put_outline)
NOTE_WRITER(Finding, put_finding)

#include "cull/inspect/judge.h"

// The depth that the test compares is found by asking it, so that the two cannot differ.
float farthest_under(View view, Footprint footprint) {
    uint low = 0u;
    uint high = floatBitsToUint(1.0);
    while (low < high) {
        uint middle = (low + high) / 2u;
        footprint.nearest = uintBitsToFloat(middle);
        bool is_behind = is_hidden(view, footprint);
        low = is_behind ? middle + 1u : low;
        high = is_behind ? high : middle;
    }
    return uintBitsToFloat(low);
}

// A survey comes after the frame. In the frame's own first pass, only the last frame's pyramid can speak.
bool has_pyramid(View view, View judge) {
    return (view.instruments & IS_SURVEY) != 0u || !is_first_pass() || view_has(judge, VIEW_HAS_PYRAMID);
}

// Returns the tint to draw it with, or NOT_DRAWN.
uint inspect(View view, LodSubject subject, Lod lod, Model bounds, Traits traits, uint id, uint model_and_flags) {
    if ((view.instruments & (SHOWS_VERDICTS | NOTES_BOUNDS | IS_SURVEY)) == 0u)
        return traits.tint;
    Notes notes = notes_of(view);
    Finding finding =
        finding_of(subject, bounds, traits, id, model_and_flags, VARIANT >> CULL_KIND_SHIFT & CULL_KIND_MASK);
    if (!is_asked_about(view, notes, finding, subject.stretch))
        return NOT_DRAWN;

    View judge = as_judge(view, notes, view_at(view.instruments >> JUDGE_SHIFT));
    Clipper clipper = clipper_for_model(judge, subject.world_from_model, subject.stretch, bounds.sphere);
    Footprint footprint = intersect(sphere_footprint(judge, clipper, bounds.sphere),
                                    box_footprint(judge, clipper, bounds.box_center.xyz, bounds.box_extent.xyz));
    finding.verdict = verdict_before_depth(judge, clipper, finding);
    bool is_tested = finding.verdict == VERDICT_DRAWN && (view.instruments & (SHOWS_VERDICTS | IS_SURVEY)) != 0u &&
                     view_tests_occlusion(judge, model_and_flags) && has_pyramid(view, judge);
    if (is_tested && is_hidden(judge, footprint))
        finding.verdict = VERDICT_HIDDEN;

    uvec4 pixels = footprint_pixels(judge, footprint);
    finding.depths = DepthTest(pixels.x, pixels.y, pixels.z, pixels.w, uint(is_tested), footprint_level(judge, pixels),
                               footprint.nearest, 0.0);
    if (is_tested && (view.instruments & NOTES_FINDINGS) != 0u)
        finding.depths.farthest = farthest_under(judge, footprint);
    return conclude(view, notes, finding, subject, lod);
}

#endif
