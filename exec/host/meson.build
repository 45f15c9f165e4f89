sources += files(
  'float_format.c',
  'float_host.c',
  'float_semantics.c',
  'host.c',
  'input.c',
  'libc.c',
  'memory.c',
  'operations.c',
  'output.c',
)
