# Builds the libraries with cargo, and installs them with the headers as the CMake package `underfoot`.
cmake_minimum_required(VERSION 3.20)
file(STRINGS ../../Cargo.toml version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" version "${version}")
project(underfoot VERSION ${version} LANGUAGES C)
include(CMakePackageConfigHelpers)

option(UNDERFOOT_BAKE "Include the compiler, for an editor" ON)
set(UNDERFOOT_PREBUILT "" CACHE PATH "A folder in which cargo has already built the libraries")
set(UNDERFOOT_TARGET "" CACHE STRING "Rust's name for the target, if it is not the one that the toolchain implies")
set(UNDERFOOT_PROFILE release CACHE STRING "Cargo's profile")
set(UNDERFOOT_TARGET_DIR ${PROJECT_BINARY_DIR}/cargo CACHE PATH "Cargo's build folder, which several builds may share")

set(static ${CMAKE_STATIC_LIBRARY_PREFIX}underfoot_capi${CMAKE_STATIC_LIBRARY_SUFFIX})
set(shared ${CMAKE_SHARED_LIBRARY_PREFIX}underfoot_capi${CMAKE_SHARED_LIBRARY_SUFFIX})
set(built ${UNDERFOOT_PREBUILT})
if(NOT built)
    include(cmake/rust-target.cmake)
    string(REGEX REPLACE "^dev$" debug profile_folder ${UNDERFOOT_PROFILE})
    set(built ${UNDERFOOT_TARGET_DIR}/${profile_folder})
    if(rust_target)
        set(built ${UNDERFOOT_TARGET_DIR}/${rust_target}/${profile_folder})
        set(target_option --target ${rust_target})
    endif()
    if(NOT UNDERFOOT_BAKE)
        set(features --no-default-features)
    endif()
    add_custom_target(underfoot_cargo ALL
        ${CMAKE_COMMAND} -E env ${rust_environment}
        cargo build -p underfoot-capi ${features} ${target_option}
            --profile ${UNDERFOOT_PROFILE} --target-dir ${UNDERFOOT_TARGET_DIR}
        WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} USES_TERMINAL VERBATIM)
endif()

configure_package_config_file(cmake/underfoot-config.cmake.in underfoot-config.cmake
    INSTALL_DESTINATION lib/cmake/underfoot)
write_basic_package_version_file(underfoot-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/underfoot-config.cmake ${PROJECT_BINARY_DIR}/underfoot-config-version.cmake
    DESTINATION lib/cmake/underfoot)
install(DIRECTORY include/ DESTINATION include)
install(FILES ${built}/${static} ${built}/${shared} DESTINATION lib)
if(WIN32)
    install(FILES ${built}/${shared}.lib DESTINATION lib)
endif()
