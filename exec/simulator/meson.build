sources += files(
  'cpu.c',
  'elf_file.c',
  'linker.c',
  'marshalling.c',
  'run.c',
  'simulator.c',
)
