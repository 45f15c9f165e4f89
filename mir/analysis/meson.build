sources += files(
  'control_flow.c',
  'known_bits.c',
  'loops.c',
)
