"""Finding the subjects that records share, and the records of each."""
