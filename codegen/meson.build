sources += files(
  'backend.c',
  'branches.c',
  'effects.c',
  'flow.c',
  'fold_branches.c',
  'frame.c',
  'place_blocks.c',
  'sink.c',
)
subdir('object')
subdir('simulate')
subdir('regalloc')
