foreach(subject layers look foliage)
    tussock_test(gpu-vegetation-${subject} SOURCES ${subject}.c garden.c ../support/lineup.c ../terrain/land.c
                 LIBRARIES test-oracle tussock-io LABELS vegetation)
endforeach()

# Once more for each way of culling and of storing tables.
tussock_test_target(tier-2-least THOROUGH vegetation-layers)
tussock_test_target(tier-3 SUBJECTS vegetation-layers vegetation-look)

tussock_test_one_rasteriser(vegetation-layers vegetation-look vegetation-foliage)
