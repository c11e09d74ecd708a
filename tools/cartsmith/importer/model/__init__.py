"""The values that the stages hand to each other: commands, files and notes."""
