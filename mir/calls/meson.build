sources += files(
  'assign.c',
  'incoming.c',
  'outgoing.c',
  'tail_call.c',
)
