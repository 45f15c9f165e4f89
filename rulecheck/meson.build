sources += files(
  'check.c',
  'explain.c',
  'harness.c',
  'queries.c',
  'report.c',
  'samples.c',
  'table.c',
  'trace_tree.c',
  'watch.c',
)
subdir('prove')
