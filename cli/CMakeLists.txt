find_package(CLI11 REQUIRED)
find_program(PUGMARK_NPM npm REQUIRED)
set(PUGMARK_LICENCES /usr/share/doc CACHE PATH "Where each library's licence is, as PACKAGE/copyright")

set(work ${CMAKE_CURRENT_BINARY_DIR}/report)
set(assets assets.cmake package-lock.json page.html page.css page.js figures.js)
list(TRANSFORM assets PREPEND report/)
add_custom_command(OUTPUT ${work}/shell.cpp ${work}/npm_notices.txt DEPENDS ${assets} VERBATIM
  COMMENT "Embedding Vega-Lite from npm"
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/report -DWORK=${work}
          -DNPM=${PUGMARK_NPM} -P ${CMAKE_CURRENT_SOURCE_DIR}/report/assets.cmake)
set(notices ${PROJECT_BINARY_DIR}/NOTICES)
add_custom_command(OUTPUT ${notices} DEPENDS notices.cmake ${work}/npm_notices.txt VERBATIM
  COMMAND ${CMAKE_COMMAND} -DNPM_NOTICES=${work}/npm_notices.txt -DOUTPUT=${notices}
          -DLICENCES=${PUGMARK_LICENCES} -DREQUIRED=$<NOT:$<BOOL:${PUGMARK_NATIVE}>>
          -P ${CMAKE_CURRENT_SOURCE_DIR}/notices.cmake)
# Not our code: a long string, with characters that set text direction.
set_source_files_properties(${work}/shell.cpp PROPERTIES COMPILE_OPTIONS -w)

pugmark_program(pugmark_command main.cpp terminal.cpp outputs.cpp input.cpp data_set.cpp data_columns.cpp
                setting.cpp assessment.cpp choices.cpp models.cpp
                prepare.cpp dives.cpp fit.cpp select.cpp decode.cpp forecast.cpp simulate.cpp report.cpp
                report/model_tables.cpp report/check_tables.cpp report/row_tables.cpp
                report/density_table.cpp report/tables.cpp report/page.cpp ${work}/shell.cpp ${notices})
# As two files, which compile the library's inline code twice and not twenty times.
set_target_properties(pugmark_command PROPERTIES OUTPUT_NAME pugmark UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
target_include_directories(pugmark_command PRIVATE .)
target_link_libraries(pugmark_command PRIVATE CLI11::CLI11)
set_source_files_properties(main.cpp PROPERTIES
                            COMPILE_DEFINITIONS PUGMARK_VERSION="${PROJECT_VERSION}")
