sources += files(
  'bits.c',
  'concrete.c',
  'range.c',
  'semantics.c',
)
