sources += files(
  'calls.c',
  'assembly.c',
  'encoding.c',
  'patterns.c',
  'prepare_module.c',
  'prepare_selection.c',
  'rules.c',
  'runtime_rules.c',
  'select_branches.c',
  'select_memory.c',
  'target.c',
)
