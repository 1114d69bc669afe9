"""What stays out of the wiki: withholding, masking and the publishing filters."""
