# The licences of what is built in, gathered from the packages that it came from.
set(legal_files ${PROJECT_SOURCE_DIR}/LICENSE ${PROJECT_SOURCE_DIR}/NOTICE.md ${PROJECT_BINARY_DIR}/THIRD-PARTY-LICENSES)
add_custom_command(OUTPUT THIRD-PARTY-LICENSES
  COMMAND ${PROJECT_SOURCE_DIR}/scripts/notices ${PROJECT_BINARY_DIR}/THIRD-PARTY-LICENSES
  DEPENDS scripts/notices viewer/package-lock.json VERBATIM)
add_custom_target(notices ALL DEPENDS THIRD-PARTY-LICENSES)
add_dependencies(notices viewer)
install(FILES ${legal_files} TYPE DOC)
