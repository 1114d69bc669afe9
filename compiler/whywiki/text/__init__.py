"""Reading written text, whatever it is about."""
