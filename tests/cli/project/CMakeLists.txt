# What CUDA projects commonly ask of CMake, with no word of cuemu.
cmake_minimum_required(VERSION 3.24)
project(demo CXX)
include(CheckLanguage)
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  message(FATAL_ERROR "no CUDA compiler")
endif()
enable_language(CUDA)
find_package(CUDAToolkit 13 REQUIRED)

add_library(squares SHARED kernel.cu square.cu)
set_target_properties(squares PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_ARCHITECTURES native)

add_executable(app main.cpp)
target_link_libraries(app squares CUDA::cudart_static)

enable_testing()
add_test(NAME app COMMAND app)
set_tests_properties(app PROPERTIES PASS_REGULAR_EXPRESSION "^0 1 4 9\n$")
