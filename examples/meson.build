# The examples use only the public headers.
shared_module('strength-reduce', 'pass/strength_reduce.c', name_prefix: '', include_directories: public_headers)
executable('toy', 'toy/expression.c', 'toy/lexer.c', 'toy/main.c', 'toy/statement.c', dependencies: gisel_dep)

libbpf = dependency('libbpf', version: '>= 1.0', required: false)
if libbpf.found()
  executable('count-packets', 'xdp/count_packets.c', dependencies: [gisel_dep, libbpf])
endif
