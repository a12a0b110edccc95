cmake_minimum_required(VERSION 3.18)
project(summarize CXX)

find_package(Torch REQUIRED)
add_executable(summarize summarize.cpp)
target_compile_features(summarize PRIVATE cxx_std_20)
target_link_libraries(summarize PRIVATE torch)
