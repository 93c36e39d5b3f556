cairn_module(input USES schema)
cairn_tests(input cairn_input)
