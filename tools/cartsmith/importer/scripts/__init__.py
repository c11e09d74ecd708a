"""A Makefile, a shell script or a batch file in; plain commands out."""
