"""The Data page: how the file was read, and what each column is for."""
