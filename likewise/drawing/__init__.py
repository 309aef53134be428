"""Colours and pictures that need no page: the palette, and a tree as DOT or SVG."""
