"""Finds mistakes with banks that link in silence and go wrong at run time.

The symbols of the objects tell which of them could hold a mistake. Only those are read, and only
around the places that use such a symbol, since this runs at every link.
"""
