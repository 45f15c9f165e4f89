sources += files(
  'build.c',
  'change_mir.c',
  'code.c',
  'run.c',
  'simulate.c',
  'walk_mir.c',
)
