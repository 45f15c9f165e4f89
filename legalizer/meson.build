sources += files(
  'artifacts.c',
  'legalizer.c',
  'methods.c',
  'predicates.c',
  'rules.c',
  'step.c',
)
