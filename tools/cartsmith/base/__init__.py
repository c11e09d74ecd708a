"""What every other package stands on: errors, threads, files and text."""
