-- Starts a game of the island, and saves it twice a second if `saves.lua` is there too.
cairn.after(0, function()
  cairn.find("game"):send("new_game")
end)
