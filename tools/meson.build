shared_by_tools = files('command_line.c', 'output_file.c')
sources_of_tools = {
  'gisel': files('gisel.c', 'difference.c', 'plugins.c', 'watch.c') + shared_by_tools,
  'gisel-reduce': files('gisel_reduce.c', 'reduce_text.c') + shared_by_tools,
  'gisel-rules': files('gisel_rules.c', 'gisel_rules_prove.c', 'proof_workers.c') + shared_by_tools,
  'gisel-run': files('gisel_run.c', 'command_line.c'),
}
