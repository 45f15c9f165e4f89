sources += files(
  'arena.c',
  'attempt.c',
  'buffer.c',
  'context.c',
  'diagnostic.c',
  'nearest.c',
  'source.c',
  'text.c',
  'wide.c',
)
