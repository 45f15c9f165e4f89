sources += files(
  'frame_independence.c',
  'observe.c',
  'refinement.c',
  'replay.c',
  'validator.c',
)
