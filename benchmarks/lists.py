"""Synthetic lists whose duplicates are known: people, companies, addresses, products and citations.

Each has the look-alikes that real lists have: households, shared buildings, product variants and follow-up papers.
"""

import random
import string
from itertools import accumulate

import pandas as pd

FIRST_NAMES = [
    "James",
    "Mary",
    "John",
    "Patricia",
    "Robert",
    "Jennifer",
    "Michael",
    "Linda",
    "William",
    "Elizabeth",
    "David",
    "Barbara",
    "Richard",
    "Susan",
    "Joseph",
    "Jessica",
    "Thomas",
    "Sarah",
    "Charles",
    "Karen",
    "Daniel",
    "Nancy",
    "Matthew",
    "Lisa",
    "Anthony",
    "Margaret",
    "Mark",
    "Sandra",
    "Paul",
    "Ashley",
    "Steven",
    "Emily",
    "Andrew",
    "Donna",
    "Kenneth",
    "Michelle",
    "Joshua",
    "Carol",
    "Kevin",
    "Amanda",
    "Brian",
    "Melissa",
    "George",
    "Deborah",
    "Edward",
    "Laura",
    "Priya",
    "Wei",
    "Ahmed",
    "Fatima",
    "Carlos",
    "Sofia",
    "Ivan",
    "Olga",
    "Yuki",
    "Kwame",
    "Amara",
    "Lars",
    "Ingrid",
    "José",
    "Chloé",
    "Omar",
    "Leila",
    "Mateo",
    "Hana",
    "Noah",
    "Mia",
    "Liam",
    "Ava",
]
SURNAMES = [
    "Smith",
    "Johnson",
    "Williams",
    "Brown",
    "Jones",
    "Garcia",
    "Miller",
    "Davis",
    "Rodriguez",
    "Martinez",
    "Wilson",
    "Anderson",
    "Taylor",
    "Thomas",
    "Moore",
    "Jackson",
    "Martin",
    "Lee",
    "Thompson",
    "White",
    "Harris",
    "Clark",
    "Lewis",
    "Patel",
    "Nguyen",
    "Kim",
    "Chen",
    "Singh",
    "Müller",
    "O'Brien",
]
STREET_KINDS = {"Street": "St", "Road": "Rd", "Avenue": "Ave", "Lane": "Ln", "Drive": "Dr", "Court": "Ct"}
TRADES = [
    "Logistics",
    "Foods",
    "Engineering",
    "Consulting",
    "Textiles",
    "Software",
    "Holdings",
    "Motors",
    "Plastics",
    "Publishing",
    "Dental",
]
LEGAL_FORMS = {"Limited": "Ltd", "Incorporated": "Inc.", "Corporation": "Corp", "Company": "Co.", "GmbH": "G.m.b.H."}
GOODS = [
    "television",
    "monitor",
    "kettle",
    "drill",
    "speaker",
    "router",
    "printer",
    "backpack",
    "mattress",
    "blender",
    "heater",
    "projector",
]
QUALITIES = [
    "wireless",
    "compact",
    "digital",
    "portable",
    "smart",
    "premium",
    "classic",
    "outdoor",
    "cordless",
    "slim",
    "quiet",
    "heavy-duty",
]
COLOURS = ["black", "white", "silver", "red", "blue", "green"]
TOPICS = [
    "learning",
    "query",
    "index",
    "graph",
    "stream",
    "parallel",
    "adaptive",
    "efficient",
    "scalable",
    "approximate",
    "distributed",
    "database",
    "search",
    "mining",
    "model",
    "network",
    "optimal",
    "robust",
    "sparse",
    "temporal",
    "spatial",
    "join",
    "cache",
    "transaction",
    "privacy",
    "sampling",
    "clustering",
    "evaluation",
    "framework",
    "analysis",
    "processing",
    "integration",
    "recovery",
    "semantic",
    "dynamic",
    "incremental",
]
VENUES = {"Journal of Data Systems": "J. Data Syst.", "Conference on Information Management": "Conf. Inf. Manag."}
_ONSETS = [
    "b",
    "br",
    "c",
    "ch",
    "d",
    "f",
    "g",
    "gr",
    "h",
    "j",
    "k",
    "l",
    "m",
    "n",
    "p",
    "r",
    "s",
    "sh",
    "st",
    "t",
    "v",
    "w",
]
_ENDS = ["", "", "n", "r", "l", "s", "ck", "m", "tt"]


