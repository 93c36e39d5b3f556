cairn_module(api USES scene)
cairn_tests(api cairn_api cairn_state)
