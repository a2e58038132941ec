tussock_test(gpu-allocations SOURCES allocations.c features.c files.c life.c saboteur.c sweep.c
                                     ../crowd/figures.c ../terrain/land.c ../vegetation/garden.c
             LIBRARIES test-support test-look tussock-io LABELS gpu)
target_include_directories(test-gpu-allocations SYSTEM PRIVATE ${TUSSOCK_EGL_DIR} ${TUSSOCK_GLES_DIR})
set_property(TEST gpu-allocations APPEND PROPERTY ENVIRONMENT TUSSOCK_TEST_VARIANTS=lists)
