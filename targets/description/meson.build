sources += files(
  'description.c',
  'entries.c',
  'finish.c',
  'print_description.c',
  'read_instructions.c',
  'read_registers.c',
  'read_rewrites.c',
  'read_settings.c',
  'register_units.c',
  'schema.c',
)
