pkg_check_modules(readers REQUIRED IMPORTED_TARGET jansson libpng)

add_library(test-tool-support STATIC files.c shell.c)
target_include_directories(test-tool-support PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(test-tool-support PUBLIC _XOPEN_SOURCE=700)
target_link_libraries(test-tool-support PUBLIC PkgConfig::readers PkgConfig::cmocka m)
add_dependencies(test-tool-support tussock-tool)

# The tool, with figures and faults that no working renderer would give it.
add_executable(rigged-tool rigging.c ${PROJECT_SOURCE_DIR}/apps/tool/launch.c)
target_link_libraries(rigged-tool PRIVATE tussock-tool-objects)
target_link_options(rigged-tool PRIVATE
    LINKER:--wrap=tuss_gltf_import,--wrap=tuss_renderer_take_stats
    LINKER:--wrap=tuss_renderer_verify,--wrap=tuss_view_reset_history)

tussock_test(tool-usage SOURCES usage.c LIBRARIES test-tool-support LABELS tool)
tussock_test(tool-render SOURCES render.c LIBRARIES test-tool-support LABELS tool gpu)
tussock_test(tool-animation SOURCES animation.c LIBRARIES test-tool-support LABELS tool gpu)
tussock_test(tool-views SOURCES views.c LIBRARIES test-tool-support LABELS tool gpu)
tussock_test(tool-reports SOURCES reports.c LIBRARIES test-tool-support LABELS tool gpu)
tussock_test(tool-tiers SOURCES tiers.c LIBRARIES test-tool-support LABELS tool gpu)
tussock_test(tool-worlds SOURCES worlds.c LIBRARIES test-tool-support LABELS tool gpu)
tussock_test(tool-crowds SOURCES crowds.c LIBRARIES test-tool-support LABELS tool gpu)
tussock_test(tool-mishaps SOURCES mishaps.c LIBRARIES test-tool-support LABELS tool gpu)
tussock_test(tool-demos SOURCES demos.c LIBRARIES test-tool-support LABELS tool gpu)

# These draw too, but with programs that a bundle does not hold.
tussock_test(tool-programs SOURCES programs.c LIBRARIES test-tool-support LABELS tool)
add_dependencies(test-tool-programs hello rigged-tool tussock-bench)
target_compile_definitions(test-tool-programs PRIVATE SWEEP="${PROJECT_SOURCE_DIR}/scripts/verify-sweep")

add_test(NAME tool-layer-check
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/layer-check ${PROJECT_SOURCE_DIR}/scripts/check-layers)
set_tests_properties(tool-layer-check PROPERTIES LABELS tool)
