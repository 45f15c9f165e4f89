sources += files(
  'attributes.c',
  'check_function.c',
  'check_value.c',
  'type.c',
)
subdir('builder')
subdir('optimizer')
subdir('reader')
