sources += files(
  'artifacts.c',
  'legalizer.c',
  'methods.c',
  'predicates.c',
  'rules.c',
  'step.c',
)

# The actions for what is no integer operation.
sources += files(
  'actions/atomic_calls.c',
  'actions/atomics.c',
  'actions/bitcast.c',
  'actions/bulk_memory.c',
  'actions/elements.c',
  'actions/float_bits.c',
  'actions/float_conversions.c',
  'actions/floats.c',
  'actions/lanes.c',
  'actions/libcall.c',
  'actions/machine_state.c',
  'actions/others.c',
  'actions/rebuild.c',
  'actions/reductions.c',
  'actions/reshape.c',
  'actions/vector_memory.c',
)
subdir('actions/integer')
subdir('analysis')
