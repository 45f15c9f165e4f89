# What every description starts from, together with combiner/combines.yaml. It has no registers, so it is no machine.
target: generic
data_layout: e-i64:64-i128:128
properties:
  function_alignment: 1
  define_rules: define_machine_rules
