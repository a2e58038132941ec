#include "io/gltf/draco.h"

#include <draco/compression/entropy/symbol_decoding.h>
#include <draco/compression/mesh/mesh_edgebreaker_decoder.h>
#include <draco/compression/mesh/mesh_sequential_decoder.h>
#include <draco/core/varint_decoding.h>

#include <algorithm>
#include <new>

struct DracoMesh {
    draco::Mesh mesh;
};

namespace {

const int MOST_COMPONENTS = 16; /* a MAT4 */

/* Looks at the attributes once they are declared, and before there is room for their values. */
template <class Decoder> class Guarded : public Decoder {
  public:
    explicit Guarded(size_t most) : most_attributes(most) {
    }

  private:
    size_t most_attributes;

    bool DecodeAllAttributes() override {
        const draco::PointCloud &cloud = *this->point_cloud();
        for (int i = 0; i < cloud.num_attributes(); i++)
            if (static_cast<size_t>(i) >= most_attributes || cloud.attribute(i)->num_components() > MOST_COMPONENTS)
                return false;
        return Decoder::DecodeAllAttributes();
    }
};

bool skip_values(draco::DecoderBuffer *buffer, const draco::PointAttribute &attribute) {
    size_t count = attribute.size() * static_cast<size_t>(attribute.num_components());
    uint8_t is_compressed = 0;
    if (!buffer->Decode(&is_compressed))
        return false;
    if (is_compressed)
        return draco::DecodeSymbols(static_cast<uint32_t>(count), attribute.num_components(), buffer,
                                    std::vector<uint32_t>(count).data());
    uint8_t size = 0;
    if (!buffer->Decode(&size) || count * size > static_cast<size_t>(buffer->remaining_size()))
        return false;
    buffer->Advance(static_cast<int64_t>(count * size));
    return true;
}

/* UVs that are predicted from positions end in a list of orientations, of which a value has at most one. The decoder
 * takes their count on trust. `ahead` is just past the attribute's two bytes of method and transform. */
bool has_credible_orientations(draco::DecoderBuffer ahead, const draco::PointAttribute &attribute) {
    char method = ahead.data_head()[-2];
    bool is_portable = method == draco::MESH_PREDICTION_TEX_COORDS_PORTABLE;
    if (!is_portable && method != draco::MESH_PREDICTION_TEX_COORDS_DEPRECATED)
        return true;
    bool is_fixed = is_portable || ahead.bitstream_version() < DRACO_BITSTREAM_VERSION(2, 2);
    uint32_t count = 0;
    return skip_values(&ahead, attribute) && (is_fixed ? ahead.Decode(&count) : draco::DecodeVarint(&count, &ahead)) &&
           count <= attribute.size();
}

struct Edgebreaker : draco::MeshEdgebreakerDecoder {
    /* This is asked as each attribute's prediction is set up. It cannot fail, but a stream that has ended does. */
    const draco::MeshAttributeIndicesEncodingData *GetAttributeEncodingData(int id) const override {
        draco::DecoderBuffer *stream = const_cast<Edgebreaker *>(this)->buffer();
        if (!has_credible_orientations(*stream, *point_cloud()->attribute(id)))
            stream->Advance(stream->remaining_size());
        return MeshEdgebreakerDecoder::GetAttributeEncodingData(id);
    }
};

template <class Decoder> bool decode(draco::DecoderBuffer stream, size_t most_attributes, draco::Mesh *mesh) {
    return Guarded<Decoder>(most_attributes).Decode(draco::DecoderOptions(), &stream, mesh).ok();
}

} // namespace

tuss_result draco_decode(const uint8_t *data, size_t size, size_t most_attributes, DracoMesh **mesh) {
    try {
        draco::DecoderBuffer stream;
        stream.Init(reinterpret_cast<const char *>(data), size);
        draco::DecoderBuffer start = stream;
        draco::DracoHeader header;
        if (!draco::PointCloudDecoder::DecodeHeader(&start, &header).ok())
            return TUSS_ERROR_FORMAT;
        auto decoded = std::make_unique<DracoMesh>();
        if (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING
                ? !decode<draco::MeshSequentialDecoder>(stream, most_attributes, &decoded->mesh)
                : !decode<Edgebreaker>(stream, most_attributes, &decoded->mesh))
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
