# Uses the installed package, as a game would.
cmake_minimum_required(VERSION 3.20)
project(underfoot_tests C CXX)
# Any earlier version will do, since no release breaks another.
find_package(underfoot 0.0.1 REQUIRED)
set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 11)
add_compile_options(-Wall -Wextra -Wpedantic -Werror)

add_executable(walk ../examples/walk.c)
add_executable(query query.c)
add_executable(calls calls.cpp)
target_compile_definitions(calls PRIVATE PACKAGE_VERSION="${underfoot_VERSION}")
target_link_libraries(walk underfoot::shared)
target_link_libraries(query underfoot::shared)
target_link_libraries(calls underfoot::static)
