sources += files(
  'access.c',
  'arguments.c',
  'calls.c',
  'frames.c',
  'image.c',
  'interpreter.c',
  'lanes.c',
  'parts.c',
  'program.c',
  'registers.c',
  'stimulus.c',
)
