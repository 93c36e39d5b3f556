-- The game of ../2.replay, which was recorded with a French keyboard and is never made again.
cairn.every(0.1, function()
  print("ahead is " .. cairn.input.label("w"))
end)
