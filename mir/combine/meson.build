sources += files(
  'fold.c',
)
