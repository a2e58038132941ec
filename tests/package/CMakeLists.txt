# script_test(SCRIPT argument...) makes the test package-SCRIPT.
function(script_test script)
    add_test(NAME package-${script} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
    set_tests_properties(package-${script} PROPERTIES LABELS package)
endfunction()

if(NOT is_whole)
    script_test(names ${CMAKE_NM} ${PROJECT_BINARY_DIR}/lib)
    return()
endif()

script_test(names ${CMAKE_NM} ${PROJECT_BINARY_DIR}/lib ${TUSSOCK_INCLUDE_DIR})
script_test(headers ${TUSSOCK_INCLUDE_DIR} ${CMAKE_C_COMPILER} ${CMAKE_CXX_COMPILER} -I${TUSSOCK_VULKAN_DIR}
                    -I${TUSSOCK_GLES_DIR})
script_test(quotations ${PROJECT_SOURCE_DIR})
script_test(vector-state ${CMAKE_OBJDUMP} ${PROJECT_BINARY_DIR}/lib)
if(TARGET tussock-manual-page)
    script_test(manual-page $<TARGET_FILE:tussock-tool> ${PROJECT_BINARY_DIR}/tussock.1)
endif()

add_library(test-own-copies OBJECT own_copies.cpp)
target_include_directories(test-own-copies SYSTEM PUBLIC ${stb_INCLUDE_DIRS} ${TUSSOCK_VMA_DIR} ${TUSSOCK_VULKAN_DIR})
target_compile_options(test-own-copies PRIVATE -O0 -fno-sanitize=all)
if(own_meshoptimizer)
    target_compile_definitions(test-own-copies PRIVATE HAS_PRIVATE_MESHOPTIMIZER)
endif()
tussock_test(package-clashes-static SOURCES clashes.c LIBRARIES test-own-copies tussock::io-static LABELS package)
tussock_test(package-clashes-shared SOURCES clashes.c LIBRARIES test-own-copies tussock::io LABELS package)
set_target_properties(test-package-clashes-shared PROPERTIES ENABLE_EXPORTS ON)
