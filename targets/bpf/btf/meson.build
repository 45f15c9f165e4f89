sources += files(
  'btf.c',
  'debug_info.c',
  'declarations.c',
  'lines.c',
  'table.c',
  'types.c',
)
