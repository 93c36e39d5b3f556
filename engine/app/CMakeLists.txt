cairn_module(app USES import script PRIVATE cairn_platform cairn_render)
