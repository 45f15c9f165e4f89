sources += files(
  'inline.c',
  'inline_plan.c',
  'optimize.c',
  'promote.c',
  'simplify.c',
  'tail_recursion.c',
  'thread_jumps.c',
  'variables.c',
)
