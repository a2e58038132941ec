/* The whole renderer, without the headers of tussock-io and those that name Vulkan's or OpenGL's types. */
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
