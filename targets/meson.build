sources += files(
  'derived_rules.c',
  'software_rules.c',
)
subdir('bpf')
subdir('description')
subdir('lanai')
