cairn_module(sim USES physics ui visuals)
cairn_tests(sim cairn_sim)
