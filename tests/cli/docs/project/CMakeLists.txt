# A reader's project. It is in C, which configures fast; cmake_clang.test covers the CUDA language.
cmake_minimum_required(VERSION 3.17)
project(reader C)
find_package(CUDAToolkit 13 REQUIRED)
add_executable(app kernels/plain_c.c)
target_link_libraries(app CUDA::cudart)
enable_testing()
add_test(NAME app COMMAND app)
