"""What the numeric code shares: array types, the tie tolerance, compilation, progress and threads."""

from engine.compute.arrays import TIE, Array, Bools, Floats, Ints, aligned, chunks, sample_rows
from engine.compute.kernels import compile_always, compiled_kernel, inlined, kernel, uncached_kernels
from engine.compute.progress import Progress, quiet, stage
from engine.compute.threads import THREADS, Team, in_threads, kept_threads, side_by_side

__all__ = [
    "THREADS",
    "TIE",
    "Array",
    "Bools",
    "Floats",
    "Ints",
    "Progress",
    "Team",
    "aligned",
    "chunks",
    "compile_always",
    "compiled_kernel",
    "in_threads",
    "inlined",
    "kept_threads",
    "kernel",
    "quiet",
    "sample_rows",
    "side_by_side",
    "stage",
    "uncached_kernels",
]
