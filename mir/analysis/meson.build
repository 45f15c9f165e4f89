sources += files(
  'control_flow.c',
  'dominators.c',
  'known_bits.c',
  'loops.c',
)
