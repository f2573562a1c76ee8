"""Work on an index of the user's own: majr's fields go into it or out of it, or its documents into the library."""
