"""k-means: preparing the columns, forming the groups, judging them and describing them."""

from engine.kmeans.model import KMeans
from engine.kmeans.profiles import Profile, go_together, group_rules, profile, typical_and_odd
from engine.kmeans.steps import PrincipalPlane, Step, record_steps
from engine.kmeans.suggestion import advise, long_layout

__all__ = [
    "KMeans",
    "PrincipalPlane",
    "Profile",
    "Step",
    "advise",
    "go_together",
    "group_rules",
    "long_layout",
    "profile",
    "record_steps",
    "typical_and_odd",
]
