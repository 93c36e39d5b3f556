cairn.every(0.5, function()
  cairn.save("auto")
end)
