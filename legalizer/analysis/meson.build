sources += files(
  'obligation.c',
  'probe.c',
  'prove.c',
  'smt.c',
  'subjects.c',
  'symbolic.c',
  'symbolic_memory.c',
  'trials.c',
)
