/* The rest pose, baked into the vertices: default morph weights, then the skin with every joint where its node rests.
 * A Binding keeps what a figure needs in order to pose them otherwise. */
#include "io/gltf/primitive.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { INFLUENCE_SET_LIMIT = 8 };

typedef struct Morph {
    Slot slot;
    float weight;
    Floats offsets;
} Morph;

struct Pose {
    Rig rig;
    float *posed[SLOT_COUNT]; /* tightly packed; NULL where the pose changes nothing */
    Floats joints[INFLUENCE_SET_LIMIT], weights[INFLUENCE_SET_LIMIT];
    size_t set_count;
    size_t morph_count;
    Morph morphs[];
};

tuss_result rest_pose_read_skin(Reader *reader, uint32_t index, uint32_t rigid_node, Rig *rig, Model *model) {
    Field skin = field_item(reader, "skins", index);
    Field nodes = field_array(&skin, "joints");
    size_t count = json_array_size(nodes.json);
    if (count == 0)
        return FIELD_FAIL(&skin, TUSS_ERROR_FORMAT, "has no joints");
    Floats binds;
    TRY(field_floats(&skin, "inverseBindMatrices", FINITE_SHAPE(16), &binds));
    if (binds.data && binds.count < count)
        return FIELD_FAIL(&skin, TUSS_ERROR_FORMAT, "has %zu inverse bind matrices for %zu joints", binds.count, count);
    rig->joint_count = count;
    rig->rigid_joint = rigid_node == NONE ? 0 : (uint32_t)count++;
    Matrix *joints = reader_allocate(reader, count + 1, sizeof *joints);
    Skin *kept = reader_allocate(reader, 1, sizeof *kept);
    TRY(reader_status(reader));
    *kept = (Skin){rigid_node == NONE ? index : NONE, count, reader_allocate(reader, count, sizeof(uint32_t)),
                   reader_allocate(reader, count, sizeof(Matrix))};
    for (size_t i = 0; i < count; i++) {
        bool is_listed = i < rig->joint_count;
        uint32_t node = is_listed ? field_index_at(&nodes, i, "nodes") : rigid_node;
        TRY(reader_status(reader));
        double elements[16];
        for (int j = 0; j < 16; j++)
            elements[j] = binds.data && is_listed ? floats_at(&binds, i)[j] : (float)(j % 5 == 0);
        kept->nodes[i] = node;
        kept->binds[i] = matrix_from_elements(elements);
        joints[i] = matrix_multiply(&reader->gltf->nodes[node].world, &kept->binds[i]);
    }

    /* The first joint's translation and handedness move to the instance. Vertices then keep their precision far from
     * the origin, and a mirrored skeleton's triangles keep their fronts. */
    Matrix *world_from_frame = &joints[count];
    *world_from_frame = MATRIX_IDENTITY;
    world_from_frame->columns[0][0] = matrix_determinant(&joints[0]) < 0 ? -1 : 1;
    Matrix frame_from_world = *world_from_frame;
    for (int i = 0; i < 3; i++) {
        world_from_frame->columns[3][i] = joints[0].columns[3][i];
        frame_from_world.columns[3][i] = -frame_from_world.columns[i][i] * joints[0].columns[3][i];
    }
    for (size_t i = 0; i < count; i++)
        joints[i] = matrix_multiply(&frame_from_world, &joints[i]);
    rig->joints = joints;
    model->frame = world_from_frame;
    model->skin = kept;
    return TUSS_OK;
}

static tuss_result make_room(Reader *reader, const Primitive *primitive, Slot slot) {
    const Floats *attribute = &primitive->attributes[slot];
    if (attribute->data && !primitive->pose->posed[slot])
        primitive->pose->posed[slot] = reader_allocate(reader, attribute->count, attribute->width * sizeof(float));
    return reader_status(reader);
}

