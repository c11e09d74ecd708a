"""Files in, pictures out: a reader for each format that artists save."""
