# Compiles GLSL into the library.

find_program(TUSSOCK_GLSLC glslc REQUIRED)
find_program(TUSSOCK_GLSLANG glslangValidator REQUIRED)
find_program(TUSSOCK_SPIRV_CROSS spirv-cross REQUIRED)

set(TUSSOCK_GENERATED ${PROJECT_BINARY_DIR}/generated)
set(TUSSOCK_GLSLC_FLAGS -Werror -O -I${PROJECT_SOURCE_DIR}/src -I${TUSSOCK_GENERATED})

file(GLOB shared_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/shared/*.h)
add_custom_command(
    OUTPUT ${TUSSOCK_GENERATED}/unpack_records.glsl ${TUSSOCK_GENERATED}/record_list.h
    COMMAND ${CMAKE_COMMAND} -DSHARED=${PROJECT_SOURCE_DIR}/src/shared -DOUT=${TUSSOCK_GENERATED}
            -P ${CMAKE_CURRENT_LIST_DIR}/ListRecords.cmake
    DEPENDS ${shared_headers} ${CMAKE_CURRENT_LIST_DIR}/ListRecords.cmake
    COMMENT "Listing the shared records")
add_custom_target(tussock-records DEPENDS ${TUSSOCK_GENERATED}/unpack_records.glsl)

# tussock_shader(TARGET NAME FILE [PORTABLE] [DEFINES name...]) gives TARGET the constant `GpuShader shader_NAME`.
#
# A PORTABLE shader is also compiled with PORTABLE defined, translated to ESSL (3.10 for compute, else 3.00) and
# validated, so that the build fails on anything that the weakest tier could not run.
function(tussock_shader target name file)
    cmake_parse_arguments(PARSE_ARGV 3 shader "PORTABLE" "" "DEFINES")
    list(TRANSFORM shader_DEFINES PREPEND -D)
    set(source ${CMAKE_CURRENT_SOURCE_DIR}/${file})
    set(out ${CMAKE_CURRENT_BINARY_DIR}/shader_${name})

    add_custom_command(
        OUTPUT ${out}.inc
        COMMAND ${TUSSOCK_GLSLC} ${TUSSOCK_GLSLC_FLAGS} ${shader_DEFINES} --target-env=vulkan1.2 -mfmt=c
                -MD -MF ${out}.d -o ${out}.inc ${source}
        DEPENDS ${source}
        DEPFILE ${out}.d
        COMMENT "Compiling the shader ${name}")
    file(CONFIGURE OUTPUT ${out}.c CONTENT [[
#include "gpu/gpu.h"
static const uint32_t spirv[] =
#include "shader_${name}.inc"
;
const GpuShader shader_${name} = {"${name}", spirv, sizeof spirv};
]])
    target_sources(${target} PRIVATE ${out}.c ${out}.inc)
    set_source_files_properties(${out}.c PROPERTIES OBJECT_DEPENDS ${out}.inc)

    if(shader_PORTABLE)
        get_filename_component(stage ${file} LAST_EXT)
        set(version 300)
        if(stage STREQUAL .comp)
            set(version 310)
        endif()
        add_custom_command(
            OUTPUT ${out}.essl${stage}
            COMMAND ${TUSSOCK_GLSLC} ${TUSSOCK_GLSLC_FLAGS} ${shader_DEFINES} -DPORTABLE -g -o ${out}.spv ${source}
            COMMAND ${TUSSOCK_SPIRV_CROSS} --es --version ${version} --output ${out}.essl${stage} ${out}.spv
            COMMAND ${TUSSOCK_GLSLANG} --quiet ${out}.essl${stage}
            DEPENDS ${out}.inc ${TUSSOCK_GENERATED}/unpack_records.glsl
            COMMENT "Checking the shader ${name} as ESSL ${version}")
        target_sources(${target} PRIVATE ${out}.essl${stage})
        add_dependencies(${target} tussock-records)
    endif()
endfunction()
