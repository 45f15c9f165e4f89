# tests/run.py runs these, with the other tests.
check = dependency('check', required: false)
if check.found() and not meson.is_subproject()
  subdir('unit')
endif

if not meson.is_subproject()
  subdir('fuzz')
  executable('build-everything', 'builder/everything.c', dependencies: gisel_dep)
  executable('build-bpf', 'bpf/api.c', dependencies: gisel_dep)
endif
