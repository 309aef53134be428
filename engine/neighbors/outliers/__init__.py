"""Outlier detection: the rows least like their neighbours, and the cells that make them so."""

from engine.neighbors.outliers.listing import Outliers

__all__ = ["Outliers"]
