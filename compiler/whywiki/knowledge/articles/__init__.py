"""What articles are written from, and which stored ones may be shown."""
