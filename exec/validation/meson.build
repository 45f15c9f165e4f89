sources += files(
  'frame_independence.c',
  'ir_validator.c',
  'observe.c',
  'refinement.c',
  'replay.c',
  'validator.c',
)
