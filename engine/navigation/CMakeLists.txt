cairn_module(navigation USES physics)
cairn_tests(navigation cairn_navigation)
