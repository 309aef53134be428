"""Which rows are the same thing, like these, or like no other?"""

from likewise.ui.look_alikes.choosing import look_alike_story
from likewise.ui.telling import tell_one_of

tell_one_of("look_alikes", look_alike_story)
