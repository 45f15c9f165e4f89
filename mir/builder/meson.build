sources += files(
  'builder.c',
  'calls.c',
  'compound.c',
  'fold.c',
)
