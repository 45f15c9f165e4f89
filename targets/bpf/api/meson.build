sources += files(
  'describe.c',
  'functions.c',
  'maps.c',
)
