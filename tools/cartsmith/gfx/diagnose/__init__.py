"""The errors and warnings about a picture's content, and the image that marks them."""
