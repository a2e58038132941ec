# Installs into DESTINATION the GLSL under SOURCE, the headers that it includes, and the GLSL in GENERATED.

cmake_policy(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/Look.cmake)

cmake_path(ABSOLUTE_PATH DESTINATION BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX})
file(GLOB_RECURSE shaders RELATIVE ${SOURCE} ${SOURCE}/*)
list(FILTER shaders INCLUDE REGEX "[.](glsl|comp|vert|frag|mesh)$")
tussock_find_includes(${SOURCE} "${shaders}" files)
foreach(file ${files})
    get_filename_component(folder ${file} DIRECTORY)
    foreach(root ${SOURCE} ${GENERATED})
        if(EXISTS ${root}/${file})
            file(INSTALL ${root}/${file} DESTINATION ${DESTINATION}/${folder})
        endif()
    endforeach()
endforeach()
