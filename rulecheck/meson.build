sources += files(
  'check.c',
  'check_rules.c',
  'explain.c',
  'harness.c',
  'queries.c',
  'report.c',
  'samples.c',
  'table.c',
  'watch.c',
)
subdir('prove')
