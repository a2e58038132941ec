add_library(test-host STATIC host.c)
target_include_directories(test-host PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(test-host PRIVATE _POSIX_C_SOURCE=200809L)
target_link_libraries(test-host PUBLIC test-support vulkan-app)
add_host_shader(test-host host.vert host.vert)
add_host_shader(test-host host.frag ../../examples/engine/object.frag)

tussock_test(embed-allocations SOURCES allocations.c ../faults/sweep.c LIBRARIES test-host LABELS gpu embed)
tussock_test(embed-culler SOURCES culler.c LIBRARIES test-host LABELS gpu embed)
tussock_test(embed-limits SOURCES limits.c LIBRARIES test-host test-look LABELS gpu embed)
tussock_test(embed-renderer SOURCES renderer.c LIBRARIES test-host LABELS gpu embed)

pkg_check_modules(gles REQUIRED IMPORTED_TARGET egl glesv2)
tussock_test(embed-gles SOURCES gles.c LIBRARIES test-support PkgConfig::gles LABELS gpu embed)

tussock_test(embed-examples SOURCES examples.c LIBRARIES test-tool-support LABELS embed)
add_dependencies(test-embed-examples engine overlay toon)
