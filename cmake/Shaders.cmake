# Compiles GLSL into the library.

find_program(TUSSOCK_GLSLC glslc REQUIRED)
find_program(TUSSOCK_GLSLANG glslangValidator REQUIRED)
find_program(TUSSOCK_SPIRV_CROSS spirv-cross REQUIRED)

set(TUSSOCK_GENERATED ${PROJECT_BINARY_DIR}/generated)
set(TUSSOCK_GLSLC_FLAGS -Werror -O -I${PROJECT_SOURCE_DIR}/src -I${TUSSOCK_GENERATED})

file(GLOB shared_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/shared/*.h)
add_custom_command(
    OUTPUT ${TUSSOCK_GENERATED}/record_words.glsl ${TUSSOCK_GENERATED}/record_list.h
    COMMAND ${CMAKE_COMMAND} -DSHARED=${PROJECT_SOURCE_DIR}/src/shared -DOUT=${TUSSOCK_GENERATED}
            -P ${CMAKE_CURRENT_LIST_DIR}/ListRecords.cmake
    DEPENDS ${shared_headers} ${CMAKE_CURRENT_LIST_DIR}/ListRecords.cmake
    COMMENT "Listing the shared records")
add_custom_target(tussock-records DEPENDS ${TUSSOCK_GENERATED}/record_words.glsl)

# tussock_shader(TARGET NAME FILE [PORTABLE] [DEFINES name...]) gives TARGET the constant `GpuShader shader_NAME`.
#
# A PORTABLE shader runs on every tier. It is compiled a second time with PORTABLE defined, and that is translated to
# ESSL (3.10 for compute, else 3.00) and validated, so that the build fails on anything that a weak tier could not run.
function(tussock_shader target name file)
    cmake_parse_arguments(PARSE_ARGV 3 shader "PORTABLE" "" "DEFINES")
    list(TRANSFORM shader_DEFINES PREPEND -D)
    set(source ${CMAKE_CURRENT_SOURCE_DIR}/${file})
    set(out ${CMAKE_CURRENT_BINARY_DIR}/shader_${name})
    set(compile ${TUSSOCK_GLSLC} ${TUSSOCK_GLSLC_FLAGS} ${shader_DEFINES} ${source})
    set(embed ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/EmbedShader.cmake)

    set(environment vulkan1.2)
    set(essl "")
    set(translate "")
    if(shader_PORTABLE)
        get_filename_component(stage ${file} LAST_EXT)
        set(environment vulkan1.1)
        set(essl ${out}.essl${stage})
        set(version 300)
        if(stage STREQUAL .comp)
            set(version 310)
        endif()
        # ESSL links by name, and -g keeps the names.
        set(translate
            COMMAND ${compile} -DPORTABLE -o ${out}.portable.spv
            COMMAND ${compile} -DPORTABLE -g -o ${out}.named.spv
            COMMAND ${TUSSOCK_SPIRV_CROSS} --es --version ${version} --output ${essl} ${out}.named.spv
            COMMAND ${TUSSOCK_GLSLANG} --quiet ${essl})
    endif()

    add_custom_command(
        OUTPUT ${out}.c
        COMMAND ${compile} --target-env=${environment} -MD -MT ${out}.c -MF ${out}.d -o ${out}.spv
        ${translate}
        COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DOUT=${out} -DESSL=${essl} -P ${embed}
        DEPENDS ${source} ${embed} ${TUSSOCK_GENERATED}/record_words.glsl
        DEPFILE ${out}.d
        COMMENT "Compiling the shader ${name}")
    target_sources(${target} PRIVATE ${out}.c)
    add_dependencies(${target} tussock-records)
endfunction()

# tussock_effect(NAME) hands the current folder's vertex.glsl and surface.glsl to the renderer's shaders, and defines
# EFFECT_NAME. src/render/effect.h says more.
function(tussock_effect name)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR})
    set_property(GLOBAL APPEND PROPERTY TUSSOCK_EFFECT_NAMES ${name})
    set_property(GLOBAL APPEND PROPERTY TUSSOCK_EFFECT_FOLDERS ${folder})
endfunction()

# Once all folders have been added.
function(tussock_list_effects)
    get_property(names GLOBAL PROPERTY TUSSOCK_EFFECT_NAMES)
    get_property(folders GLOBAL PROPERTY TUSSOCK_EFFECT_FOLDERS)
    set(kind 0)
    foreach(name folder IN ZIP_LISTS names folders)
        math(EXPR kind "${kind} + 1")
        string(TOUPPER EFFECT_${name} constant)
        string(APPEND kinds "#define ${constant} ${kind}u\n")
        string(APPEND visits " VISIT(${name}, ${kind}u)")
        string(APPEND vertices "#include \"${folder}/vertex.glsl\"\n")
        string(APPEND surfaces "#include \"${folder}/surface.glsl\"\n")
    endforeach()
    file(CONFIGURE OUTPUT ${TUSSOCK_GENERATED}/effect_kinds.h CONTENT "${kinds}#define FOR_EACH_EFFECT(VISIT)${visits}\n")
    file(CONFIGURE OUTPUT ${TUSSOCK_GENERATED}/effect_vertices.glsl CONTENT "${vertices}\n")
    file(CONFIGURE OUTPUT ${TUSSOCK_GENERATED}/effect_surfaces.glsl CONTENT "${surfaces}\n")
endfunction()
