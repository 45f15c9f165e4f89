# The examples use only the public headers.
if meson.is_subproject()
  subdir_done()
endif

executable('strength-reduce', 'pass/strength_reduce.c', dependencies: gisel_dep)
