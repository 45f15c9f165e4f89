sources_of_tools = {}
