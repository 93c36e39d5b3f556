cairn_module(sim USES animation api navigation physics sound state ui visuals)
cairn_tests(sim cairn_sim)
