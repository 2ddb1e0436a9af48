add_java_classes(java-fixtures ${PROJECT_BINARY_DIR}/fixtures)
