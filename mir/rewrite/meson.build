sources += files(
  'evaluate.c',
  'match.c',
  'means.c',
  'names.c',
  'observer.c',
  'parse.c',
  'parse_expression.c',
  'parse_left.c',
  'parse_names.c',
  'parse_right.c',
  'scanner.c',
  'types.c',
)
