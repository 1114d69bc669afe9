"""The commands that write to the vault."""
