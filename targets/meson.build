subdir('description')

# All sources so far know no target. The program that prints the targets' tables is built from them.
core = static_library('gisel_core', sources,
  c_args: library_arguments,
  include_directories: internal_headers,
  implicit_include_directories: false,
  dependencies: dependencies,
  gnu_symbol_visibility: 'hidden',
  override_options: ['b_lto=false'],
  pic: true,
  build_by_default: false)
print_tables = executable('print-tables', 'description/printer/print_tables.c',
  c_args: internal_arguments,
  include_directories: internal_headers,
  link_with: core,
  dependencies: dependencies,
  build_by_default: false)
root = meson.project_source_root()
generic_description = files('generic.yaml', '../combiner/combines.yaml')

sources = [custom_target(output: 'generic_tables.c', capture: true, depend_files: generic_description,
  command: [print_tables, 'tables', 'targets/generic.h', root, 'targets/generic.yaml'])]
sources += files(
  'derived_rules.c',
  'generic.c',
  'software_rules.c',
)
generated_headers = []
subdir('bpf')
subdir('lanai')
subdir('riscv')
sources += generated_headers
