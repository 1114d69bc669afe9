"""Articles as a kind of packet."""
