#include "mesh/leaves.h"

#include "mesh/scratch.h"
#include "mesh/split.h"
#include "mesh/tuning.h"

#include <string.h>

#define GOLDEN_SHARE 0.6180339887498949

/* The least mean cosine between the normals and the triangles of leaves that are shaded as they are shaped. */
#define FLAT_AGREEMENT 0.7f

/* Triangles that are joined by their edges. Petals that meet in one point are several. */
typedef struct Island {
    uint32_t parent; /* a triangle */
    uint32_t edges, triangles;
    uint32_t leaf; /* 1 + its number, or 0 */
} Island;

static Island *island_of(Island *islands, size_t triangle) {
    while (islands[triangle].parent != triangle)
        triangle = islands[triangle].parent = islands[islands[triangle].parent].parent;
    return &islands[triangle];
}

static void join(Island *own, Island *other) {
    if (own == other)
        return;
    own->parent = other->parent;
    other->edges += own->edges;
    other->triangles += own->triangles;
}

static tuss_result join_islands(Scratch *scratch, const FigurePart *part, Island **found) {
    Island *islands;
    uint32_t(*edges)[2];
    uint32_t *owners; /* the first triangle on each */
    Welder welder;
    TRY(SCRATCH_NEW(scratch, islands, part->indices.count / 3));
    TRY(SCRATCH_NEW(scratch, edges, part->indices.count));
    TRY(SCRATCH_NEW(scratch, owners, part->indices.count));
    TRY(welder_create(scratch->host, part->indices.count, sizeof *edges, &welder));
    size_t edge_count = 0;
    for (uint32_t i = 0; i < part->indices.count; i++) {
        if (i % 3 == 0)
            islands[i / 3] = (Island){i / 3, .triangles = 1};
        uint32_t from = part->vertices.data[part->indices.data[i]].point;
        uint32_t to = part->vertices.data[part->indices.data[i % 3 == 2 ? i - 2 : i + 1]].point;
        size_t known = edge_count;
        uint32_t edge = welder_add(&welder, edges, &edge_count, (uint32_t[]){MIN(from, to), MAX(from, to)});
        if (edge < known) {
            join(island_of(islands, i / 3), island_of(islands, owners[edge]));
        } else {
            owners[edge] = i / 3;
            island_of(islands, i / 3)->edges++;
        }
    }
    host_free(scratch->host, welder.slots);
    *found = islands;
    return TUSS_OK;
}

/* A closed surface has one and a half edges for each triangle, and a strip has two. */
static bool is_leaf(const Island *island) {
    return island->triangles <= LEAF_TRIANGLES && (float)island->edges > LEAF_EDGES * (float)island->triangles;
}

static tuss_result sort_triangles(const tuss_host *host, Island *islands, uint32_t number, Leaves *leaves) {
    const FigurePart *part = &leaves->figure->parts[number];
    TRY(ARRAY_RESERVE(host, leaves->indices, leaves->indices.count + part->indices.count));
    for (size_t i = 0; i < part->indices.count; i++) {
        Island *island = island_of(islands, i / 3);
        if (!leaves->figure->swatches[number].usage.two_sided || !is_leaf(island)) {
            TRY(ARRAY_PUSH(host, leaves->wood.parts[number].indices, part->indices.data[i]));
            continue;
        }
        if (island->leaf == 0) {
            TRY(ARRAY_PUSH(host, leaves->list, (Leaf){number, (uint32_t)leaves->indices.count}));
            leaves->indices.count += 3 * (size_t)island->triangles;
            island->leaf = (uint32_t)leaves->list.count;
        }
        Leaf *leaf = &leaves->list.data[island->leaf - 1];
        leaves->indices.data[leaf->first_index + leaf->index_count++] = part->indices.data[i];
    }
    return TUSS_OK;
}

static const FigureVertex *vertex_of(const Leaves *leaves, const Leaf *leaf, uint32_t vertex) {
    return &leaves->figure->parts[leaf->part].vertices.data[vertex];
}

static const FigureVertex *corner_of(const Leaves *leaves, const Leaf *leaf, uint32_t corner) {
    return vertex_of(leaves, leaf, leaves->indices.data[leaf->first_index + corner]);
}

static uint32_t farthest_from(const Leaves *leaves, const Leaf *leaf, float3 position) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < leaf->index_count; i++)
        if (squared3(sub3(corner_of(leaves, leaf, i)->position, position)) >
            squared3(sub3(corner_of(leaves, leaf, best)->position, position)))
            best = i;
    return leaves->indices.data[leaf->first_index + best];
}

