description = generic_description + files('machine.yaml', 'instructions.yaml', 'patterns.yaml', 'bpfel.yaml', 'bpfeb.yaml')
generated_headers += custom_target(output: 'names.h', capture: true, depend_files: description,
  command: [print_tables, 'header', 'BPF', root, 'targets/bpf/bpfel.yaml'])
sources += custom_target(output: 'tables.c', capture: true, depend_files: description,
  command: [print_tables, 'tables', 'targets/bpf/hooks.h', root, 'targets/bpf/bpfel.yaml', 'targets/bpf/bpfeb.yaml'])
sources += files(
  'assembly.c',
  'codegen.c',
  'core.c',
  'encoding.c',
  'frame.c',
  'intrinsics.c',
  'llc_compatibility.c',
  'loops.c',
  'prepare_addresses.c',
  'prepare_module.c',
  'prepare_selection.c',
  'provenance.c',
  'relax.c',
  'rules.c',
  'runtime_rules.c',
  'select_branches.c',
  'select_operations.c',
  'simulator.c',
  'stack_alignment.c',
)
subdir('api')
subdir('btf')
