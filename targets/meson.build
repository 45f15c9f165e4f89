sources += files('software_rules.c')
subdir('bpf')
subdir('lanai')
