"""What checks see, and the schemas of the files that declare them."""
