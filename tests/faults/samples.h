/* Tiny files in memory: sail.gltf, which moves and has a camera; hill.r16, of 4 x 4 samples; red.png; sky.hdr; and
 * world.json, which has all of them and every feature. */
#ifndef TESTS_FAULTS_SAMPLES_H
#define TESTS_FAULTS_SAMPLES_H

#include <tussock/base.h>

tuss_host lending_samples(tuss_host host);

#endif
