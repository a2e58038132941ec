find_package(meshoptimizer 1.0 REQUIRED)
pkg_check_modules(encoders REQUIRED IMPORTED_TARGET draco jansson libjpeg libpng libwebp OpenEXR)

# Objects, not an archive, so that the recorder's definitions come before the core library's.
add_library(test-io-support OBJECT builder.c encode_draco.cpp encode_exr.cpp encoders.c recorder.c seeds.c support.c
                                   ../support/data.c)
target_include_directories(test-io-support PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(test-io-support PUBLIC _XOPEN_SOURCE=700)
target_link_libraries(test-io-support PUBLIC tussock-io meshoptimizer::meshoptimizer PkgConfig::encoders
                                             PkgConfig::cmocka)

foreach(subject disk_cache gltf_animation gltf_draco gltf_faults gltf_files gltf_levels gltf_lights gltf_materials
                gltf_meshes gltf_samples gltf_scenes image panorama)
    string(REPLACE _ - name io-${subject})
    tussock_test(${name} SOURCES ${subject}.c LIBRARIES test-io-support LABELS io)
endforeach()

add_subdirectory(maps)