/* Returns the sum of its triangles' areas as vectors. */
static float3 weigh_leaf(const Leaves *leaves, Leaf *leaf) {
    float3 facing = {0};
    for (uint32_t i = 0; i < leaf->index_count; i += 3) {
        float3 cross = triangle_cross(corner_of(leaves, leaf, i)->position, corner_of(leaves, leaf, i + 1)->position,
                                      corner_of(leaves, leaf, i + 2)->position);
        float area = MAX(length3(cross) / 2, 1e-30f);
        facing = add_scaled3(facing, cross, 0.5f);
        for (uint32_t k = i; k < i + 3; k++) {
            const FigureVertex *corner = corner_of(leaves, leaf, k);
            leaf->area += area / 3;
            float share = area / 3 / leaf->area;
            leaf->center = add_scaled3(leaf->center, sub3(corner->position, leaf->center), share);
            leaf->normal = add_scaled3(leaf->normal, sub3(corner->normal, leaf->normal), share);
            leaf->color = add4(leaf->color, scale4(sub4(corner->color, leaf->color), share));
        }
    }
    return facing;
}

/* The parabola through its ends that fits its corners best. */
static float3 fit_bulge(const Leaves *leaves, const Leaf *leaf, float3 base, float3 chord) {
    float3 sum = {0};
    float total = 1e-6f;
    for (uint32_t i = 0; i < leaf->index_count; i++) {
        float3 offset = sub3(corner_of(leaves, leaf, i)->position, base);
        float along = dot3(offset, unit3(chord)) / leaf->length;
        float weight = 4 * along * (1 - along);
        sum = add_scaled3(sum, add_scaled3(offset, chord, -along), weight);
        total += weight * weight;
    }
    return scale3(sum, 1 / MAX(total, 1));
}

static void measure_leaf(const Leaves *leaves, Leaf *leaf) {
    float3 facing = weigh_leaf(leaves, leaf);
    leaf->tip = farthest_from(leaves, leaf, leaf->center);
    float3 tip = vertex_of(leaves, leaf, leaf->tip)->position;
    leaf->base = farthest_from(leaves, leaf, tip);
    float3 base = vertex_of(leaves, leaf, leaf->base)->position;
    float3 chord = sub3(tip, base);
    leaf->length = MAX(length3(chord), 1e-18f);

    /* A tube hides as much as half its area does when flat, and its ribbon may face any way. */
    bool is_tube = length3(facing) < 0.3f * leaf->area;
    if (is_tube) {
        leaf->area /= 2;
        facing = leaf->normal = corner_of(leaves, leaf, 0)->normal;
    }
    leaf->across = unit3(cross3(unit3(chord), unit3(facing)));
    leaf->normal = unit3(leaf->normal);
    bool is_long = leaf->length * leaf->length > 8 * leaf->area;
    leaf->bulge = is_long ? fit_bulge(leaves, leaf, base, chord) : make3(0, 0, 0);
}

/* Any run of neighbours gets ranks that are spread evenly, so thinning leaves no clumps and no gaps. */
static tuss_result rank_leaves(Scratch *scratch, Leaf *list, size_t count) {
    Spot *spots;
    TRY(SCRATCH_NEW(scratch, spots, count));
    for (uint32_t i = 0; i < count; i++)
        spots[i] = (Spot){{list[i].center.x, list[i].center.y, list[i].center.z}, i};
    split_spots(spots, count, 1, 0);
    for (size_t i = 0; i < count; i++)
        list[spots[i].index].rank = (float)(0.9999 * fmod((double)i * GOLDEN_SHARE, 1));
    return TUSS_OK;
}

static tuss_result find_in_part(Scratch *scratch, uint32_t number, Leaves *leaves) {
    size_t first = leaves->list.count;
    Island *islands;
    TRY(join_islands(scratch, &leaves->figure->parts[number], &islands));
    TRY(sort_triangles(scratch->host, islands, number, leaves));
    for (size_t i = first; i < leaves->list.count; i++)
        measure_leaf(leaves, &leaves->list.data[i]);
    return leaves->list.count > first ? rank_leaves(scratch, leaves->list.data + first, leaves->list.count - first)
                                      : TUSS_OK;
}

