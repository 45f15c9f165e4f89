# `./dev fuzz` builds these with libFuzzer. In any other build they only replay files.
has_libfuzzer = '-fsanitize=fuzzer-no-link' in get_option('c_args')
harness = static_library('harness', 'common.c', has_libfuzzer ? [] : 'replay.c', dependencies: internal_dep)
mutator = static_library('mutator', 'mutate.c', dependencies: internal_dep)
foreach name : ['ir', 'mir', 'rules', 'description', 'assembly', 'elf']
  executable('fuzz-' + name, name + '.c',
    link_with: harness,
    link_whole: has_libfuzzer and name != 'elf' ? mutator : [],
    link_args: has_libfuzzer ? '-fsanitize=fuzzer' : [],
    dependencies: internal_dep)
endforeach
