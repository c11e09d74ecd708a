"""The first stage: cuts a picture into its 8x8 or 8x16 squares, or says why it cannot."""
