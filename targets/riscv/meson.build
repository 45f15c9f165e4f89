description = generic_description + files('rules.yaml', 'machine.yaml', 'instructions.yaml', 'patterns.yaml')
generated_headers += custom_target(output: 'names.h', capture: true, depend_files: description,
  command: [print_tables, 'header', 'RISCV', root, 'targets/riscv/patterns.yaml'])
sources += custom_target(output: 'tables.c', capture: true, depend_files: description,
  command: [print_tables, 'tables', 'targets/riscv/hooks.h', root, 'targets/riscv/patterns.yaml'])
sources += custom_target(output: 'rules_document.c', capture: true, depend_files: files('rules.yaml'),
  command: [print_tables, 'parsed', 'riscv_rules_document', root, 'targets/riscv/rules.yaml'])
sources += files(
  'actions.c',
  'llc_compatibility.c',
  'peepholes.c',
  'select.c',
  'split_offsets.c',
  'word_operations.c',
)
