"""Songs: a hUGETracker file in, hUGEDriver's data out."""
