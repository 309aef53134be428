"""Keeping many people's work in one server's memory, within a budget. Nothing here imports Streamlit."""

from likewise.hosting.budget import PERSONAL_SERVER, Budget
from likewise.hosting.kernels import compile_kernels, fill_kernel_cache
from likewise.hosting.memory import exempt_libraries_from_collection, release_free_memory, return_memory_promptly
from likewise.hosting.visits import Intake, NoRoomError, Visit, Visits

__all__ = [
    "PERSONAL_SERVER",
    "Budget",
    "Intake",
    "NoRoomError",
    "Visit",
    "Visits",
    "compile_kernels",
    "exempt_libraries_from_collection",
    "fill_kernel_cache",
    "release_free_memory",
    "return_memory_promptly",
]
