sources += files(
  'banks.c',
  'calls.c',
  'patterns.c',
  'rows.c',
  'target.c',
)
