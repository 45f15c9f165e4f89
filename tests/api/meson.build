calls = custom_target(output: 'calls.inc', capture: true, depends: libgisel,
  command: [find_program('write_calls.py'), meson.project_source_root() / 'include/gisel'])
executable('careless', 'careless.c', calls, dependencies: gisel_dep)
executable('guest', 'guest.c', dependencies: [gisel_dep, dependency('threads')])
executable('compile-file', 'compile_file.c', dependencies: gisel_dep)
# Its own arenas take the place of the library's.
executable('guest-without-chunks', 'guest.c', '../../support/arena.c', c_args: internal_arguments + '-DARENA_SHARES_NOTHING',
  include_directories: internal_headers, dependencies: [internal_dep, dependency('threads')])

# The C in these parts of the manual makes a program each.
foreach name, place : {'readme': ['README.md', '/^## Embedding/,/^## /'], 'manual': ['docs/embedding.md', '1,$']}
  source = custom_target(input: '../..' / place[0], output: name + '.c', capture: true,
    command: ['sed', '-n', place[1] + '{/^```c$/,/^```$/{/^```/!p}}', '@INPUT@'])
  executable('embedding-' + name, source, dependencies: gisel_dep)
endforeach
