"""Named data in, a header and its C or assembly out. It knows no kind of asset."""
