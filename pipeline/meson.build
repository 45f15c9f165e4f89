sources += files(
  'debugify.c',
  'foreign_targets.c',
  'input.c',
  'output.c',
  'passes.c',
  'pipeline.c',
  'targets.c',
)
subdir('api')
