"""k-means: preparing the columns, forming the groups, judging them and describing them."""

from engine.kmeans.advice import Advice, AdviceReason, advise
from engine.kmeans.baskets import go_together
from engine.kmeans.choosing_k import Sweep
from engine.kmeans.members import group_rules, typical_and_odd
from engine.kmeans.model import KMeans
from engine.kmeans.moves import same_groups
from engine.kmeans.profiles import Profile, profile
from engine.kmeans.projection import PrincipalPlane
from engine.kmeans.space import Axis
from engine.kmeans.step_tables import StepTable, centre_name
from engine.kmeans.steps import Step
from engine.kmeans.traits import Leaning, Trait
from engine.kmeans.units import in_like_units

__all__ = [
    "Advice",
    "AdviceReason",
    "Axis",
    "KMeans",
    "Leaning",
    "PrincipalPlane",
    "Profile",
    "Step",
    "StepTable",
    "Sweep",
    "Trait",
    "advise",
    "centre_name",
    "go_together",
    "group_rules",
    "in_like_units",
    "profile",
    "same_groups",
    "typical_and_odd",
]
