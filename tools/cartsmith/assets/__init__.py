"""assets.yaml, and the conversion of each of its entries. Reading the file loads no Pillow."""
