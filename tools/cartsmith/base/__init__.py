"""What every other package stands on: errors, safe writes, locks, text and YAML."""
