/* One camera in JSON, as world files and lists of cameras share it. */
#ifndef IO_WORLD_CAMERA_H
#define IO_WORLD_CAMERA_H

#include "io/world/rules.h"

#include <tussock/cameras.h>

/* As the file gives it, in whatever coordinates that uses. */
typedef struct Pose {
    double position[3];
    double rotation[4]; /* a unit quaternion, unless it is aimed */
    bool is_aimed;
    double target[3], up[3]; /* `up` is zero for an upright camera */
} Pose;

/* The members that say where a camera is, and those that say all else. */
extern const Rule pose_members[], lens_members[];

tuss_result camera_pose_read(const JsonFile *file, json_t *object, Pose *pose);

/* Sets the camera's position and rotation. */
void camera_pose_apply(const Pose *pose, tuss_camera *camera);

/* Fills in all but the pose. The name stays in the JSON. */
tuss_result camera_lens_read(const JsonFile *file, json_t *object, tuss_named_camera *camera);

/* Refuses a name that two of the list's cameras have. */
tuss_result cameras_check_names(const JsonFile *file, json_t *list);

#endif
