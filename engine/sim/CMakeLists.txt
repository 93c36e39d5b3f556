cairn_module(sim USES animation physics ui visuals)
cairn_tests(sim cairn_sim)
