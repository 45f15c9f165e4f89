description = generic_description + files('machine.yaml', 'instructions.yaml', 'patterns.yaml')
generated_headers += custom_target(output: 'names.h', capture: true, depend_files: description,
  command: [print_tables, 'header', 'LANAI', root, 'targets/lanai/patterns.yaml'])
sources += custom_target(output: 'tables.c', capture: true, depend_files: description,
  command: [print_tables, 'tables', 'targets/lanai/hooks.h', root, 'targets/lanai/patterns.yaml'])
sources += files(
  'assembly.c',
  'codegen.c',
  'delay_slots.c',
  'encoding.c',
  'fold_compares.c',
  'fold_increments.c',
  'frame.c',
  'llc_compatibility.c',
  'rules.c',
  'runtime_rules.c',
  'select_flags.c',
  'simulator.c',
)
