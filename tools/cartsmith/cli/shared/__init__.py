"""What several commands need. Every other name in `cli` is a command."""
