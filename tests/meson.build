# tests/run.py runs these, with the other tests.
check = dependency('check', required: false)
if check.found()
  subdir('unit')
endif

subdir('api')
subdir('fuzz')
executable('build-everything', 'builder/everything.c', dependencies: gisel_dep)
executable('build-bpf', 'bpf/api.c', dependencies: gisel_dep)
