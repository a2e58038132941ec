/* Writes the levels of a model as a MeshHierarchy. */
#include "mesh/build.h"

#include "mesh/scratch.h"
#include "mesh/sphere.h"
#include "mesh/tuning.h"

#include <float.h>
#include <string.h>

/* Makes a sphere that holds others a little larger, so that rounding on the GPU cannot undo that. */
static float4 with_slack(float4 sphere) {
    sphere.w += sphere.w / 8192 + 4 * FLT_EPSILON * distance3(xyz(sphere), make3(0, 0, 0));
    return sphere;
}

static float4 enclose(const float4 *spheres, size_t count) {
    return with_slack(sphere_around(spheres, count));
}

/* Tight spheres around spheres would bulge farther out of the model with each level, and so seem nearer than the
 * surface is. This one leans toward the model's centre, as far as that pays. */
static float4 enclose_inward(float3 model_center, const float4 *spheres, size_t count) {
    enum { STEPS = 16 };
    float4 best = sphere_around(spheres, count);
    float3 start = xyz(best);
    float least = INFINITY;
    for (int step = 0; step <= STEPS; step++) {
        float share = (float)(step * step) / (STEPS * STEPS);
        float4 sphere = sphere_from(add_scaled3(start, sub3(model_center, start), share), spheres, count);
        float cost = distance3(model_center, xyz(sphere)) + (1 + SPHERE_RADIUS_WEIGHT) * sphere.w;
        best = cost < least ? sphere : best;
        least = MIN(least, cost);
    }
    return with_slack(best);
}

/* The normals are those of the grid's whole numbers, which doubles hold exactly. */
static float4 normal_cone(const uint32_t *corners, uint32_t triangle_count, double (*points)[3]) {
    const float4 too_wide = {0, 0, 1, 1};
    float4 normals[CLUSTER_TRIANGLES];
    size_t count = 0;
    for (const uint32_t *three = corners; three < corners + 3 * triangle_count; three += 3) {
        double cross[3];
        for (int axis = 0; axis < 3; axis++) {
            int i = (axis + 1) % 3;
            int j = (axis + 2) % 3;
            const double *origin = points[three[0]];
            cross[axis] = (points[three[1]][i] - origin[i]) * (points[three[2]][j] - origin[j]) -
                          (points[three[1]][j] - origin[j]) * (points[three[2]][i] - origin[i]);
        }
        float3 normal = unit3(make3((float)cross[0], (float)cross[1], (float)cross[2]));
        if (squared3(normal) > 0)
            normals[count++] = extend(normal, 0);
    }
    if (count == 0)
        return too_wide;
    float3 axis = unit3(xyz(sphere_around(normals, count)));
    float sine = 0;
    for (size_t i = 0; i < count; i++) {
        if (dot3(axis, xyz(normals[i])) <= 0)
            return too_wide;
        sine = fmaxf(sine, length3(cross3(axis, xyz(normals[i]))));
    }
    return extend(axis, fminf(sine + 1e-5f, 1));
}

static size_t cluster_word_count(const Model *model, const Cluster *cluster) {
    const MeshPart *part = &model->parts[cluster->counts >> 16];
    size_t per_vertex = 3 + (part->is_rich && !part->is_anchored ? CLUSTER_EXTRA_WORDS : 0);
    size_t per_triangle = 1 + (part->is_anchored ? 3 * CLUSTER_CORNER_WORDS : 0);
    return ROUND_UP((cluster->counts & 255) * per_vertex + (cluster->counts >> 8 & 255) * per_triangle, 2);
}

/* One cluster with vertices of its own. */
typedef struct Unpacked {
    uint32_t corners[3 * CLUSTER_TRIANGLES];
    const SurfaceVertex *vertices[CLUSTER_VERTICES];
    double points[CLUSTER_VERTICES][3]; /* on the grid */
    uint32_t vertex_count, triangle_count;
} Unpacked;

