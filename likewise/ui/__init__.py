"""What the pages are made of. Nothing here calculates: it asks the engine and shows the result."""
