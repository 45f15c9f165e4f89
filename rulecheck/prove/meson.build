sources += files(
  'instances.c',
  'obligation.c',
  'prove.c',
  'smt.c',
  'symbolic.c',
  'symbolic_memory.c',
  'testing.c',
  'user_actions.c',
)
