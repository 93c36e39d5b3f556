return { lights = 1000, overlap = 4 }
