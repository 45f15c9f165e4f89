sources += files(
  'backend.c',
  'branches.c',
  'effects.c',
  'flow.c',
  'fold_branches.c',
  'frame.c',
  'kinds.c',
  'merge_tails.c',
  'place_blocks.c',
  'sink.c',
  'twins.c',
)
subdir('object')
subdir('simulate')
subdir('regalloc')
