"""ID3, C4.5 and CART on one node model: they differ only in their settings."""
