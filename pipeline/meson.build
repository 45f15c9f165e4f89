sources += files(
  'build.c',
  'change_mir.c',
  'input.c',
  'output.c',
  'passes.c',
  'pipeline.c',
  'run.c',
  'semantics.c',
  'targets.c',
  'walk_mir.c',
)
