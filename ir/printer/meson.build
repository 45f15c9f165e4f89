sources += files(
  'print_function.c',
  'print_value.c',
)
