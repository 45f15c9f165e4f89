sources += files(
  'artifacts.c',
  'failures.c',
  'legalizer.c',
  'step.c',
)
subdir('actions')
subdir('file')
subdir('rules')
