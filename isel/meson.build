sources += files(
  'idioms.c',
  'pattern.c',
  'select.c',
  'stack_sharing.c',
)
