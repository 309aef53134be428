"""The questions of the Look-alikes page, which are about the whole table."""
