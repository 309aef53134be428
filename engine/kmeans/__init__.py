"""k-means: preparing the columns, forming the groups, judging them and describing them."""
