"""One self-contained HTML page about a build: memory maps, assets, screenshots and a profile."""
