sources += files(
  'artifacts.c',
  'dispatch.c',
  'failures.c',
  'legalizer.c',
)
subdir('actions')
subdir('file')
subdir('rules')
