sources += files(
  'artifacts.c',
  'failures.c',
  'legalizer.c',
  'methods.c',
  'mutations.c',
  'names.c',
  'phrases.c',
  'predicates.c',
  'rules.c',
  'step.c',
  'words.c',
)

compact_sources += files(
  'analysis/check.c',
  'analysis/explain.c',
  'analysis/queries.c',
  'analysis/report.c',
  'analysis/samples.c',
  'analysis/table.c',
  'analysis/watch.c',
  'file/expand_template.c',
  'file/print_file.c',
  'file/read_file.c',
  'file/read_phrase.c',
  'file/read_template.c',
  'file/type_text.c',
)

# The actions for what is no integer operation.
compact_sources += files(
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
