/* A view follows only the instances that have moved before, so a first move must say where it began. */
#ifndef SHARED_FIRST_MOVE_H
#define SHARED_FIRST_MOVE_H

#include "shared/instance.h"

RECORD(FirstMove) {
    uint key; /* that the instance has from now on */
    int x;    /* its grid point before the move */
    int y;
    int z;
    Affine affine; /* to metres around that */
};

#endif
