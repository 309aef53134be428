"""Which outcome will a case have, and which rows are likeliest to have it?"""

from likewise.ui.neighbors.classify import classify_story
from likewise.ui.telling import tell_one_of

tell_one_of("classify", classify_story)
