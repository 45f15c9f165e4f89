sources += files(
  'branches.c',
  'effects.c',
  'fold_branches.c',
  'frame.c',
  'merge_blocks.c',
  'merge_tails.c',
  'place_blocks.c',
  'prologue.c',
  'relax_branches.c',
  'shrink_wrap.c',
  'sink.c',
  'stack_coloring.c',
  'stack_realignment.c',
  'target_codegen.c',
)
subdir('mc')
subdir('regalloc')
