sources += files(
  'arena.c',
  'buffer.c',
  'context.c',
  'diagnostic.c',
  'source.c',
  'text.c',
  'wide.c',
)
