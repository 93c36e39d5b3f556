return 0.01
