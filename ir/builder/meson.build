sources += files(
  'attributes.c',
  'builder.c',
  'constants.c',
  'control.c',
  'debug.c',
  'finish.c',
  'fold.c',
  'globals.c',
  'instructions.c',
  'types.c',
)
