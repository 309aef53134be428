"""Similar cases and k nearest neighbours: one search serves retrieval, votes and validation."""
