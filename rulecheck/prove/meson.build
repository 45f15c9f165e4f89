sources += files(
  'instances.c',
  'obligation.c',
  'own_actions.c',
  'prove.c',
  'smt.c',
  'symbolic.c',
  'symbolic_memory.c',
  'trials.c',
)
