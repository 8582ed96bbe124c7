# Installing the component `core` gives the folder that both packages hold.

include(assets.cmake)
file(REAL_PATH ${PROJECT_SOURCE_DIR}/examples/demo_model.json demo_model)  # under R it is a link
set(notices ${CMAKE_CURRENT_BINARY_DIR}/NOTICES)  # the two assets hold their own
execute_process(COMMAND ${CMAKE_COMMAND} -DOUTPUT=${notices} -DLICENCES=${PUGMARK_LICENCES}
                        -P ${PROJECT_SOURCE_DIR}/cmake/notices.cmake COMMAND_ERROR_IS_FATAL ANY)
install(FILES ${assets}/shell.html ${assets}/figures.es5.js ${demo_model} ${notices}
        DESTINATION core COMPONENT core EXCLUDE_FROM_ALL)

set(reading entry.cpp tables.cpp options.cpp replies.cpp inputs.cpp preparing.cpp)
set(analysing fitting.cpp applying.cpp analysing.cpp)
set_source_files_properties(${reading} PROPERTIES UNITY_GROUP reading)
set_source_files_properties(${analysing} PROPERTIES UNITY_GROUP analysing)
set_property(GLOBAL APPEND PROPERTY JOB_POOLS cores=2)  # each takes 3 GB

# Alone it is one unit, which compiles the library's inline code once. More arguments are its flags.
function(add_core name)
  add_library(${name} MODULE ${reading} ${analysing})
  target_link_libraries(${name} PRIVATE pugmark::io)
  target_compile_options(${name} PRIVATE -O2 ${ARGN})
  set_target_properties(${name} PROPERTIES PREFIX "" DEFINE_SYMBOL "" UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                        CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON JOB_POOL_COMPILE cores)
  install(TARGETS ${name} DESTINATION core COMPONENT core EXCLUDE_FROM_ALL)
endfunction()

add_core(pugmark_core)
if(PUGMARK_EVERY_X86)
  target_compile_definitions(pugmark_core PRIVATE PUGMARK_EVERY_X86)
  add_core(pugmark_core_avx2 -march=x86-64-v3)
  add_core(pugmark_core_avx512 -march=x86-64-v4)
  # The last build has two units, as it would otherwise leave one of the two jobs idle.
  set_target_properties(pugmark_core_avx512 PROPERTIES UNITY_BUILD_MODE GROUP)
elseif(PUGMARK_COMMAND)
  # Beside the command it shares that one's compiled code, and has two units as that has.
  target_link_libraries(pugmark_core PRIVATE pugmark_compiled)
  target_precompile_headers(pugmark_core REUSE_FROM pugmark_compiled)
  set_target_properties(pugmark_core PROPERTIES UNITY_BUILD_MODE GROUP)
endif()
