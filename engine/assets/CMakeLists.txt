cairn_module(assets USES schema)
cairn_tests(assets cairn_assets)
