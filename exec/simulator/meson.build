sources += files(
  'cpu.c',
  'described.c',
  'elf_file.c',
  'linker.c',
  'marshalling.c',
  'relocations.c',
  'run.c',
  'simulator.c',
)
