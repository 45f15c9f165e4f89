sources += files(
  'obligation.c',
  'own_actions.c',
  'probe.c',
  'prove.c',
  'smt.c',
  'subjects.c',
  'symbolic.c',
  'symbolic_memory.c',
  'trials.c',
)
