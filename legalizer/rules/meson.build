sources += files(
  'expressions.c',
  'methods.c',
  'mutations.c',
  'names.c',
  'operators.c',
  'predicates.c',
  'queries.c',
  'rules.c',
)
