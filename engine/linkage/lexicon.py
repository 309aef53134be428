"""What is known of words beforehand: those that add nothing to a name, and short forms that no rule would find."""

FILLERS = frozenset(
    [
        "the",
        "and",
        "of",
        "a",
        "an",
        "for",
        "with",
        "de",
        "la",
        "le",
        "el",
        "du",
        "der",
        "die",
        "das",
        "und",
        "et",
        "y",
        "mr",
        "mrs",
        "ms",
        "miss",
        "dr",
        "prof",
        "herr",
        "frau",
        "mme",
        "inc",
        "incorporated",
        "ltd",
        "limited",
        "llc",
        "llp",
        "lp",
        "plc",
        "corp",
        "corporation",
        "co",
        "company",
        "pty",
        "gmbh",
        "ag",
        "kg",
        "sa",
        "sas",
        "sarl",
        "srl",
        "spa",
        "bv",
        "nv",
        "ab",
        "oy",
        "as",
        "kk",
        "주",
        "주식회사",
        "株式会社",
    ]
)

# Words that tell one of a series from another, as a number does.
ORDINALS = r"^(?:ii|iii|iv|vi|vii|viii|ix|jr|sr)$"

_SHORT_FORMS = """robert:bob,bobby,robbie william:bill,billy,liam richard:dick,rick,ricky james:jim,jimmy,jamie
john:jack,johnny michael:mike,mick elizabeth:liz,beth,betty,lizzie margaret:maggie,peggy,meg thomas:tom,tommy
joseph:joe,joey anthony:tony andrew:andy,drew david:dave stephen:steve edward:ted,eddie charles:charlie,chuck
katherine:kate,kathy,katie catherine:kate,cathy susan:sue,susie jennifer:jenny patricia:patty,trish rebecca:becky
nicholas:nick lawrence:larry gerald:jerry henry:harry,hank daniel:danny deborah:debbie victoria:vicky jacob:jake
steven:steve north:n south:s east:e west:w first:1st second:2nd third:3rd fourth:4th fifth:5th sixth:6th seventh:7th
eighth:8th ninth:9th tenth:10th suite:ste apartment:apt,flat,unit"""

SHORT_FORMS = frozenset(
    (short, word)
    for word, _, shorts in (entry.partition(":") for entry in _SHORT_FORMS.split())
    for short in shorts.split(",")
)
