foreach(peer walk calls)
  add_library(bare-${peer} MODULE bare_${peer}.c)
  target_include_directories(bare-${peer} SYSTEM PRIVATE ${JVMTI_INCLUDE} ${JVMTI_INCLUDE}/linux)
endforeach()
add_java_classes(bench-classes ${CMAKE_CURRENT_BINARY_DIR}/classes SOURCES *.java)

add_executable(synthetic-heap synthetic_heap.c)
target_link_libraries(synthetic-heap PRIVATE format base ${ZSTD_STATIC} Threads::Threads)

add_executable(tile-server tile_server.c)
target_link_libraries(tile-server PRIVATE gcspy format base ${ZSTD_STATIC} Threads::Threads)
