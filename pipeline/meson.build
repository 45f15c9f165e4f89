sources += files(
  'input.c',
  'output.c',
  'passes.c',
  'pipeline.c',
  'targets.c',
)
subdir('api')
