# Each test_NAME.c is a program of its own, and may use the library's internals.
unit_tests = [
  'audit',
  'bpf_builder',
  'code',
  'dominators',
  'encodings',
  'ir_builder',
  'meaning',
  'misuse',
  'opcodes',
  'run',
  'semantics',
  'simulator',
  'integer_actions',
  'patterns',
  'probe',
  'prove',
  'regbank',
  'rule_api',
  'rule_words',
  'support',
  'target',
]

unit_main = static_library('unit_main', 'main.c', dependencies: check)
foreach name : unit_tests
  executable('test_' + name, 'test_' + name + '.c',
    c_args: internal_arguments + ['-DSOURCE_ROOT="@0@"'.format(meson.project_source_root())],
    include_directories: internal_headers,
    link_with: unit_main,
    dependencies: [internal_dep, check])
endforeach
