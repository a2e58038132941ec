#include "io/exr.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfVersion.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

/* Over all channels, in a tile or in EXR_BAND_ROWS rows. OpenEXR holds that much at a time. */
constexpr double BLOCK_VALUE_LIMIT = 1 << 27;
constexpr size_t FIRST_ATTRIBUTE_AT = 8;
constexpr char DAMAGED[] = "it is damaged or truncated";

struct Refusal {
    tuss_result result;
    const char *problem;
};

class Stream : public Imf::IStream {
  public:
    explicit Stream(const Exr &source) : Imf::IStream("EXR"), exr(source) {
    }

    bool read(char *bytes, int count) override {
        if (count < 0 || position > exr.size || size_t(count) > exr.size - position)
            throw std::runtime_error("it ends too soon");
        std::copy_n(exr.data + position, count, bytes);
        position += size_t(count);
        return position < exr.size;
    }

    uint64_t tellg() override {
        return position;
    }

    void seekg(uint64_t target) override {
        position = target;
    }

  private:
    const Exr &exr;
    uint64_t position = 0;
};

std::string read_text(Stream &stream) {
    std::string text;
    for (char letter = 0; stream.read(&letter, 1), letter != 0;)
        text += letter;
    return text;
}

/* Each is a name and a type that end in zeros, a size, and a value. OpenEXR would take the memory that a size asks for
 * before it found the file too short. A value of a known type ends where OpenEXR stops reading, whatever its size. */
void check_attributes(const Exr &exr, int version) {
    Stream stream(exr);
    stream.seekg(FIRST_ATTRIBUTE_AT);
    while (!read_text(stream).empty()) {
        std::string type = read_text(stream);
        uint32_t size = 0;
        stream.read(reinterpret_cast<char *>(&size), sizeof size);
        if (size > exr.size - stream.tellg() || size > INT32_MAX)
            throw Refusal{TUSS_ERROR_FORMAT, DAMAGED};
        if (Imf::Attribute::knownType(type.c_str()))
            std::unique_ptr<Imf::Attribute>(Imf::Attribute::newAttribute(type.c_str()))
                ->readValueFrom(stream, int(size), version);
        else
            stream.seekg(stream.tellg() + size);
    }
}

Imf::Header read_header(const Exr &exr) {
    Imf::Header header; /* the first one makes the types known */
    int version = 0;
    Stream stream(exr);
    stream.seekg(std::strlen(EXR_SIGNATURE));
    stream.read(reinterpret_cast<char *>(&version), sizeof version);
    check_attributes(exr, version);
    if (Imf::isMultiPart(version) || Imf::isNonImage(version))
        throw Refusal{TUSS_ERROR_UNSUPPORTED, "it is deep or has several parts; save it as a plain one"};
    header.readFrom(stream, version);
    header.sanityCheck(Imf::isTiled(version));
    if (header.channels().findChannel("RY"))
        throw Refusal{TUSS_ERROR_UNSUPPORTED, "it holds luminance and chroma; save it as RGB"};
    double channels = 0;
    for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel)
        channels++;
    if (channels == 0)
        throw Refusal{TUSS_ERROR_FORMAT, "it has no channel"};
    Imf::TileDescription tile = header.hasTileDescription() ? header.tileDescription() : Imf::TileDescription();
    double width = std::max(header.dataWindow().size().x + 1.0, double(tile.xSize));
    if (channels * width * std::max(tile.ySize, unsigned(EXR_BAND_ROWS)) > BLOCK_VALUE_LIMIT)
        throw Refusal{TUSS_ERROR_LIMIT,
                      "over all channels, 256 rows or a row of tiles are past the limit of 2^27 values"};
    return header;
}

/* Channels are sorted by name, so alpha tends to come first. */
const char *find_channel(const Imf::ChannelList &channels, const char *letters) {
    const char *name = nullptr;
    for (; *letters; letters++)
        for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
            name = channel.name();
            const char *dot = std::strrchr(name, '.');
            const char *last = dot ? dot + 1 : name;
            if (last[0] == *letters && !last[1])
                return name;
        }
    return name;
}

/* A frame buffer takes a channel once, so one that is chosen again is copied. */
void read_rows(const Exr &exr, const char *const *choices, size_t count, uint32_t first, uint32_t rows, float *values) {
    Imf::Header header = read_header(exr);
    Imath::Box2i window = header.dataWindow();
    if (window.size() != Imath::V2i(int(exr.width) - 1, int(exr.height) - 1))
        throw Refusal{TUSS_ERROR_FORMAT, "it changed while it was read"};
    window.min.y += int(first);
    window.max.y = window.min.y + int(rows) - 1;
    std::vector<const char *> names;
    Imf::FrameBuffer buffer;
    for (size_t i = 0; i < count; i++) {
        names.push_back(find_channel(header.channels(), choices[i]));
        if (!buffer.findSlice(names[i]))
            buffer.insert(names[i], Imf::Slice::Make(Imf::FLOAT, values + i, window, count * sizeof *values));
    }
    Stream stream(exr);
    Imf::InputFile file(stream, 0);
    file.setFrameBuffer(buffer);
    file.readPixels(window.min.y, window.max.y);
    for (size_t i = 0; i < count; i++) {
        size_t source = size_t(std::find(names.begin(), names.end(), names[i]) - names.begin());
        for (size_t pixel = 0; source != i && pixel < size_t(exr.width) * rows; pixel++)
            values[pixel * count + i] = values[pixel * count + source];
    }
}

template <typename Work> tuss_result attempt(Exr *exr, Work work) {
    Refusal refusal = {TUSS_ERROR_FORMAT, DAMAGED};
    try {
        work();
        return TUSS_OK;
    } catch (const Refusal &thrown) {
        refusal = thrown;
    } catch (const std::bad_alloc &) {
        refusal = {TUSS_ERROR_HOST_MEMORY, "out of memory"};
    } catch (const std::exception &error) {
        (void)std::snprintf(exr->problem, sizeof exr->problem, "%s: %s", DAMAGED, error.what());
        return refusal.result;
    }
    (void)std::snprintf(exr->problem, sizeof exr->problem, "%s", refusal.problem);
    return refusal.result;
}

} // namespace

tuss_result exr_measure(Exr *exr) {
    return attempt(exr, [&] {
        Imath::V2i size = read_header(*exr).dataWindow().size();
        exr->width = uint32_t(size.x) + 1;
        exr->height = uint32_t(size.y) + 1;
    });
}

tuss_result exr_read(Exr *exr, const char *const *choices, size_t count, uint32_t first, uint32_t rows, float *values) {
    return attempt(exr, [&] { read_rows(*exr, choices, count, first, rows, values); });
}
