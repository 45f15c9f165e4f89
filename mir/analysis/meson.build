sources += files(
  'control_flow.c',
  'float_values.c',
  'known_bits.c',
  'loops.c',
)
