sources += files(
  'expand_template.c',
  'print_file.c',
  'read_file.c',
  'read_phrase.c',
  'read_template.c',
  'type_text.c',
)
