file(GLOB junit_jars /usr/share/java/junit-jupiter-api.jar /usr/share/java/junit-platform-commons.jar
     /usr/share/java/apiguardian-api.jar /usr/share/java/opentest4j.jar)
add_java_classes(java-fixtures ${PROJECT_BINARY_DIR}/fixtures
                 SOURCES *.java visualvm/*.java api/*.java ../bench/peers/*.java ../bench/api/*.java ../examples/*.java
                 JARS ${HEAPLAPSE_PRODUCT}/visualvm-heap.jar ${HEAPLAPSE_PRODUCT}/heaplapse.jar ${junit_jars})