tuss_result leaves_find(const tuss_host *host, const Figure *figure, Leaves *leaves) {
    *leaves = (Leaves){figure, .wood = {.swatches = figure->swatches, .part_count = figure->part_count}};
    Scratch scratch = {.host = host};
    tuss_result result = TUSS_OK;
    for (uint32_t part = 0; part < figure->part_count && result == TUSS_OK; part++)
        result = find_in_part(&scratch, part, leaves);
    scratch_free(&scratch);
    return result;
}

void leaves_recolor(Leaves *leaves) {
    for (size_t i = 0; i < leaves->list.count; i++) {
        Leaf *leaf = &leaves->list.data[i];
        Leaf weighed = {leaf->part, leaf->first_index, leaf->index_count};
        weigh_leaf(leaves, &weighed);
        leaf->color = weighed.color;
    }
}

bool leaves_have_round_normals(const Leaves *leaves) {
    float agreement = 0;
    for (size_t i = 0; i < leaves->list.count; i++) {
        const Leaf *leaf = &leaves->list.data[i];
        const FigureVertex *first = corner_of(leaves, leaf, 0);
        float3 facing =
            triangle_cross(first->position, corner_of(leaves, leaf, 1)->position, corner_of(leaves, leaf, 2)->position);
        agreement += dot3(first->normal, unit3(facing));
    }
    return agreement < FLAT_AGREEMENT * (float)leaves->list.count;
}

void leaves_free(const tuss_host *host, Leaves *leaves) {
    ARRAY_FREE(host, leaves->list);
    ARRAY_FREE(host, leaves->indices);
    figure_free(host, &leaves->wood);
}

/* What becomes of a leaf at an error. */
typedef struct Fate {
    float share;       /* of leaves like it, that are kept */
    uint32_t segments; /* of the ribbon that stands for it; 0 if it keeps its own triangles */
    uint32_t triangles;
} Fate;

static Fate fate_of(const Leaves *leaves, const Leaf *leaf, float error) {
    bool is_card = leaves->figure->swatches[leaf->part].cutoff > 0;
    float width = (is_card ? CARD_WIDTH : LEAF_WIDTH) * error;
    float wanted_area = width * MAX(is_card ? 0 : leaf->length, LEAF_ASPECT * width) / 2;
    Fate fate = {MIN(leaf->area / wanted_area, 1), 0, leaf->index_count / 3};
    if (!is_card && leaf->area / leaf->length < RIBBON_WIDTH * width) {
        uint32_t most = (fate.triangles + 1) / 2;
        float wanted = ceilf(sqrtf(length3(leaf->bulge) / (RIBBON_SLACK * error)));
        fate.segments = wanted > 1 ? (uint32_t)MIN(wanted, (float)most) : 1;
        fate.triangles = 2 * fate.segments - 1;
    }
    fate.triangles = leaf->rank < fate.share ? fate.triangles : 0;
    return fate;
}

size_t leaves_count_triangles(const Leaves *leaves, float error) {
    size_t count = 0;
    for (size_t i = 0; i < leaves->list.count; i++)
        count += fate_of(leaves, &leaves->list.data[i], error).triangles;
    return count;
}

static float4 tinted(float4 color, float3 tint) {
    return extend(smaller3(mul3(xyz(color), tint), make3(1, 1, 1)), color.w);
}

static void add_scaled(const Leaves *leaves, const Leaf *leaf, float area, float3 tint, FigurePart *part) {
    float scale = sqrtf(area / leaf->area);
    for (uint32_t i = 0; i < leaf->index_count; i++) {
        FigureVertex vertex = *corner_of(leaves, leaf, i);
        vertex.position = add_scaled3(leaf->center, sub3(vertex.position, leaf->center), scale);
        vertex.color = tinted(vertex.color, tint);
        part->indices.data[part->indices.count++] = (uint32_t)part->vertices.count;
        part->vertices.data[part->vertices.count++] = vertex;
    }
}

static float ribbon_taper(float along) {
    return 1 - along * along;
}

/* Where a leaf's centre is, from 0 at its base to 1 at its tip. */
static float center_along(const Leaves *leaves, const Leaf *leaf) {
    float3 base = vertex_of(leaves, leaf, leaf->base)->position;
    return dot3(sub3(leaf->center, base), unit3(sub3(vertex_of(leaves, leaf, leaf->tip)->position, base))) /
           leaf->length;
}

/* A ribbon's area lies toward its base, around `middle`. So many are turned end for end that on average it lies where
 * the leaves' does, since blades are dark at the root and bright at the tip. */
