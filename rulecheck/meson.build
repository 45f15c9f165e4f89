sources += files(
  'check.c',
  'check_rewrites.c',
  'compare.c',
  'costs.c',
  'explain.c',
  'harness.c',
  'list.c',
  'lookup_trace.c',
  'queries.c',
  'report.c',
  'samples.c',
  'table.c',
  'trace_tree.c',
  'watch.c',
)
subdir('prove')
