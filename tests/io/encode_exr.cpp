#include "io/encoders.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfTiledOutputFile.h>
#include <half.h>

#include <cstring>
#include <vector>

void write_exr(const char *path, ExrForm form, const float *values) {
    size_t count = std::strlen(form.channels);
    Imath::V2i corner = {form.corner, 2 * form.corner};
    Imath::Box2i window = {corner, corner + Imath::V2i(form.width - 1, form.height - 1)};
    Imf::Header header(window, window);
    header.compression() = Imf::Compression(form.compression);
    header.lineOrder() = form.is_bottom_up ? Imf::DECREASING_Y : Imf::INCREASING_Y;
    std::vector<half> halves(values, values + count * size_t(form.width * form.height));
    Imf::FrameBuffer buffer;
    for (size_t i = 0; i < count; i++) {
        const char name[] = {form.channels[i], 0};
        header.channels().insert(name, Imf::Channel(form.is_half ? Imf::HALF : Imf::FLOAT));
        buffer.insert(name, form.is_half ? Imf::Slice::Make(Imf::HALF, &halves[i], window, count * sizeof(half))
                                         : Imf::Slice::Make(Imf::FLOAT, values + i, window, count * sizeof(float)));
    }
    if (form.tile == 0) {
        Imf::OutputFile file(path, header);
        file.setFrameBuffer(buffer);
        file.writePixels(form.height);
        return;
    }
    header.setTileDescription(Imf::TileDescription(form.tile, form.tile));
    Imf::TiledOutputFile file(path, header);
    file.setFrameBuffer(buffer);
    file.writeTiles(0, file.numXTiles() - 1, 0, file.numYTiles() - 1);
}
