sources += files(
  'build_statements.c',
  'builder.c',
  'calls.c',
  'concrete.c',
  'control_flow.c',
  'data_layout.c',
  'error.c',
  'function.c',
  'instruction.c',
  'known_bits.c',
  'meaning.c',
  'metadata.c',
  'module.c',
  'opcode.c',
)
subdir('combine')
subdir('text')
