executable('latency', 'latency.c', dependencies: gisel_dep)
