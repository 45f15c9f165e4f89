sources += files(
  'arguments.c',
  'calls.c',
  'frames.c',
  'image.c',
  'interpreter.c',
  'lanes.c',
  'memory_ops.c',
  'parts.c',
  'program.c',
  'registers.c',
  'selected.c',
  'stimulus.c',
)
