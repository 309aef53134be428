"""Every calculation in Likewise. Programs import the public names from `likewise`."""
