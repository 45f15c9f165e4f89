# The rule files of the machines without a selector are built in as text.
machine_paths = []
machine_files = []
foreach name : ['aarch64', 'amdgpu', 'arm', 'avr', 'm68k', 'mips', 'powerpc', 'riscv32', 'spirv', 'x86']
  machine_paths += 'examples/rules/' + name + '.yaml'
  machine_files += files(root / machine_paths[-1])
endforeach
sources += custom_target(output: 'machine_files.c', capture: true, depend_files: machine_files,
  command: [print_tables, 'texts', 'pipeline/targets.h', root, machine_paths])
sources += files(
  'debugify.c',
  'foreign_targets.c',
  'input.c',
  'output.c',
  'passes.c',
  'pipeline.c',
  'targets.c',
)
subdir('api')
