/* The rectangle that a back end reads back by drawing it. */
#ifndef SHARED_DOWNLOAD_H
#define SHARED_DOWNLOAD_H

#include "shared/language.h"

RECORD(DownloadParameters) {
    uint x;
    uint y;
    uint width;
    uint pixel_words;
};

#endif
