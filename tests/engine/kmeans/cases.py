"""Tables that the tests of k-means share."""

from sklearn import datasets


def blobs(rows=600, centres=4, spread=1.0, columns=3):
    return datasets.make_blobs(rows, columns, centers=centres, cluster_std=spread, random_state=1)
