target_sources(tussock PRIVATE
    canopy.c impostor.c land.c layer.c occlusion.c paint.c producer.c sites.c species.c standing.c vegetation.c)
tussock_effect(vegetation)

tussock_library(tussock-vegetation-shaders)
tussock_shader(tussock-vegetation-shaders generate_plants generate.comp PORTABLE)
target_link_libraries(tussock PRIVATE tussock-vegetation-shaders)
