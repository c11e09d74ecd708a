"""What a build keeps for the next one: each step's record, and a summary of them all."""
