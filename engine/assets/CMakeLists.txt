cairn_module(assets USES schema PRIVATE PNG::PNG)
cairn_tests(assets cairn_assets)
