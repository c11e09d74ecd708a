"""The subcommands that work on a game's folder."""
