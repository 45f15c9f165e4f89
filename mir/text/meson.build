sources += files(
  'print_body.c',
  'print_float.c',
  'print_function.c',
  'print_instruction.c',
  'print_yaml.c',
  'syntax.c',
)
