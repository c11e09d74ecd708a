"""Chooses the toolchain for a build, and installs one in the user's cache."""
