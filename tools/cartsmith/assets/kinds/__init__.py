"""A module or folder for each `kind` of assets.yaml: its keys and its conversion."""