static tuss_result read_target(const Field *target, const Primitive *primitive, double weight,
                               tuss_morph_target *kept) {
    for (Slot slot = 0; slot < SLOT_COUNT; slot++) {
        if (!primitive->attributes[slot].data)
            continue;
        char name[ATTRIBUTE_NAME_CAPACITY];
        primitive_name_slot(target->reader, primitive, slot, name);
        Morph morph = {.slot = slot, .weight = (float)weight};
        /* Offsets have no handedness, and no alpha unless they say so. */
        Shape shape = slot == SLOT_TANGENT ? MENDED_SHAPE(3) : primitive_slot_shape(slot);
        shape.is_color = false;
        TRY(field_floats(target, name, shape, &morph.offsets));
        TRY(primitive_check_count(target, name, primitive, &morph.offsets));
        if (slot <= SLOT_NORMAL)
            *(slot == SLOT_POSITION ? &kept->positions : &kept->normals) = floats_as_attribute(&morph.offsets);
        if (morph.offsets.data && weight != 0) {
            primitive->pose->morphs[primitive->pose->morph_count++] = morph;
            TRY(make_room(target->reader, primitive, slot));
        }
    }
    return TUSS_OK;
}

static tuss_result read_influences(const Field *source, const Primitive *primitive) {
    Pose *pose = primitive->pose;
    for (size_t set = 0; set < INFLUENCE_SET_LIMIT; set++) {
        char name[ATTRIBUTE_NAME_CAPACITY];
        (void)snprintf(name, sizeof name, "JOINTS_%zu", set);
        TRY(primitive_read_attribute(source, primitive, name, SHAPE(4), &pose->joints[set]));
        if (!pose->joints[set].data)
            break;
        (void)snprintf(name, sizeof name, "WEIGHTS_%zu", set);
        TRY(primitive_read_attribute(source, primitive, name, FINITE_SHAPE(4), &pose->weights[set]));
        if (!pose->weights[set].data)
            return FIELD_FAIL(source, TUSS_ERROR_FORMAT, "has JOINTS_%zu but no %s", set, name);
        pose->set_count++;
    }
    Binding *binding = primitive->binding;
    binding->influences = 4 * (uint32_t)pose->set_count;
    binding->joint = pose->set_count > 0 ? 0 : pose->rig.rigid_joint;
    binding->joints =
        reader_allocate_zeroed(source->reader, primitive->vertex_count * binding->influences, sizeof(uint16_t));
    binding->weights =
        reader_allocate_zeroed(source->reader, primitive->vertex_count * binding->influences, sizeof(float));
    for (Slot slot = SLOT_POSITION; slot <= SLOT_TANGENT; slot++)
        TRY(make_room(source->reader, primitive, slot));
    return TUSS_OK;
}

static double rest_weight(const Rig *rig, size_t target) {
    return target < rig->weight_count ? rig->weights[target] : 0;
}

tuss_result rest_pose_read(const Field *source, Primitive *primitive, const Rig *rig) {
    Reader *reader = source->reader;
    Field targets = field_array(source, "targets");
    size_t active = 0;
    for (size_t i = 0; i < json_array_size(targets.json); i++)
        active += rest_weight(rig, i) != 0;
    size_t target_count = active > 0 || rig->is_morphed ? json_array_size(targets.json) : 0;
    if (target_count == 0 && !rig->joints)
        return reader_status(reader);
    primitive->pose = reader_allocate_zeroed(reader, 1, sizeof(Pose) + active * SLOT_COUNT * sizeof(Morph));
    primitive->binding = reader_allocate(reader, 1, sizeof *primitive->binding);
    tuss_morph_target *kept = reader_allocate_zeroed(reader, target_count, sizeof *kept);
    TRY(reader_status(reader));
    primitive->pose->rig = *rig;
    *primitive->binding = (Binding){floats_as_attribute(&primitive->attributes[SLOT_POSITION]),
                                    floats_as_attribute(&primitive->attributes[SLOT_NORMAL]),
                                    floats_as_attribute(&primitive->attributes[SLOT_TANGENT]), .targets = kept,
                                    .target_count = (uint32_t)target_count};
    for (size_t i = 0; i < target_count; i++) {
        Field target = field_object_at(&targets, i);
        if (rig->is_morphed || rest_weight(rig, i) != 0)
            TRY(read_target(&target, primitive, rest_weight(rig, i), &kept[i]));
    }
    return rig->joints ? read_influences(source, primitive) : TUSS_OK;
}

