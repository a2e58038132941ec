# A C++ host with settings of its own, which takes only the culling library from the checkout in TUSSOCK_SOURCE.
cmake_minimum_required(VERSION 3.25)
project(host LANGUAGES CXX)

set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_CXX_STANDARD 11)

set(TUSSOCK_RENDERER OFF)
set(TUSSOCK_GLES OFF)
set(CMAKE_DISABLE_FIND_PACKAGE_PkgConfig ON)
set(CMAKE_DISABLE_FIND_PACKAGE_meshoptimizer ON)
add_subdirectory(${TUSSOCK_SOURCE} tussock)

foreach(library cull cull-static)
    add_executable(host-${library} host.cpp)
    target_link_libraries(host-${library} PRIVATE tussock::${library})
endforeach()
