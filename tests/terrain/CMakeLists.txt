foreach(subject shape look data)
    tussock_test(gpu-terrain-${subject} SOURCES ${subject}.c land.c LIBRARIES test-oracle tussock-io LABELS terrain)
    target_include_directories(test-gpu-terrain-${subject} PRIVATE ${TUSSOCK_GENERATED})
    tussock_test_one_rasteriser(terrain-${subject})
endforeach()

# Once more for each way of culling and of storing tables.
tussock_test_target(tier-1-least SUBJECTS terrain-look)
tussock_test_target(tier-2 SUBJECTS terrain-shape)
tussock_test_target(tier-3 SUBJECTS terrain-shape terrain-look)
