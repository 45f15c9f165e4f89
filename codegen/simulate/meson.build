sources += files(
  'alone.c',
  'cpu.c',
  'elf_file.c',
  'linker.c',
  'run.c',
  'simulator.c',
  'words.c',
)
