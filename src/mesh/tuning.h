/* Every number that was chosen by measurement. */
#ifndef MESH_TUNING_H
#define MESH_TUNING_H

/* Part of every cache key. Raise it with any change to what is prepared. */
#define FORMAT_VERSION 1

#endif
