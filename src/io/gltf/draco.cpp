#include "io/gltf/draco.h"

#include <draco/compression/decode.h>

#include <algorithm>
#include <new>

struct DracoMesh {
    draco::Mesh mesh;
};

tuss_result draco_decode(const uint8_t *data, size_t size, DracoMesh **mesh) {
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(reinterpret_cast<const char *>(data), size);
        auto decoded = std::make_unique<DracoMesh>();
        if (!draco::Decoder().DecodeBufferToGeometry(&buffer, &decoded->mesh).ok())
            return TUSS_ERROR_FORMAT;
        *mesh = decoded.release();
        return TUSS_OK;
    } catch (const std::bad_alloc &) {
        return TUSS_ERROR_HOST_MEMORY;
    } catch (...) {
        return TUSS_ERROR_FORMAT;
    }
}

void draco_free(DracoMesh *mesh) {
    delete mesh;
}

size_t draco_vertex_count(const DracoMesh *mesh) {
    return mesh->mesh.num_points();
}

size_t draco_triangle_count(const DracoMesh *mesh) {
    return mesh->mesh.num_faces();
}

void draco_copy_indices(const DracoMesh *mesh, uint32_t *indices) {
    for (draco::FaceIndex face(0); face < mesh->mesh.num_faces(); ++face)
        for (const draco::PointIndex &corner : mesh->mesh.face(face))
            *indices++ = corner.value();
}

uint32_t draco_attribute_width(const DracoMesh *mesh, uint32_t id) {
    const draco::PointAttribute *attribute = mesh->mesh.GetAttributeByUniqueId(id);
    return attribute ? attribute->num_components() : 0;
}

bool draco_copy_attribute(DracoMesh *mesh, uint32_t id, bool normalized, uint32_t width, float *values) {
    draco::PointAttribute *attribute = mesh->mesh.attribute(mesh->mesh.GetAttributeIdByUniqueId(id));
    /* In glTF the accessor says so, and not every encoder repeats it in the stream. */
    attribute->set_normalized(normalized);
    if (!attribute->is_mapping_identity() && attribute->indices_map_size() < mesh->mesh.num_points())
        return false;
    for (draco::PointIndex point(0); point < mesh->mesh.num_points(); ++point, values += width) {
        draco::AttributeValueIndex value = attribute->mapped_index(point);
        std::fill_n(values, width, 1.0f);
        if (value.value() >= attribute->size() || !attribute->ConvertValue(value, values))
            return false;
    }
    return true;
}
