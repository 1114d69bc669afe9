"""Reading notes: finding, parsing, classifying, withholding and masking them."""
