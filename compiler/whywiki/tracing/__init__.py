"""Leading from a commit, a file, a line or a pull request to the episodes behind it."""
