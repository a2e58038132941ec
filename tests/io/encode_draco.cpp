#include "io/encoders.h"

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>

#include <cstdlib>
#include <cstring>

static Encoded encode(draco::Encoder &encoder, const draco::Mesh &mesh) {
    draco::EncoderBuffer buffer;
    if (!encoder.EncodeMeshToBuffer(mesh, &buffer).ok())
        return {};
    void *copy = std::memcpy(std::malloc(buffer.size()), buffer.data(), buffer.size());
    return {static_cast<uint8_t *>(copy), buffer.size()};
}

Encoded encode_draco(const float positions[9], const uint8_t colors[9]) {
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(1);
    int position = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    int color = builder.AddAttribute(draco::GeometryAttribute::COLOR, 3, draco::DT_UINT8);
    builder.SetAttributeValuesForFace(position, draco::FaceIndex(0), positions, positions + 3, positions + 6);
    builder.SetAttributeValuesForFace(color, draco::FaceIndex(0), colors, colors + 3, colors + 6);
    draco::Encoder encoder;
    encoder.SetEncodingMethod(draco::MESH_SEQUENTIAL_ENCODING);
    return encode(encoder, *builder.Finalize());
}

Encoded encode_draco_grid(uint32_t side, int speed) {
    using Attribute = draco::GeometryAttribute;
    draco::Mesh mesh;
    draco::Encoder encoder;
    encoder.SetSpeedOptions(speed, speed);
    uint32_t row = side + 1;
    mesh.set_num_points(row * row);
    for (Attribute::Type type : {Attribute::POSITION, Attribute::TEX_COORD, Attribute::NORMAL}) {
        uint8_t width = type == Attribute::TEX_COORD ? 2 : 3;
        Attribute form;
        form.Init(type, nullptr, width, draco::DT_FLOAT32, false, int64_t{4} * width, 0);
        draco::PointAttribute *attribute = mesh.attribute(mesh.AddAttribute(form, true, row * row));
        encoder.SetAttributeQuantization(type, 12);
        for (uint32_t i = 0; i < row * row; i++) {
            uint32_t z = i / row;
            const float position[] = {static_cast<float>(i % row), static_cast<float>(i % 3) / 4,
                                      static_cast<float>(z)};
            const float uv[] = {position[0], position[2]};
            const float normal[] = {0, 1, 0};
            attribute->SetAttributeValue(draco::AttributeValueIndex(i), type == Attribute::POSITION ? position
                                                                        : type == Attribute::NORMAL ? normal
                                                                                                    : uv);
        }
    }
    for (uint32_t cell = 0; cell < side * side; cell++) {
        draco::PointIndex corner(cell + cell / side);
        mesh.AddFace({corner, corner + row, corner + 1});
        mesh.AddFace({corner + 1, corner + row, corner + row + 1});
    }
    auto part = std::make_unique<draco::Metadata>();
    part->AddEntryInt("cells", static_cast<int32_t>(side));
    mesh.AddAttributeMetadata(0, std::make_unique<draco::AttributeMetadata>(*part));
    mesh.metadata()->AddSubMetadata("grid", std::move(part));
    return encode(encoder, mesh);
}
