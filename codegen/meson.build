subdir('object')
