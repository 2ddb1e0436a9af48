# What is installed beside the programs, and the packages. Every path in them is relative, so the tree can be moved.
include(CMakePackageConfigHelpers)

function(install_printed name folder)
  add_custom_command(OUTPUT printed/${name}
    COMMAND ${CMAKE_COMMAND} -E make_directory printed
    COMMAND heaplapse ${ARGN} > printed/${name} DEPENDS heaplapse VERBATIM)
  add_custom_target(print-${name} ALL DEPENDS printed/${name})
  install(FILES ${PROJECT_BINARY_DIR}/printed/${name} DESTINATION ${folder})
endfunction()
install_printed(heaplapse.1 ${CMAKE_INSTALL_MANDIR}/man1 manual)
install_printed(heaplapse.bash share/bash-completion/completions completions bash)
install_printed(_heaplapse share/zsh/vendor-completions completions zsh)
install(FILES ${PROJECT_BINARY_DIR}/printed/_heaplapse DESTINATION share/zsh/site-functions) # where zsh looks outside /usr
install_printed(heaplapse.fish share/fish/vendor_completions.d completions fish)
# With what the manual links to.
install(DIRECTORY docs examples include TYPE DOC)
install(DIRECTORY java/src DESTINATION ${CMAKE_INSTALL_DOCDIR}/java)
install(FILES README.md TYPE DOC)
install(FILES format/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/format)

file(RELATIVE_PATH up_from_pkgconfig /prefix/${CMAKE_INSTALL_LIBDIR}/pkgconfig /prefix)
string(REGEX REPLACE "/$" "" up_from_pkgconfig ${up_from_pkgconfig})
configure_file(cmake/heaplapse.pc.in heaplapse.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/heaplapse.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/heaplapse)
write_basic_package_version_file(heaplapse-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT heaplapse NAMESPACE heaplapse:: FILE heaplapse-config.cmake DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/heaplapse-config-version.cmake DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME heaplapse-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The heaplapse project" CACHE STRING "The maintainer that the .deb names")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "It dumps the heap at intervals and gives each object one id for life, so it\ncan tell what grows, who holds it and where it was made.")
set(CPACK_DEBIAN_PACKAGE_DEPENDS libmicrohttpd12)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
include(CPack)
