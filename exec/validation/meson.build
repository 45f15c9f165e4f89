sources += files(
  'compare.c',
  'observe.c',
  'portable.c',
  'replay.c',
  'verify_semantics.c',
)
