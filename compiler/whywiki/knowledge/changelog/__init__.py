"""What was decided, finished, given up, learned and left open, in the order of the clock."""
