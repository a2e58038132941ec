/* Makes a device's own allocations take their turns in a sweep. */
#ifndef TESTS_FAULTS_SABOTEUR_H
#define TESTS_FAULTS_SABOTEUR_H

#include <tussock/device.h>

/* One device at a time, from now until `saboteur_leave`, which accepts NULL. */
void saboteur_enter(tuss_device *device);
void saboteur_leave(tuss_device *device);

#endif
