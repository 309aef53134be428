"""From a file's bytes to a typed frame, with a note for everything skipped, merged or assumed."""
