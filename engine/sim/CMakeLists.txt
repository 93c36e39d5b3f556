cairn_module(sim USES animation navigation physics ui visuals)
cairn_tests(sim cairn_sim)
