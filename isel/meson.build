sources += files(
  'idioms.c',
  'patterns.c',
  'select.c',
)
