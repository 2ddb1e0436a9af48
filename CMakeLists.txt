cmake_minimum_required(VERSION 3.18)
project(heaplapse VERSION 0.1.0 LANGUAGES C)

option(HEAPLAPSE_TESTS "Build the tests, the fixtures and the benchmark's peer" OFF)
option(HEAPLAPSE_SANITIZE "Build with ASan and UBSan" OFF)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Werror
                    -ffunction-sections -fdata-sections "-ffile-prefix-map=${PROJECT_SOURCE_DIR}=.")
# musl has neither glibc's _chk functions nor, on arm64, what outline atomics call.
add_compile_options(-U_FORTIFY_SOURCE)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
  add_compile_options(-mno-outline-atomics)
endif()
if(HEAPLAPSE_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()
include_directories(. include)

include(GNUInstallDirs)
include(cmake/dependencies.cmake)

# One object library for each folder.
function(add_folder folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c)
  add_library(${folder} OBJECT ${sources})
endfunction()
foreach(folder base format parser agent analysis cli)
  add_folder(${folder})
endforeach()
target_include_directories(format SYSTEM PRIVATE ${ZSTD_INCLUDE})
target_include_directories(parser SYSTEM PRIVATE ${ZSTD_INCLUDE})
target_include_directories(agent SYSTEM PUBLIC ${JVMTI_INCLUDE} ${JVMTI_INCLUDE}/linux)
target_link_libraries(cli PUBLIC PkgConfig::JANSSON)

include(cmake/libraries.cmake)

add_executable(heaplapse)
target_link_libraries(heaplapse PRIVATE cli analysis parser format base ${ZSTD_STATIC} Threads::Threads m)
install(TARGETS heaplapse)

if(HEAPLAPSE_TESTS)
  add_subdirectory(java-fixtures)
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
