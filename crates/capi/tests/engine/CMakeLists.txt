# The tests in C++17. They use the installed package and need no compiler in it, so a cross build runs them too.
cmake_minimum_required(VERSION 3.20)
project(underfoot_engine_tests CXX)
set(CMAKE_CXX_STANDARD 17)
find_package(underfoot REQUIRED)
add_compile_options(-Wall -Wextra -Wpedantic -Werror -fno-exceptions -fno-rtti)

add_executable(engine main.cpp jobs.cpp packs.cpp saves.cpp)
target_link_libraries(engine underfoot::static)
foreach(function malloc calloc realloc posix_memalign mmap mmap64)
    target_link_options(engine PRIVATE LINKER:--wrap=${function})
endforeach()

add_executable(header header.cpp)
target_compile_options(header PRIVATE -Wshadow -Wconversion)
target_link_libraries(header underfoot::shared)
