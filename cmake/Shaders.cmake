# Compiles GLSL into the library.

include(${CMAKE_CURRENT_LIST_DIR}/Look.cmake)
tussock_find_shader_tools()

set(TUSSOCK_GENERATED ${PROJECT_BINARY_DIR}/generated)
set_property(GLOBAL PROPERTY TUSSOCK_SHADER_PATH ${PROJECT_SOURCE_DIR}/src ${TUSSOCK_GENERATED} ${PROJECT_SOURCE_DIR}/include)
set_property(GLOBAL PROPERTY TUSSOCK_LOOK_VERSION ${PROJECT_VERSION})

file(GLOB shared_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/shared/*.h)
add_custom_command(
    OUTPUT ${TUSSOCK_GENERATED}/record_words.glsl ${TUSSOCK_GENERATED}/record_list.h
    COMMAND ${CMAKE_COMMAND} -DSHARED=${PROJECT_SOURCE_DIR}/src/shared -DOUT=${TUSSOCK_GENERATED}
            -P ${CMAKE_CURRENT_LIST_DIR}/ListRecords.cmake
    DEPENDS ${shared_headers} ${CMAKE_CURRENT_LIST_DIR}/ListRecords.cmake
    COMMENT "Listing the shared records")
add_custom_target(tussock-records DEPENDS ${TUSSOCK_GENERATED}/record_words.glsl)

# tussock_shader(TARGET NAME FILE [PORTABLE] [DEFINES name...]) gives TARGET the constant `GpuShader shader_NAME`.
function(tussock_shader target name file)
    set(source ${CMAKE_CURRENT_SOURCE_DIR}/${file})
    file(RELATIVE_PATH relative ${PROJECT_SOURCE_DIR}/src ${source})
    if(TUSSOCK_SHADERS_FROM AND NOT relative MATCHES "^[.]")
        file(RELATIVE_PATH folder ${PROJECT_BINARY_DIR} ${CMAKE_CURRENT_BINARY_DIR})
        target_sources(${target} PRIVATE ${TUSSOCK_SHADERS_FROM}/${folder}/shader_${name}.c)
    else()
        tussock_compile_shader(${target} shader_${name} ${name} ${source} ${ARGN}
                               DEPENDS ${TUSSOCK_GENERATED}/record_words.glsl)
    endif()
    add_dependencies(${target} tussock-records)

    if(NOT relative MATCHES "^[.]")
        string(JOIN | entry ${name} ${relative} ${ARGN})
        set_property(GLOBAL APPEND PROPERTY TUSSOCK_SHADERS ${entry})
    endif()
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