static bool ribbon_is_reversed(const Leaves *leaves, const Leaf *leaf, float middle) {
    float luck = fmodf(leaf->rank * 97, 1);
    return luck * (1 - 2 * middle) < center_along(leaves, leaf) - middle;
}

static float slope_within(float mean, float slope, float center) {
    float before = MAX(center, 1e-3f);
    float after = MAX(1 - center, 1e-3f);
    return clamped(slope, -MIN((1 - mean) / before, mean / after), MIN(mean / before, (1 - mean) / after));
}

/* A change of colour from end to end, that is cut down until neither end leaves the range of a colour. */
static float4 shading_within(float4 mean, float4 change, float center) {
    return make4(slope_within(mean.x, change.x, center), slope_within(mean.y, change.y, center),
                 slope_within(mean.z, change.z, center), slope_within(mean.w, change.w, center));
}

/* It is as long as the leaf, unless its width would then pass its length. The tint goes on its mean colour, since
 * it could change neither a black foot nor a white tip. */
static void add_ribbon(const Leaves *leaves, const Leaf *leaf, float area, float3 tint, uint32_t segments,
                       FigurePart *part) {
    float step = 1 / (float)segments;
    float fullness = (4 - step * step) / 6; /* the mean of the taper */
    float middle = segments == 1 ? 1.0f / 3 : 0.375f;
    bool is_reversed = ribbon_is_reversed(leaves, leaf, middle);
    const FigureVertex *base = vertex_of(leaves, leaf, is_reversed ? leaf->tip : leaf->base);
    const FigureVertex *tip = vertex_of(leaves, leaf, is_reversed ? leaf->base : leaf->tip);
    float length = MAX(leaf->length, sqrtf(2 * LEAF_ASPECT * area));
    float3 chord = scale3(sub3(tip->position, base->position), length / leaf->length);
    bool is_rooted = length == leaf->length && length * length > 8 * leaf->area;
    float3 start = is_rooted ? base->position : add_scaled3(leaf->center, chord, -middle);
    float center = is_reversed ? 1 - center_along(leaves, leaf) : center_along(leaves, leaf);
    float4 color = tinted(leaf->color, tint);
    float4 shading = is_rooted ? shading_within(color, sub4(tip->color, base->color), center) : (float4){0};

    uint32_t first = (uint32_t)part->vertices.count;
    for (uint32_t i = 0; i <= 2 * segments; i++) {
        uint32_t rung = i / 2;
        float along = (float)rung * step;
        float side = (i % 2 != is_reversed ? 0.5f : -0.5f) * ribbon_taper(along) * area / (fullness * length);
        FigureVertex vertex = *base;
        vertex.position = add_scaled3(add_scaled3(start, chord, along), leaf->bulge, 4 * along * (1 - along));
        vertex.position = add_scaled3(vertex.position, leaf->across, side);
        vertex.normal = leaf->normal;
        vertex.uvs = add4(base->uvs, scale4(sub4(tip->uvs, base->uvs), along));
        vertex.color = add4(color, scale4(shading, along - center));
        part->vertices.data[part->vertices.count++] = vertex;
    }
    for (uint32_t i = 0; i + 1 < 2 * segments; i++) {
        const uint32_t corners[3] = {first + i + i % 2, first + i + 1 - i % 2, first + i + 2};
        memcpy(part->indices.data + part->indices.count, corners, sizeof corners);
        part->indices.count += 3;
    }
}

tuss_result leaves_add(const tuss_host *host, const Leaves *leaves, LeafGains gains, Figure *level) {
    for (size_t i = 0; i < leaves->list.count; i++) {
        const Leaf *leaf = &leaves->list.data[i];
        Fate fate = fate_of(leaves, leaf, level->error);
        if (fate.triangles == 0)
            continue;
        FigurePart *part = &level->parts[leaf->part];
        TRY(ARRAY_RESERVE(host, part->vertices, part->vertices.count + 3 * (size_t)fate.triangles));
        TRY(ARRAY_RESERVE(host, part->indices, part->indices.count + 3 * (size_t)fate.triangles));
        bool is_whole = fate.segments == 0 && leaves->figure->swatches[leaf->part].cutoff == 0;
        float area = (is_whole ? 1 : gains.area) * leaf->area / MAX(fate.share, 1 / (float)leaves->list.count);
        if (fate.segments > 0)
            add_ribbon(leaves, leaf, area, gains.color, fate.segments, part);
        else
            add_scaled(leaves, leaf, area, gains.color, part);
    }
    return TUSS_OK;
}
