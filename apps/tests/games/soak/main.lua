-- The game of soak_test.cpp, which adds the assets of formats/content, and edits this game's files as it runs.
cairn.spawn { name = "director", Director = {} }
