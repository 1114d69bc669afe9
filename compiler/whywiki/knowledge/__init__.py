"""What the records add up to. Records in, plain data out, no I/O."""
