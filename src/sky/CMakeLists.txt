target_sources(tussock PRIVATE atmosphere.c daylight.c panorama.c sky.c update.c)

tussock_library(tussock-sky-shaders)
tussock_shader(tussock-sky-shaders sky_paint paint.comp PORTABLE)
tussock_shader(tussock-sky-shaders sky_blur paint.comp PORTABLE DEFINES BLUR)
tussock_shader(tussock-sky-shaders sky_project project.comp PORTABLE)
target_link_libraries(tussock PRIVATE tussock-sky-shaders)
