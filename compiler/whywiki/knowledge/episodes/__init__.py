"""Episodes: the stretches of a session that are each about one matter."""
