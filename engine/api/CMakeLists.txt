cairn_module(api USES scene)
