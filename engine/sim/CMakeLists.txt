cairn_module(sim USES animation navigation physics sound ui visuals)
cairn_tests(sim cairn_sim)
