sources += files(
  'lexer.c',
  'read_attributes.c',
  'read_data.c',
  'read_function.c',
  'read_instruction.c',
  'read_module.c',
  'read_number.c',
  'read_placement.c',
  'read_type.c',
  'read_value.c',
  'reader.c',
  'symbol_uses.c',
)
