# What `cmake --install` and `cpack` ship. The headers, check pages and samples that the tool needs
# are inside its binary, so the installed tree can be put anywhere.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS smem-tidy SmemTidy LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(DIRECTORY tool/samples DESTINATION ${CMAKE_INSTALL_DATADIR}/smem-tidy)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(module_folder ${CMAKE_INSTALL_LIBDIR}/cmake/SmemTidy)
set(module ${PROJECT_BINARY_DIR}/generated/SmemTidyConfig)
configure_package_config_file(
  tool/integration/SmemTidyConfig.cmake.in ${module}.cmake INSTALL_DESTINATION ${module_folder}
  PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_LIBDIR NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(${module}Version.cmake COMPATIBILITY SameMinorVersion
                                 ARCH_INDEPENDENT)
install(FILES ${module}.cmake ${module}Version.cmake DESTINATION ${module_folder})

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "smem-tidy maintainers")
set(CPACK_PACKAGE_DESCRIPTION
    "Runs one thread block of each kernel on the CPU, with the launch that the host code gives it,
and reports races, overlaps and overruns in shared memory. Includes a clang-tidy plugin.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# dpkg-shlibdeps misses libLLVM, and cannot know that headers are read and Z3 is run.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libllvm22, libclang-common-22-dev, libstdc++-12-dev | libstdc++-dev, z3")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS git)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS clang-tidy-22)
include(CPack)
