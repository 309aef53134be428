"""The Look-alikes page."""
