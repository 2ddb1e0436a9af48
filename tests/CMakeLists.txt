pkg_check_modules(CRITERION REQUIRED IMPORTED_TARGET criterion)

file(GLOB sources CONFIGURE_DEPENDS support/*.c unit/*.c cli/*.c jvm/*.c gcspy/*.c gclog/*.c calls/*.c snapshot/*.c analysis/*.c interop/*.c project/*.c)
add_executable(heaplapse-tests ${sources} ../cli/attach/attach_socket.c ../cli/attach/interrupts.c
               ../cli/attach/jvm_options.c ../cli/attach/jvm_probe.c ../cli/attach/own_user.c ../cli/attach/target.c)
target_compile_definitions(heaplapse-tests PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
                           BUILD_FOLDER="${PROJECT_BINARY_DIR}" PRODUCT_FOLDER="${HEAPLAPSE_PRODUCT}")
target_compile_options(heaplapse-tests PRIVATE -Og)
target_link_libraries(heaplapse-tests PRIVATE agent query analysis snapshot control hprof gclog gcspy parser format base ${ZSTD_STATIC} Threads::Threads
                      ${CMAKE_DL_LIBS} m PkgConfig::CRITERION ${jansson_LIBRARY})

# scripts/fuzz and the tests build these themselves. This puts them under the same warnings.
file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*.c)
add_library(fuzz-targets OBJECT ${fuzz_sources})
add_library(test-programs OBJECT ../examples/births.c programs/load_library.c programs/control_client.c programs/rival_sampler.c)
add_library(worn-registry MODULE programs/worn_registry.c ../agent/engines/direct/ids/registry.c ../agent/engines/direct/ids/short_ids.c
            ../agent/engines/direct/ids/side_table.c ../base/os/pages.c ../base/containers/array.c ../base/containers/id_set.c ../base/containers/id_map.c)
add_library(poisoned-free MODULE programs/poisoned_free.c)
foreach(loaded_by_jvm worn-registry poisoned-free)
  target_compile_options(${loaded_by_jvm} PRIVATE -fno-sanitize=all)
  target_link_options(${loaded_by_jvm} PRIVATE -fno-sanitize=all)
endforeach()
target_include_directories(worn-registry SYSTEM PRIVATE ${JVMTI_INCLUDE} ${JVMTI_INCLUDE}/linux)
target_include_directories(test-programs SYSTEM PRIVATE ${JVMTI_INCLUDE} ${JVMTI_INCLUDE}/linux)
