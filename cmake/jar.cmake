# heaplapse.jar: the classes, and as resources the binding, the command and the agent.
add_library(heaplapse-jni MODULE)
target_link_libraries(heaplapse-jni PRIVATE java parser format base ${ZSTD_STATIC} Threads::Threads)
target_link_options(heaplapse-jni PRIVATE ${hide_the_rest} -Wl,-z,defs
                    -Wl,--version-script=${PROJECT_SOURCE_DIR}/java/native/exports.map)

set(jar_folder ${PROJECT_BINARY_DIR}/jar)
add_java_classes(jar-classes ${jar_folder} SOURCES java/src/heaplapse/*.java)

string(REPLACE x86_64 amd64 java_processor ${CMAKE_SYSTEM_PROCESSOR})
set(native_folder ${jar_folder}/heaplapse/native/Linux-${java_processor})
file(MAKE_DIRECTORY ${native_folder})
set(carried heaplapse-jni heaplapse-agent heaplapse)
foreach(target ${carried})
  list(APPEND strip_each COMMAND ${CMAKE_STRIP} -o ${native_folder}/$<TARGET_FILE_NAME:${target}> $<TARGET_FILE:${target}>)
endforeach()
file(CONFIGURE OUTPUT jar-manifest.txt CONTENT "Automatic-Module-Name: heaplapse\nImplementation-Version: ${PROJECT_VERSION}\n")
add_custom_command(OUTPUT heaplapse.jar ${strip_each}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${jar_folder}/META-INF
  COMMAND ${CMAKE_COMMAND} -E copy ${legal_files} ${jar_folder}/META-INF
  COMMAND ${jdk}/bin/jar cfm heaplapse.jar jar-manifest.txt -C ${jar_folder} .
  DEPENDS ${carried} ${PROJECT_BINARY_DIR}/jar-classes.stamp ${legal_files} VERBATIM)
add_custom_target(jar ALL DEPENDS heaplapse.jar)
add_dependencies(jar jar-classes notices)
install(FILES ${PROJECT_BINARY_DIR}/heaplapse.jar DESTINATION share/java)
