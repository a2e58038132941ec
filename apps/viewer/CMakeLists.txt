pkg_check_modules(viewer_libraries REQUIRED IMPORTED_TARGET glfw3 imgui)
find_file(TUSSOCK_VIEWER_FONT DejaVuSans.ttf PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu dejavu TTF
          DOC "Read when the viewer starts; without it, the panels have Dear ImGui's own font")

add_executable(tussock-view
    controls.c exhibit.c figures.c gles.c navigator.c overlays.c readings.c settings.c ui.cpp viewer.c window.c
    vulkan/device.c vulkan/frames.c vulkan/panels.c)
foreach(shader panels.vert panels.frag)
    add_custom_command(
        OUTPUT ${shader}.inc
        COMMAND ${TUSSOCK_GLSLANG} --quiet -V -x -I${PROJECT_SOURCE_DIR}/apps
                ${CMAKE_CURRENT_SOURCE_DIR}/vulkan/${shader} -o ${shader}.inc
        DEPENDS vulkan/${shader} vulkan/panels.glsl)
    target_sources(tussock-view PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${shader}.inc)
endforeach()
target_compile_definitions(tussock-view PRIVATE GLFW_INCLUDE_NONE TUSSOCK_VIEWER_FONT="${TUSSOCK_VIEWER_FONT}")
target_include_directories(tussock-view SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR} ${TUSSOCK_VULKAN_DIR} ${TUSSOCK_GLES_DIR})
target_link_libraries(tussock-view PRIVATE tussock-tool-objects PkgConfig::viewer_libraries)
set_target_properties(tussock-view PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
