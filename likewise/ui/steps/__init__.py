"""Steps on the Data page, and what the other pages say of them."""
