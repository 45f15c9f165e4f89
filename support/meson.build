sources += files(
  'arena.c',
  'attempt.c',
  'buffer.c',
  'caller.c',
  'context.c',
  'diagnostic.c',
  'nearest.c',
  'slabs.c',
  'source.c',
  'text.c',
  'wide.c',
)
