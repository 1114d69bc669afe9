"""What a model has read in each record, as the vault keeps it."""
