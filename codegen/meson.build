subdir('object')
subdir('simulate')
