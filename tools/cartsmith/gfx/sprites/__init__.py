"""`optimize`: covers a sprite's frames with few objects, placed off the grid."""
