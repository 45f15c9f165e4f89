# The examples use only the public headers.
executable('strength-reduce', 'pass/strength_reduce.c', dependencies: gisel_dep)
executable('toy', 'toy/expression.c', 'toy/lexer.c', 'toy/main.c', 'toy/statement.c', dependencies: gisel_dep)

libbpf = dependency('libbpf', version: '>= 1.0', required: false)
if libbpf.found()
  executable('count-packets', 'xdp/count_packets.c', dependencies: [gisel_dep, libbpf])
endif
