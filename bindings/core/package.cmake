# The settings with which the R and Python packages build the core: that alone, for any processor.

foreach(option NATIVE COMMAND EXAMPLES TESTS INSTALL)
  set(PUGMARK_${option} OFF CACHE BOOL "")
endforeach()
set(PUGMARK_CORE ON CACHE BOOL "")
set(PUGMARK_EVERY_X86 ON CACHE BOOL "")
