sources += files(
  'constructors.c',
  'copy.c',
  'data_layout.c',
  'float_text.c',
  'function.c',
  'instruction.c',
  'libcalls.c',
  'metadata.c',
  'module.c',
  'opcode.c',
)
subdir('analysis')
subdir('builder')
subdir('calls')
subdir('semantics')
subdir('text')
subdir('verify')