static void write_anchored(const Unpacked *unpacked, Stretch stretch, uint32_t *words) {
    for (uint32_t i = 0; i < unpacked->vertex_count; i++)
        *words++ = unpacked->vertices[i]->anchorage.anchor;
    const uint32_t *indices = stretch.surface->indices.data + 3 * (size_t)stretch.first;
    for (uint32_t corner = 0; corner < 3 * stretch.count; corner++, words += CLUSTER_CORNER_WORDS) {
        const SurfaceVertex *vertex = &stretch.surface->vertices.data[indices[corner]];
        VertexExtra extra = vertex_extra(vertex);
        words[0] = vertex->vertex.normal;
        memcpy(words + 1, &extra, CLUSTER_EXTRA_WORDS * sizeof *words);
        words[1 + CLUSTER_EXTRA_WORDS] = extra.note;
    }
}

static void write_words(const Unpacked *unpacked, Stretch stretch, const MeshPart *part, uint32_t *words) {
    for (uint32_t i = 0; i < unpacked->vertex_count; i++) {
        uint64_t bits = 0;
        for (uint32_t axis = 0; axis < 3; axis++)
            bits |= (uint64_t)unpacked->points[i][axis] << axis * CLUSTER_POSITION_BITS;
        *words++ = (uint32_t)bits;
        *words++ = (uint32_t)(bits >> 32);
    }
    for (const uint32_t *three = unpacked->corners; three < unpacked->corners + 3 * unpacked->triangle_count;
         three += 3)
        *words++ = three[0] | three[1] << 8 | three[2] << 16;
    if (part->is_anchored) {
        write_anchored(unpacked, stretch, words);
        return;
    }
    for (uint32_t i = 0; i < unpacked->vertex_count; i++)
        *words++ = unpacked->vertices[i]->vertex.normal;
    for (uint32_t i = 0; part->is_rich && i < unpacked->vertex_count; i++, words += CLUSTER_EXTRA_WORDS) {
        VertexExtra extra = vertex_extra(unpacked->vertices[i]);
        memcpy(words, &extra, CLUSTER_EXTRA_WORDS * sizeof *words);
    }
}

/* `cluster` comes with its errors, and with its LOD spheres unless it is of a generated model's level 0. */
static tuss_result add_cluster(const Build *build, Stretch stretch, const uint32_t *stand_ins, uint32_t *marks,
                               Cluster cluster, Output *output) {
    const Model *model = &build->model;
    Unpacked unpacked;
    uint32_t used[CLUSTER_VERTICES];
    float4 positions[CLUSTER_VERTICES];
    unpacked.triangle_count = stretch.count;
    stretch_copy_indices(stretch, stand_ins, unpacked.corners);
    unpacked.vertex_count = renumber_vertices(unpacked.corners, 3 * (size_t)stretch.count, marks, used);
    for (uint32_t i = 0; i < unpacked.vertex_count; i++) {
        unpacked.vertices[i] = &stretch.surface->vertices.data[used[i]];
        positions[i] = extend(vertex_position(&unpacked.vertices[i]->vertex), 0);
        unpacked.points[i][0] = ((double)positions[i].x - model->space.grid.x) / model->space.grid.w;
        unpacked.points[i][1] = ((double)positions[i].y - model->space.grid.y) / model->space.grid.w;
        unpacked.points[i][2] = ((double)positions[i].z - model->space.grid.z) / model->space.grid.w;
    }
    uint32_t part = surface_part(stretch.surface, stretch.first);
    cluster.bounds = enclose(positions, unpacked.vertex_count);
    cluster.lod_sphere = cluster.error > 0 || build->hand_made ? cluster.lod_sphere : cluster.bounds;
    cluster.parent_sphere = cluster.lod_sphere;
    cluster.cone = normal_cone(unpacked.corners, stretch.count, unpacked.points);
    cluster.cone.w = model->two_sided[part] ? 1 : cluster.cone.w;
    cluster.first_word = (uint32_t)output->words.count;
    cluster.counts = unpacked.vertex_count | stretch.count << 8 | part << 16;

    output->words.count += cluster_word_count(model, &cluster);
    TRY(ARRAY_RESERVE(build->host, output->words, output->words.count));
    output->words.data[output->words.count - 1] = 0;
    write_words(&unpacked, stretch, &model->parts[part], output->words.data + cluster.first_word);
    return ARRAY_PUSH(build->host, output->clusters, cluster);
}

