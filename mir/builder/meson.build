sources += files(
  'builder.c',
  'compound.c',
  'fold.c',
)
