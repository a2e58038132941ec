target_sources(tussock PRIVATE
    checks.c color.c fill.c grid.c heights.c look.c measure.c pages.c producer.c query.c sheets.c terrain.c tree.c)
tussock_effect(terrain)

# A target cannot have sources that another folder generates.
tussock_library(tussock-terrain-shaders)
tussock_shader(tussock-terrain-shaders terrain_patches patches.comp PORTABLE)
target_link_libraries(tussock PRIVATE tussock-terrain-shaders)
