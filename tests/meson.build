# Each of these is a program of its own, and may use the library's internals. tests/run.py runs them.
unit_tests = [
  'api/test_code.c',
  'api/test_front_end.c',
  'api/test_misuse.c',
  'codegen/mc/test_encodings.c',
  'codegen/test_regalloc_checker.c',
  'exec/interpreter/test_run.c',
  'exec/simulator/test_means.c',
  'exec/simulator/test_simulator.c',
  'exec/validation/test_verify_semantics.c',
  'ir/builder/test_ir_builder.c',
  'isel/test_patterns.c',
  'legalizer/rules/test_rule_api.c',
  'legalizer/rules/test_rule_operators.c',
  'legalizer/test_integer_actions.c',
  'legalizer/test_libcalls.c',
  'legalizer/test_opcodes.c',
  'mir/test_dominators.c',
  'mir/test_semantics.c',
  'pipeline/test_in_place.c',
  'regbank/test_regbank.c',
  'rulecheck/prove/test_prove.c',
  'rulecheck/test_harness.c',
  'support/test_support.c',
  'targets/bpf/test_bpf_builder.c',
  'targets/description/test_additions.c',
  'targets/description/test_target.c',
]

check = dependency('check', required: false)
if check.found()
  unit_main = static_library('unit_main', 'harness/unit_main.c', include_directories: internal_headers, dependencies: check)
  foreach path : unit_tests
    executable(import('fs').stem(path), path, generated_headers,
      c_args: internal_arguments + ['-DSOURCE_ROOT="@0@"'.format(meson.project_source_root())],
      include_directories: internal_headers,
      link_with: unit_main,
      dependencies: [internal_dep, check])
  endforeach
endif

executable('write-riscv-trials', 'targets/riscv/write_trials.c', generated_headers,
  c_args: internal_arguments, include_directories: internal_headers, dependencies: internal_dep)

subdir('api')
subdir('fuzz')
executable('build-everything', 'ir/builder/everything.c', dependencies: gisel_dep)
executable('build-bpf', 'targets/bpf/api.c', dependencies: gisel_dep)
