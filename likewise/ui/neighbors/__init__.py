"""The Similar cases and Classify pages, which share their settings and most of their workings."""
