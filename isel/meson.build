sources += files(
  'idioms.c',
  'pattern.c',
  'select.c',
)
