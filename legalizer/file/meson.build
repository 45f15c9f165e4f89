sources += files(
  'expand_template.c',
  'library.c',
  'print_file.c',
  'read_expression.c',
  'read_file.c',
  'read_template.c',
  'type_text.c',
)
