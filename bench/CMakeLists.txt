add_library(bare-walk MODULE bare_walk.c)
target_include_directories(bare-walk SYSTEM PRIVATE ${JVMTI_INCLUDE} ${JVMTI_INCLUDE}/linux)
add_java_classes(bench-classes ${CMAKE_CURRENT_BINARY_DIR}/classes)

add_executable(synthetic-heap synthetic_heap.c)
target_link_libraries(synthetic-heap PRIVATE format base ${ZSTD_STATIC} Threads::Threads)

add_executable(tile-server tile_server.c)
target_link_libraries(tile-server PRIVATE gcspy format base ${ZSTD_STATIC} Threads::Threads)
