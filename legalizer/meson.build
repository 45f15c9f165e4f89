sources += files(
  'artifacts.c',
  'dispatch.c',
  'failures.c',
  'inputs.c',
  'legalizer.c',
)
subdir('actions')
subdir('file')
subdir('rules')