/* Finds the sphere and error of a group, and tells its members. */
static tuss_result adopt_members(Scratch *scratch, const Build *build, const Group *group, Cluster *parent) {
    const Patch *members = build->patches.data + group->first_member;
    float4 *spheres;
    TRY(SCRATCH_NEW(scratch, spheres, group->member_count));
    float before = 0;
    for (size_t i = 0; i < group->member_count; i++) {
        spheres[i] = members[i].cluster->lod_sphere;
        before = MAX(before, members[i].cluster->error);
    }
    parent->lod_sphere = enclose_inward(xyz(build->model.space.sphere), spheres, group->member_count);
    parent->error = loss_error(&build->model, &group->loss, before);
    for (size_t i = 0; i < group->member_count; i++) {
        members[i].cluster->parent_sphere = parent->lod_sphere;
        members[i].cluster->parent_error = parent->error;
    }
    return TUSS_OK;
}

/* For each vertex, the last one with the same anchor. */
static tuss_result find_stand_ins(Scratch *scratch, const Surface *surface, uint32_t **stand_ins) {
    uint32_t *anchors;
    uint32_t *lasts;
    size_t anchor_count = 0;
    Welder welder;
    TRY(SCRATCH_NEW(scratch, *stand_ins, surface->vertices.count));
    TRY(SCRATCH_NEW(scratch, anchors, surface->vertices.count));
    TRY(SCRATCH_NEW(scratch, lasts, surface->vertices.count));
    TRY(welder_create(scratch->host, surface->vertices.count, sizeof *anchors, &welder));
    for (uint32_t i = 0; i < surface->vertices.count; i++) {
        (*stand_ins)[i] = welder_add(&welder, anchors, &anchor_count, &surface->vertices.data[i].anchorage.anchor);
        lasts[(*stand_ins)[i]] = i;
    }
    host_free(scratch->host, welder.slots);
    for (uint32_t i = 0; i < surface->vertices.count; i++)
        (*stand_ins)[i] = lasts[(*stand_ins)[i]];
    return TUSS_OK;
}

static tuss_result add_clusters(Scratch *scratch, const Build *build, Group *group) {
    Cluster shared = {.parent_error = NO_PARENT_ERROR};
    if (build->hand_made) {
        shared.lod_sphere = space_bounds(&build->model.space).sphere;
        shared.error = source_level_error(build->hand_made, build->levels.count - 1);
        shared.parent_error = source_level_error(build->hand_made, build->levels.count);
    } else if (build_reduces(build)) {
        TRY(adopt_members(scratch, build, group, &shared));
    }
    uint32_t *stand_ins = NULL;
    if (build->model.motion)
        TRY(find_stand_ins(scratch, &group->surface, &stand_ins));
    TRY(split_into_clusters(build->host, &build->model.space, stand_ins, &group->surface, &group->ends));
    uint32_t *marks;
    TRY(SCRATCH_NEW(scratch, marks, group->surface.vertices.count));
    for (size_t i = 0; i < group->ends.count; i++)
        TRY(add_cluster(build, stretch_at(&group->surface, &group->ends, i), stand_ins, marks, shared, &group->output));
    return TUSS_OK;
}

tuss_result hierarchy_add_group(const Build *build, Group *group) {
    Scratch scratch = {.host = build->host};
    tuss_result result = add_clusters(&scratch, build, group);
    scratch_free(&scratch);
    return result;
}

/* A cluster in its group's output. */
typedef struct Entry {
    const Cluster *cluster;
    const uint32_t *words;
} Entry;

typedef struct Assembly {
    const Model *model;
    Entry *entries; /* of the level at hand */
    Spot *spots;
    Cluster *clusters;
    uint32_t *words;
    uint32_t cluster_count, word_count;
} Assembly;

static ClusterLevel write_level(Assembly *assembly, const Level *level) {
    ClusterLevel written = {.first_cluster = assembly->cluster_count, .least_error = NO_PARENT_ERROR};
    for (const Group *group = level->groups; group < level->groups + level->group_count; group++)
        for (size_t i = 0; i < group->output.clusters.count; i++) {
            const Cluster *cluster = &group->output.clusters.data[i];
            uint32_t index = written.cluster_count++;
            assembly->entries[index] = (Entry){cluster, group->output.words.data + cluster->first_word};
            assembly->spots[index] = (Spot){{cluster->bounds.x, cluster->bounds.y, cluster->bounds.z}, index};
            written.least_error = MIN(written.least_error, cluster->error);
            written.greatest_parent_error = MAX(written.greatest_parent_error, cluster->parent_error);
        }
    split_spots(assembly->spots, written.cluster_count, NODE_CLUSTERS, written.first_cluster % NODE_CLUSTERS);
    for (uint32_t i = 0; i < written.cluster_count; i++) {
        Entry entry = assembly->entries[assembly->spots[i].index];
        Cluster *cluster = &assembly->clusters[assembly->cluster_count++];
        size_t word_count = cluster_word_count(assembly->model, entry.cluster);
        *cluster = *entry.cluster;
        cluster->first_word = assembly->word_count;
        memcpy(assembly->words + cluster->first_word, entry.words, word_count * sizeof *entry.words);
        assembly->word_count += (uint32_t)word_count;
    }
    return written;
}

