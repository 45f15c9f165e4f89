sources += files(
  'build.c',
  'change_mir.c',
  'code.c',
  'compare.c',
  'entries.c',
  'reduce.c',
  'rules.c',
  'run.c',
  'simulate.c',
  'target.c',
  'walk_mir.c',
)
