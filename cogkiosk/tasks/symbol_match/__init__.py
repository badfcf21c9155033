"""How many symbols a person can look up in a key in 90 seconds."""
