target_sources(tussock PRIVATE bake.c exposure.c fit.c ground_map.c oven.c probes.c query.c survey.c)

tussock_library(tussock-probes-shaders)
tussock_shader(tussock-probes-shaders probe_gather gather.comp PORTABLE)
tussock_shader(tussock-probes-shaders probe_gather_buffer gather.comp DEFINES IN_BUFFER)
target_link_libraries(tussock PRIVATE tussock-probes-shaders)
