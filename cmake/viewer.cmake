# Bundles viewer/ for cli/view/page.c to embed. Every file in viewer/src/views is taken in, and registers itself.
set(viewer ${PROJECT_SOURCE_DIR}/viewer)
set(bundle_folder ${PROJECT_BINARY_DIR}/viewer)
set(bundle ${bundle_folder}/viewer.js ${bundle_folder}/viewer.css)
file(GLOB_RECURSE viewer_sources CONFIGURE_DEPENDS ${viewer}/src/*)
file(GLOB views CONFIGURE_DEPENDS ${viewer}/src/views/*.tsx)
list(JOIN views "';\nimport '" imports)
file(CONFIGURE OUTPUT ${bundle_folder}/entry/viewer.ts CONTENT "import '${imports}';\nimport '${viewer}/src/main.tsx';\n")

add_custom_command(OUTPUT ${viewer}/node_modules/.package-lock.json
  COMMAND ${NPM} ci --ignore-scripts --no-audit --no-fund --loglevel=error
  DEPENDS ${viewer}/package-lock.json WORKING_DIRECTORY ${viewer} VERBATIM)
add_custom_command(OUTPUT ${bundle}
  COMMAND node_modules/.bin/esbuild ${bundle_folder}/entry/viewer.ts --bundle --minify --target=es2022 --log-level=warning
          --outdir=${bundle_folder}
  DEPENDS ${viewer_sources} ${bundle_folder}/entry/viewer.ts ${viewer}/node_modules/.package-lock.json
  WORKING_DIRECTORY ${viewer} VERBATIM)
add_custom_target(viewer DEPENDS ${bundle})
add_dependencies(cli viewer)
set_source_files_properties(cli/view/page.c PROPERTIES OBJECT_DEPENDS "${bundle}"
                            COMPILE_DEFINITIONS VIEWER_FOLDER="${bundle_folder}")
