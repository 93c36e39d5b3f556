cairn_module(app USES import script PRIVATE cairn_audio cairn_platform cairn_render)
