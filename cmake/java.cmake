# Compiled for Java 8, so that every JDK runs the same classes.
get_filename_component(jdk ${JVMTI_INCLUDE} DIRECTORY)

function(add_java_classes target folder)
  file(GLOB sources CONFIGURE_DEPENDS *.java)
  add_custom_command(OUTPUT ${target}.stamp
    COMMAND ${jdk}/bin/javac --release 8 -g -parameters -Xlint:all,-options -Werror -encoding UTF-8 -d ${folder} ${sources}
    COMMAND ${CMAKE_COMMAND} -E touch ${target}.stamp
    DEPENDS ${sources} VERBATIM)
  file(MAKE_DIRECTORY ${folder})
  add_custom_target(${target} ALL DEPENDS ${target}.stamp)
endfunction()