/* The weighted mean of a vertex's joints. One with no weight at all follows the binding's own. */
static tuss_result blend_joints(const Field *source, const Primitive *primitive, size_t vertex, Matrix *blend) {
    const Pose *pose = primitive->pose;
    const Binding *binding = primitive->binding;
    double total = 0;
    *blend = (Matrix){0};
    for (size_t i = 0; i < 4 * pose->set_count; i++) {
        double weight = floats_at(&pose->weights[i / 4], vertex)[i % 4];
        double joint = floats_at(&pose->joints[i / 4], vertex)[i % 4];
        if (weight <= 0)
            continue;
        if (!(joint >= 0 && joint < (double)pose->rig.joint_count))
            return FIELD_FAIL(source, TUSS_ERROR_FORMAT,
                              "has the joint %g at vertex %zu, out of range for a skin of %zu joints", joint, vertex,
                              pose->rig.joint_count);
        binding->joints[vertex * binding->influences + i] = (uint16_t)MIN(joint, UINT16_MAX);
        binding->weights[vertex * binding->influences + i] = (float)weight;
        total += weight;
        for (int j = 0; j < 12; j++)
            blend->columns[j / 3][j % 3] += weight * pose->rig.joints[(size_t)joint].columns[j / 3][j % 3];
    }
    for (int j = 0; j < 12 && total > 0; j++)
        blend->columns[j / 3][j % 3] /= total;
    if (total == 0)
        *blend = pose->rig.joints[binding->joint];
    return TUSS_OK;
}

static tuss_result apply_skin(const Field *source, const Primitive *primitive) {
    const Pose *pose = primitive->pose;
    for (size_t i = 0; i < primitive->vertex_count; i++) {
        Matrix blend;
        TRY(blend_joints(source, primitive, i, &blend));
        matrix_apply(&blend, 0, pose->posed[SLOT_POSITION] + 3 * i);
        Matrix cofactors = matrix_cofactors(&blend);
        if (pose->posed[SLOT_NORMAL])
            matrix_apply(&cofactors, matrix_determinant(&blend) < 0 ? -1 : 1, pose->posed[SLOT_NORMAL] + 3 * i);
        if (pose->posed[SLOT_TANGENT])
            matrix_apply(&blend, 1, pose->posed[SLOT_TANGENT] + 4 * i);
    }
    return TUSS_OK;
}

/* glTF has morphed colours clamped. A huge weight may overflow anything, which only in a position is an error. */
static void mend(const Primitive *primitive, Slot slot) {
    float *values = primitive->pose->posed[slot];
    for (size_t i = 0; values && i < primitive->vertex_count * primitive->attributes[slot].width; i++)
        values[i] = !isfinite(values[i]) ? 0 : slot == SLOT_COLOR ? MIN(MAX(values[i], 0), 1) : values[i];
}

tuss_result rest_pose_apply(const Field *source, Primitive *primitive) {
    const Pose *pose = primitive->pose;
    for (Slot slot = 0; slot < SLOT_COUNT; slot++) {
        Floats *attribute = &primitive->attributes[slot];
        if (!pose->posed[slot])
            continue;
        for (size_t i = 0; i < attribute->count; i++)
            memcpy(pose->posed[slot] + i * attribute->width, floats_at(attribute, i), attribute->width * sizeof(float));
        attribute->data = pose->posed[slot];
        attribute->stride = attribute->width;
    }
    for (const Morph *morph = pose->morphs; morph < pose->morphs + pose->morph_count; morph++) {
        size_t stride = primitive->attributes[morph->slot].stride;
        for (size_t i = 0; i < primitive->vertex_count; i++)
            for (size_t j = 0; j < morph->offsets.width; j++)
                pose->posed[morph->slot][i * stride + j] += morph->weight * floats_at(&morph->offsets, i)[j];
    }
    if (pose->rig.joints)
        TRY(apply_skin(source, primitive));
    for (Slot slot = SLOT_NORMAL; slot < SLOT_COUNT; slot++)
        mend(primitive, slot);
    size_t bad = floats_find_not_finite(&primitive->attributes[SLOT_POSITION]);
    if (bad < primitive->vertex_count)
        return FIELD_FAIL(source, TUSS_ERROR_FORMAT, "is NaN or infinite at vertex %zu in its rest pose", bad);
    return TUSS_OK;
}
