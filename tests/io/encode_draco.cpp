#include "io/encoders.h"

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>

#include <cstdlib>
#include <cstring>

Encoded encode_draco(const float positions[9], const uint8_t colors[9]) {
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(1);
    int position = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    int color = builder.AddAttribute(draco::GeometryAttribute::COLOR, 3, draco::DT_UINT8);
    builder.SetAttributeValuesForFace(position, draco::FaceIndex(0), positions, positions + 3, positions + 6);
    builder.SetAttributeValuesForFace(color, draco::FaceIndex(0), colors, colors + 3, colors + 6);
    draco::Encoder encoder;
    encoder.SetEncodingMethod(draco::MESH_SEQUENTIAL_ENCODING);
    draco::EncoderBuffer buffer;
    if (!encoder.EncodeMeshToBuffer(*builder.Finalize(), &buffer).ok())
        return {};
    void *copy = std::memcpy(std::malloc(buffer.size()), buffer.data(), buffer.size());
    return {static_cast<uint8_t *>(copy), buffer.size()};
}
