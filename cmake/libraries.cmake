# The agent, and the library in its shared and static forms. Each holds its own hidden copy of zstd.
set(hide_the_rest -Wl,--exclude-libs,ALL -Wl,--gc-sections -Wl,-z,noexecstack -Wl,--as-needed)

add_library(heaplapse-agent MODULE)
target_link_libraries(heaplapse-agent PRIVATE agent control gcspy parser format base ${ZSTD_STATIC} Threads::Threads ${CMAKE_DL_LIBS})
# nodelete: a JVM unloads a library whose attach failed, perhaps under a recording that uses it.
target_link_options(heaplapse-agent PRIVATE ${hide_the_rest} -Wl,-z,nodelete -Wl,-z,defs
                    -Wl,--version-script=${PROJECT_SOURCE_DIR}/agent/exports.map)
install(TARGETS heaplapse-agent DESTINATION lib)

if(NOT HEAPLAPSE_SANITIZE)
  add_library(heaplapse-shared SHARED)
  set_target_properties(heaplapse-shared PROPERTIES OUTPUT_NAME heaplapse EXPORT_NAME heaplapse VERSION ${PROJECT_VERSION} SOVERSION 0)
  target_link_libraries(heaplapse-shared PRIVATE parser gcspy format base ${ZSTD_STATIC} Threads::Threads)
  target_link_options(heaplapse-shared PRIVATE ${hide_the_rest} -Wl,-z,defs)

  # One object in which only hl_* is global, so that no internal name can clash with a program's.
  set(library_objects $<TARGET_OBJECTS:parser> $<TARGET_OBJECTS:gcspy> $<TARGET_OBJECTS:format> $<TARGET_OBJECTS:base>)
  add_custom_command(OUTPUT libheaplapse.o
    COMMAND ${CMAKE_LINKER} -r -o libheaplapse.o ${library_objects} ${ZSTD_STATIC}
    COMMAND ${CMAKE_OBJCOPY} --strip-debug --wildcard --keep-global-symbol=hl_* libheaplapse.o
    DEPENDS parser gcspy format base ${library_objects} COMMAND_EXPAND_LISTS VERBATIM)
  add_library(heaplapse-static STATIC libheaplapse.o)
  set_target_properties(heaplapse-static PROPERTIES OUTPUT_NAME heaplapse EXPORT_NAME static LINKER_LANGUAGE C)
  target_link_options(heaplapse-static INTERFACE -pthread)

  install(TARGETS heaplapse-shared heaplapse-static EXPORT heaplapse INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(DIRECTORY include/heaplapse TYPE INCLUDE)
endif()
