# Compiled for Java 8, so that every JDK runs the same classes.
get_filename_component(jdk ${JVMTI_INCLUDE} DIRECTORY)

function(add_java_classes target folder)
  cmake_parse_arguments(PARSE_ARGV 2 given "" "" "SOURCES;JARS")
  file(GLOB sources CONFIGURE_DEPENDS ${given_SOURCES})
  list(JOIN given_JARS : class_path)
  add_custom_command(OUTPUT ${target}.stamp
    COMMAND ${jdk}/bin/javac -J-XX:TieredStopAtLevel=1 --release 8 -g -parameters -Xlint:all,-options,-path -Werror -encoding UTF-8
            -cp ${class_path}:${folder} -d ${folder} ${sources}
    COMMAND ${CMAKE_COMMAND} -E touch ${target}.stamp
    DEPENDS ${sources} ${given_JARS} VERBATIM)
  file(MAKE_DIRECTORY ${folder})
  add_custom_target(${target} ALL DEPENDS ${target}.stamp)
endfunction()
