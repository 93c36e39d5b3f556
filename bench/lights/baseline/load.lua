return { lights = 10, overlap = 1 }
