sources += files(
  'atomic_calls.c',
  'atomics.c',
  'bulk_memory.c',
  'float_bits.c',
  'float_conversions.c',
  'floats.c',
  'helpers.c',
  'libcall.c',
  'machine_state.c',
  'state.c',
)
subdir('integer')
subdir('vector')
