/* The whole of the core library. Files are read and written by gltf.h, image.h and disk_cache.h. */
#ifndef TUSSOCK_H
#define TUSSOCK_H

#include <tussock/batch.h>
#include <tussock/crowd.h>
#include <tussock/instruments.h>
#include <tussock/look.h>
#include <tussock/model.h>
#include <tussock/pick.h>
#include <tussock/probes.h>
#include <tussock/sky.h>
#include <tussock/sort.h>
#include <tussock/stats.h>
#include <tussock/terrain.h>
#include <tussock/vegetation.h>

#endif
