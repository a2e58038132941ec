target_sources(tussock PRIVATE
    bake.c cells.c checks.c crowd.c extremes.c figure.c posing.c producer.c rigging.c table.c)
tussock_effect(crowd)

# A target cannot have sources that another folder generates.
tussock_library(tussock-crowd-shaders)
tussock_shader(tussock-crowd-shaders cull_units cull_units.comp PORTABLE)
tussock_shader(tussock-crowd-shaders fit_cells fit_cells.comp PORTABLE)
target_link_libraries(tussock PRIVATE tussock-crowd-shaders)
