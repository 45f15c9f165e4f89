sources += files(
  'bitcast.c',
  'element_count.c',
  'lanewise.c',
  'load_store.c',
  'permute.c',
  'reductions.c',
)
