sources += files(
  'change_mir.c',
  'input.c',
  'output.c',
  'passes.c',
  'pipeline.c',
  'targets.c',
  'walk_mir.c',
)
