sources += files(
  'attributes.c',
  'builder.c',
  'constants.c',
  'control.c',
  'debug.c',
  'globals.c',
  'instructions.c',
  'print_module.c',
  'print_value.c',
  'types.c',
)
