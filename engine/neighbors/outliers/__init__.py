"""Outlier detection: the rows least like their neighbours, and the cells that make them so."""

from engine.neighbors.outliers.listing import STANDS_OUT, Outliers

__all__ = ["STANDS_OUT", "Outliers"]