class Maker:
    """The vocabulary of one list, and the slips that its copies get."""

    def __init__(self, rows, seed, slips):
        self.random = random.Random(seed)
        self.slips = slips
        self.first_name = self.skewed(FIRST_NAMES + self.coined(300, 2))
        self.surname = self.skewed(SURNAMES + self.coined(min(20_000, 200 + rows), 3))
        self.street = self.skewed(self.coined(min(5000, 50 + rows // 4), 2))
        self.city = self.skewed(list(enumerate(self.coined(min(800, 8 + rows // 50), 3))))
        self.brand = self.skewed(self.coined(min(500, 6 + rows // 60), 2))
        self.jargon = self.skewed(TOPICS + [word.lower() for word in self.coined(2000, 3)])

    def coined(self, count, syllables):
        pick = self.random.choice
        starts = ("".join(pick(_ONSETS) + pick("aeiou") for _ in range(syllables)) for _ in range(count))
        return [(start + pick(_ENDS)).title() for start in starts]

    def skewed(self, values):
        """A way to draw from the values in which the first are commonest, as with real names."""
        weights = list(accumulate(1 / (rank + 5) for rank in range(len(values))))
        return lambda: self.random.choices(values, cum_weights=weights)[0]

    def happens(self, chance):
        return self.random.random() < chance

    def digits(self, count):
        return "".join(self.random.choices(string.digits, k=count))

    def mistyped(self, text):
        at = self.random.randrange(max(1, len(text) - 1))
        key = self.random.choice(string.digits if text[at].isdigit() else string.ascii_lowercase)
        ends = [key + text[at + 1 :], text[at + 1 :], key + text[at:], text[at : at + 2][::-1] + text[at + 2 :]]
        return text[:at] + self.random.choice(ends)

    def retyped(self, row, never_blank=()):
        copy = dict(row)
        for name, cell in row.items():
            if isinstance(cell, str) and self.happens(self.slips):
                copy[name] = self.mistyped(cell)
            elif name not in never_blank and self.happens(self.slips / 2):
                copy[name] = None
        return copy

    def shortened(self, text, abbreviations):
        for word, short in abbreviations.items():
            if word in text and self.happens(0.5):
                text = text.replace(word, short)
        return text

    def address(self):
        number, city = self.city()
        street = f"{self.random.randint(1, 250)} {self.street()} {self.random.choice(list(STREET_KINDS))}"
        return {"address": street, "city": city, "postcode": f"{10 + number % 89}{number // 89}{self.digits(2)}"}

    def phone(self):
        return "000-0000" if self.happens(0.1) else f"({self.digits(3)}) {self.digits(3)}-{self.digits(4)}"


def person(maker, previous):
    first = maker.first_name()
    home = {"surname": maker.surname(), **maker.address(), "phone": maker.phone()}
    if previous and previous["first_name"] != first and maker.happens(0.15):
        home = {name: previous[name] for name in home}
    born = f"{maker.random.randint(1935, 2005)}-{maker.random.randint(1, 12):02}-{maker.random.randint(1, 28):02}"
    email = f"{first}.{home['surname']}{maker.digits(2)}@example.{maker.random.choice(['com', 'org', 'net'])}"
    return {"first_name": first, **home, "born": born, "email": email.lower()}


def person_again(maker, row):
    row = row | {"address": maker.shortened(row["address"], STREET_KINDS)}
    if maker.happens(0.08):
        row |= maker.address()
    if maker.happens(0.04):
        row |= {"first_name": row["surname"], "surname": row["first_name"]}
    elif maker.happens(0.05):
        row["first_name"] = row["first_name"][0] + "."
    if maker.happens(0.3):
        row["phone"] = "".join(filter(str.isdigit, row["phone"]))
    return maker.retyped(row)


def company(maker, previous):
    pick = maker.random.choice
    stem = maker.coined(1, 3)[0] if maker.happens(0.7) else f"{maker.surname()} & {maker.surname()}"
    site = maker.address()
    if previous and maker.happens(0.15):
        site = {name: previous[name] for name in site}
    return {"company": f"{stem} {pick(TRADES)} {pick(list(LEGAL_FORMS))}", **site, "phone": maker.phone()}


def company_again(maker, row):
    name = maker.shortened(row["company"], LEGAL_FORMS | {"&": "and", "Engineering": "Eng."})
    if maker.happens(0.2):
        name = name.rsplit(" ", 1)[0]
    changed = {"company": name.upper() if maker.happens(0.2) else name}
    changed["address"] = maker.shortened(row["address"], STREET_KINDS)
    if maker.happens(0.2):
        changed["phone"] = maker.phone()
    return maker.retyped(row | changed, ["company"])


def address(maker, previous):
    if previous and maker.happens(0.5):
        number, street = previous["address"].split(" ", 1)
        return previous | {"address": f"{int(number) + 2} {street}"}
    return maker.address()


def address_again(maker, row):
    number, street = maker.shortened(row["address"], STREET_KINDS).split(" ", 1)
    copy = maker.retyped(row | {"address": street}, ["address"])
    return copy | {"address": f"{number} {copy['address']}"}


def product(maker, previous):
    pick = maker.random.choice
    if previous and maker.happens(0.4):
        *family, size, unit, colour, _ = previous["title"].split()
        variant = [int(size) + 5, unit, colour] if maker.happens(0.5) else [size, unit, pick(COLOURS)]
        words = [*family, *variant]
    else:
        kind = [*maker.random.sample(QUALITIES, 2), pick(GOODS)]
        words = [maker.brand(), *kind, maker.random.randint(10, 80), pick(["inch", "cm", "W"]), pick(COLOURS)]
    model = f"{''.join(maker.random.choices(string.ascii_uppercase, k=2))}-{maker.digits(4)}"
    price = round(maker.random.lognormvariate(4, 1)) + 0.99
    return {"title": " ".join(map(str, [*words, model])), "brand": words[0], "price": price}


def product_again(maker, row):
    brand, first, second, good, size, unit, colour, model = row["title"].split()
    model = model.replace("-", "") if maker.happens(0.5) else model
    good = maker.mistyped(good) if maker.happens(maker.slips) else good
    words = [brand, model, f"{size}{unit}", second, good, f"({colour})"]
    if maker.happens(0.5):
        words = [brand, first, second, good, size, unit, colour, model]
    price = row["price"] if maker.happens(0.5) else round(row["price"] * maker.random.uniform(0.9, 1.1), 2)
    return row | {"title": " ".join(words), "price": price}


def citation(maker, previous):
    words = [maker.jargon() for _ in range(maker.random.randint(4, 9))]
    authors = ", ".join(f"{maker.first_name()} {maker.surname()}" for _ in range(maker.random.randint(1, 4)))
    if previous and maker.happens(0.25):
        authors = previous["authors"]
        words[:2] = previous["title"].lower().split()[:2]
    year = maker.random.randint(1995, 2020)
    venue = maker.random.choice(list(VENUES))
    return {"title": " ".join(words).capitalize(), "authors": authors, "venue": venue, "year": year}


def citation_again(maker, row):
    changed = {"venue": maker.shortened(row["venue"], VENUES)}
    if maker.happens(0.6):
        authors = (author.split() for author in row["authors"].split(", "))
        changed["authors"] = "; ".join(f"{last}, {first[0]}." for first, last in authors)
    if maker.happens(0.15):
        changed["title"] = row["title"] + " (extended abstract)"
    return maker.retyped(row | changed, ["title"])


KINDS = {
    "people": (person, person_again),
    "companies": (company, company_again),
    "addresses": (address, address_again),
    "products": (product, product_again),
    "citations": (citation, citation_again),
}


def listed(kind, rows, repeated=0.2, slips=0.15, seed=0):
    """A list in random order, and the thing that each row is. `repeated` of the things come two to four times."""
    maker = Maker(rows, seed, slips)
    fresh, again = KINDS[kind]
    things = {}
    entries = []
    row = None
    while len(entries) < rows:
        row = fresh(maker, row)
        key = tuple(row.values())[:2] if kind == "addresses" else len(things)
        if key in things:
            continue
        thing = things[key] = len(things)
        copies = maker.random.choice([1, 1, 1, 2, 3]) if maker.happens(repeated) else 0
        entries += [(thing, row), *((thing, again(maker, row)) for _ in range(copies))]
    entries = entries[:rows]
    maker.random.shuffle(entries)
    return pd.DataFrame([row for _, row in entries]), pd.Series([thing for thing, _ in entries])


def two_lists(kind, rows, shared=0.5, slips=0.15, seed=0):
    """Two lists with `shared` of their rows in common, and the label of each left row's partner, or -1."""
    things, _ = listed(kind, 2 * rows, repeated=0, seed=seed)
    maker = Maker(0, seed + 1, slips)
    common = round(shared * rows)
    left = things[:rows]
    originals = things[rows - common : 2 * rows - common]
    right = pd.DataFrame([KINDS[kind][1](maker, row) for row in originals.to_dict("records")], originals.index)
    partners = pd.Series(left.index.where(left.index.isin(right.index), -1))
    return left, right.sample(frac=1, random_state=seed), partners


def pair_scores(groups, things):
    """Precision, recall and F1 over the pairs of rows that share a group."""
    both = pd.DataFrame({"group": list(groups), "thing": list(things)})
    sizes = (both.value_counts(names) for names in (["group"], ["thing"], ["group", "thing"]))
    found, real, right = (int((size * (size - 1) // 2).sum()) for size in sizes)
    return right / max(found, 1), right / max(real, 1), 2 * right / max(found + real, 1)
