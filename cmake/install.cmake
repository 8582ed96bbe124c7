# The headers, their CMake package and the command; and CPack's packages of those.

include(CMakePackageConfigHelpers)
set(package ${CMAKE_INSTALL_DATADIR}/cmake/pugmark)

install(DIRECTORY include/pugmark TYPE INCLUDE)
install(TARGETS pugmark EXPORT pugmarkTargets)
install(EXPORT pugmarkTargets NAMESPACE pugmark:: DESTINATION ${package})
write_basic_package_version_file(pugmarkConfigVersion.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES cmake/pugmarkConfig.cmake cmake/io_dependencies.cmake
        ${PROJECT_BINARY_DIR}/pugmarkConfigVersion.cmake DESTINATION ${package})
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(FILES examples/demo_model.json DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples)

if(PUGMARK_COMMAND)
  install(TARGETS pugmark_command)
  install(FILES ${PROJECT_BINARY_DIR}/NOTICES TYPE DOC)
endif()

# A package must run on any processor, so a native build makes none.
if(PUGMARK_COMMAND AND NOT PUGMARK_NATIVE AND PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_CONTACT "The pugmark developers")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libeigen3-dev, libboost-dev, libcsv-dev, zlib1g-dev, libfast-float-dev, libhowardhinnant-date-dev, libutf8proc-dev, nlohmann-json3-dev")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gdal-bin, tzdata")
  include(CPack)
endif()
