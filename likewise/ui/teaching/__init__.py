"""For teachers: the Textbook switch, the conventions in use, and exercise sheets with their keys."""
