"""Writes customers.csv and fair_visitors.csv: synthetic people, some of them entered more than once."""

import random
import string
from pathlib import Path

import pandas as pd

PEOPLE = 260
FIRST_NAMES = [
    "Amara",
    "Anna",
    "Ben",
    "Carlos",
    "Catherine",
    "Chloé",
    "Daniel",
    "David",
    "Elena",
    "Elizabeth",
    "Fatima",
    "George",
    "Hana",
    "Ingrid",
    "Ivan",
    "James",
    "Jennifer",
    "José",
    "Kwame",
    "Lars",
    "Laura",
    "Leila",
    "Margaret",
    "Maria",
    "Michael",
    "Noah",
    "Olga",
    "Omar",
    "Priya",
    "Robert",
    "Sarah",
    "Sofia",
    "Thomas",
    "Wei",
]
COMMON_SURNAMES = ["Smith", "Jones", "Patel", "Brown", "Taylor", "Khan"]
SURNAME_STARTS = [
    "Ash",
    "Black",
    "Brad",
    "Cald",
    "Dun",
    "Fair",
    "Green",
    "Hal",
    "Kings",
    "Lang",
    "Mar",
    "North",
    "Pem",
    "Red",
    "Stan",
    "Thorn",
    "Wake",
    "Whit",
]
SURNAME_ENDS = [
    "bury",
    "by",
    "croft",
    "field",
    "ford",
    "ham",
    "ley",
    "more",
    "ridge",
    "ton",
    "well",
    "wick",
    "wood",
    "worth",
]
STREETS = [
    "Acorn",
    "Bridge",
    "Castle",
    "Chapel",
    "Church",
    "Elm",
    "Forge",
    "Garden",
    "Harbour",
    "Meadow",
    "Mill",
    "Orchard",
    "Quarry",
    "Station",
    "Willow",
]
STREET_KINDS = {"Street": "St", "Road": "Rd", "Avenue": "Ave", "Lane": "Ln"}
TOWNS = ["Eastmere"] * 5 + ["Westbrook"] * 3 + ["Northam Vale", "Southwick Bay", "Little Harrow"]
NICKNAMES = {"Robert": "Bob", "Elizabeth": "Liz", "Michael": "Mike", "Thomas": "Tom", "Catherine": "Kate"}
NO_PHONE = "000-0000"

dice = random.Random(7)


def person(relative: dict[str, str] | None = None) -> dict[str, str]:
    rare_surname = dice.choice(SURNAME_STARTS) + dice.choice(SURNAME_ENDS)
    home = relative or {
        "surname": dice.choice(COMMON_SURNAMES) if dice.random() < 0.25 else rare_surname,
        "address": f"{dice.randint(1, 120)} {dice.choice(STREETS)} {dice.choice(list(STREET_KINDS))}",
        "town": dice.choice(TOWNS),
        "phone": NO_PHONE if dice.random() < 0.2 else f"555-{dice.randint(0, 9999):04}",
    }
    first_name = dice.choice([name for name in FIRST_NAMES if name != home.get("first name")])
    born = f"{dice.randint(1945, 2004)}-{dice.randint(1, 12):02}-{dice.randint(1, 28):02}"
    return {"first name": first_name} | home | {"first name": first_name, "born": born}


def mistyped(text: str) -> str:
    at = dice.randrange(1, len(text) - 1)
    endings = [
        text[at + 1 :],
        text[at + 1] + text[at] + text[at + 2 :],
        dice.choice(string.ascii_lowercase) + text[at + 1 :],
    ]
    return text[:at] + dice.choice(endings)


def entered_again(known: dict[str, str]) -> dict[str, str]:
    again = dict(known)
    elsewhere = person()
    *street, kind = known["address"].split()
    slips = [
        {"first name": NICKNAMES.get(known["first name"], known["first name"][0] + ".")},
        {"surname": mistyped(known["surname"])},
        {"first name": known["surname"], "surname": known["first name"]},
        {"address": " ".join([*street, STREET_KINDS[kind]])},
        {"address": known["address"].upper(), "town": known["town"].upper()},
        {"address": elsewhere["address"], "phone": elsewhere["phone"]},
        {"phone": NO_PHONE},
        {"born": ""},
    ]
    for slip in dice.sample(slips, dice.randint(1, 3)):
        again |= slip
    return again


def main() -> None:
    people = [person() for _ in range(PEOPLE)]
    people += [person(relative) for relative in dice.sample(people, 15)]
    rows = people + [entered_again(known) for known in dice.choices(people, k=45)]
    dice.shuffle(rows)
    customers = pd.DataFrame(rows)
    customers.insert(0, "customer", [f"C{number:04}" for number in range(1, len(rows) + 1)])
    customers["spent"] = [round(dice.lognormvariate(5, 0.8), 2) for _ in rows]
    customers.to_csv(Path(__file__).with_name("customers.csv"), index=False)

    guests = [entered_again(known) for known in dice.sample(people, 60)] + [person() for _ in range(40)]
    dice.shuffle(guests)
    visitors = {
        "Visitor": [f"{guest['first name']} {guest['surname']}" for guest in guests],
        "Street": [guest["address"] for guest in guests],
        "City": [guest["town"] for guest in guests],
        "Tel": [guest["phone"] for guest in guests],
        "Asked about": dice.choices(["kitchens", "gardens", "lighting"], k=len(guests)),
    }
    pd.DataFrame(visitors).to_csv(Path(__file__).with_name("fair_visitors.csv"), index=False)


if __name__ == "__main__":
    main()
