sources += files(
  'regbank.c',
)
