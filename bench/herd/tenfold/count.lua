return 10000
