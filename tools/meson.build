shared_by_tools = files('command_line.c', 'output_file.c')
sources_of_tools = {
  'gisel': files('gisel.c') + shared_by_tools,
}
