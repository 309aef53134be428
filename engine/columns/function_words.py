"""Words that hold a sentence together and say nothing of its subject, so that no group is named after them."""

import re

from engine.cells import folded

# A word that means something in another of these languages, as "die" and "car" do, is left out.
_BY_LANGUAGE = {
    "English": """
        about after all also am an and any are aren as at be because been before being both but by can could couldn
        did didn do does doesn doing don for from get gets getting go going got had has hasn have haven having he hello
        her here hi him his how if in into is isn it its just know let like ll me more much my need no not now of on
        one only or our please re really she should shouldn so some still such tell than thank thanks that the their
        them then there these they this those to too us ve very want was wasn we were weren what when where which who
        why will with won would wouldn yet you your
        again anything cannot dear everything nothing once out regards seems since something through until while
    """,
    "Spanish": "al como con de del el en es esta este ha la las le lo los me mi muy no para pero por que se su un una",
    "Portuguese": "ao com da das do dos em eu foi mais meu minha na nao no os ou sem seu sua um uma",
    "French": """
        au aux avec ce dans des du elle est et il je la le les ma mais mes mon ne nous pas pour qu qui sur une vous
    """,
    "Italian": "che chi degli dei della di gli ho il mia mio nel non per piu sono",
    "German": """
        aber auch auf bei bitte das dass dem den der ein eine einen es fur habe ich im ist kann mein meine mir mit
        nicht noch sich sie sind und von wie wir wird wurde zu
    """,
    "Dutch": "dat een heb het ik maar mijn naar niet op te van voor zijn",
    "Russian": "бы да для до же за из или как ко меня мне мой моя мы на не но от по так то что это",
}
_WORDS = frozenset(folded(word) for words in _BY_LANGUAGE.values() for word in words.split())
# Japanese writes its grammar in hiragana, and a Korean verb ends in one of a few syllables.
_GRAMMAR = re.compile("[\u3041-\u3096]|니다|[다요니서습]$")


def is_function_word(word: str) -> bool:
    """A single letter is one too, and so is a contraction of one, such as "didn't"."""
    stem, _, _ = folded(word).partition("'")
    return stem in _WORDS or (len(stem) == 1 and stem < "\u0530") or bool(_GRAMMAR.search(stem))
