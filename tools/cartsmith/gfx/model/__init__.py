"""The values that the stages hand to each other, from `Picture` to `Graphics`."""
