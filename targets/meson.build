subdir('bpf')
subdir('lanai')
