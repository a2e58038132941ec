/* What is read back through a shader. */
#ifndef SHARED_DOWNLOAD_H
#define SHARED_DOWNLOAD_H

#include "shared/language.h"

/* The rectangle that a back end reads back by drawing it. */
RECORD(DownloadParameters) {
    uint x;
    uint y;
    uint width;
    uint pixel_words;
};

/* A run of a multisampled image's pixels, row after row. */
RECORD(SampleParameters) {
    uint first;
    uint count;
    uint width;
    uint unused_0;
};

#endif
