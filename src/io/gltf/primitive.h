/* One glTF primitive on its way to a tuss_mesh_desc. */
#ifndef IO_GLTF_PRIMITIVE_H
#define IO_GLTF_PRIMITIVE_H

#include "io/gltf/accessors.h"
#include "io/gltf/draco.h"

typedef enum Slot { SLOT_POSITION, SLOT_NORMAL, SLOT_TANGENT, SLOT_UV_0, SLOT_UV_1, SLOT_COLOR, SLOT_COUNT } Slot;

enum { ATTRIBUTE_NAME_CAPACITY = 24 };

/* How a model is deformed at rest. */
typedef struct Rig {
    const double *weights;
    size_t weight_count;
    const Matrix *joints; /* from the mesh's space to the model's frame; NULL without a skin */
    size_t joint_count;   /* of the skin */
    uint32_t rigid_joint; /* for a primitive without joints; it may be one more than the skin has */
    bool is_morphed;      /* by an animation, so every target is read */
} Rig;

typedef struct Pose Pose;

typedef struct Primitive {
    uint32_t mesh, index; /* its place in the file */
    uint32_t model;
    uint32_t material; /* in the document's */
    Bytes compressed;
    size_t most_attributes; /* that it may hold */
    DracoMesh *draco;
    size_t vertex_count, triangle_count;
    Floats attributes[SLOT_COUNT];
    const uint32_t *indices; /* NULL takes the vertices in order */
    Pose *pose;              /* NULL if nothing deforms it */
    Binding *binding;        /* likewise */
    Box box;
} Primitive;

static inline tuss_attribute floats_as_attribute(const Floats *floats) {
    return (tuss_attribute){floats->data, floats->stride * sizeof(float)};
}

/* The Fields that lead to a primitive. They point at each other, so the struct is filled in place. */
typedef struct PrimitiveFields {
    Field mesh, list, primitive;
} PrimitiveFields;

const Field *primitive_field(Reader *reader, const Primitive *primitive, PrimitiveFields *fields);

/* The steps, in their order. primitive_decompress and primitive_finish are for jobs. */
tuss_result primitive_begin(Reader *reader, Primitive *primitive);
void primitive_decompress(Reader *reader, Primitive *primitive);
tuss_result primitive_read(Reader *reader, Primitive *primitive, const Rig *rig);
void primitive_finish(Reader *reader, Primitive *primitive);

/* The glTF attribute that fills a slot. */
Shape primitive_slot_shape(Slot slot);
void primitive_name_slot(const Reader *reader, const Primitive *primitive, Slot slot,
                         char name[ATTRIBUTE_NAME_CAPACITY]);

/* One value a vertex, from the Draco stream or an accessor; no data if the primitive lacks it. */
tuss_result primitive_read_attribute(const Field *source, const Primitive *primitive, const char *name, Shape shape,
                                     Floats *floats);
tuss_result primitive_check_count(const Field *parent, const char *name, const Primitive *primitive,
                                  const Floats *floats);

/* The rest pose. A skin also gives the model its frame, which the joints are relative to. `rigid_node`, unless it is
 * NONE, becomes one more joint. rest_pose_apply is for jobs. */
tuss_result rest_pose_read_skin(Reader *reader, uint32_t index, uint32_t rigid_node, Rig *rig, Model *model);
tuss_result rest_pose_read(const Field *source, Primitive *primitive, const Rig *rig);
tuss_result rest_pose_apply(const Field *source, Primitive *primitive);

#endif