static ClusterNode make_node(const Cluster *clusters, size_t count) {
    ClusterNode node = {.least_error = NO_PARENT_ERROR};
    float4 bounds[NODE_CLUSTERS];
    float4 parent_spheres[NODE_CLUSTERS]; /* each holds its cluster's `lod_sphere` */
    for (size_t i = 0; i < count; i++) {
        bounds[i] = clusters[i].bounds;
        parent_spheres[i] = clusters[i].parent_sphere;
        node.least_error = MIN(node.least_error, clusters[i].error);
        node.greatest_parent_error = MAX(node.greatest_parent_error, clusters[i].parent_error);
    }
    node.bounds = enclose(bounds, count);
    node.lod_sphere = enclose(parent_spheres, count);
    return node;
}

static tuss_result assemble(Scratch *scratch, const Build *build, Block **block) {
    size_t counts[BLOCK_ARRAYS] = {0};
    for (const Level *level = build->levels.data; level <= build_level(build); level++)
        for (const Group *group = level->groups; group < level->groups + level->group_count; group++) {
            counts[BLOCK_CLUSTERS] += group->output.clusters.count;
            counts[BLOCK_WORDS] += group->output.words.count;
        }
    counts[BLOCK_CLUSTER_LEVELS] = counts[BLOCK_CLUSTERS] > 0 ? build->levels.count : 0;
    counts[BLOCK_NODES] = DIVIDE_UP(counts[BLOCK_CLUSTERS], NODE_CLUSTERS);
    Assembly assembly = {.model = &build->model};
    TRY(SCRATCH_NEW(scratch, assembly.entries, counts[BLOCK_CLUSTERS]));
    TRY(SCRATCH_NEW(scratch, assembly.spots, counts[BLOCK_CLUSTERS]));
    TRY(block_create(build->host, &build->model, counts, block));
    assembly.clusters = block_array(*block, BLOCK_CLUSTERS);
    assembly.words = block_array(*block, BLOCK_WORDS);

    ClusterLevel *levels = block_array(*block, BLOCK_CLUSTER_LEVELS);
    for (size_t i = 0; i < counts[BLOCK_CLUSTER_LEVELS]; i++)
        levels[i] = write_level(&assembly, build_level(build) - i);
    ClusterNode *nodes = block_array(*block, BLOCK_NODES);
    for (size_t first = 0; first < counts[BLOCK_CLUSTERS]; first += NODE_CLUSTERS)
        nodes[first / NODE_CLUSTERS] =
            make_node(assembly.clusters + first, MIN(counts[BLOCK_CLUSTERS] - first, NODE_CLUSTERS));
    if (counts[BLOCK_CLUSTERS] > 0) {
        /* The coarsest level is one group, or else a few that ran out of levels. */
        float4 sphere = assembly.clusters[0].lod_sphere;
        for (uint32_t i = 1; i < levels[0].cluster_count; i++)
            sphere.w = fmaxf(sphere.w, sphere_from(xyz(sphere), &assembly.clusters[i].lod_sphere, 1).w);
        for (size_t i = 0; build->hand_made && i < counts[BLOCK_CLUSTERS]; i++)
            sphere.w = fmaxf(sphere.w, sphere_from(xyz(sphere), &assembly.clusters[i].bounds, 1).w);
        (*block)->lod_sphere = with_slack(sphere);
    }
    return TUSS_OK;
}

tuss_result hierarchy_assemble(const Build *build, Block **block) {
    Scratch scratch = {.host = build->host};
    tuss_result result = assemble(&scratch, build, block);
    scratch_free(&scratch);
    return result;
}
