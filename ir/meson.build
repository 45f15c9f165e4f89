sources += files(
  'attributes.c',
  'check_function.c',
  'check_value.c',
  'keywords.c',
  'type.c',
  'value.c',
)
subdir('builder')
subdir('optimizer')
subdir('printer')
subdir('reader')
