"""What each compiled page says, as plain data."""
