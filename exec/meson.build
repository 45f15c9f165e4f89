subdir('host')
subdir('interpreter')
subdir('simulator')
subdir('validation')
