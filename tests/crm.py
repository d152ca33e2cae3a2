"""An export and its lists as a CRM writes them: its own headers and codes, a row for each edit, and a footer."""

import random
from collections import Counter

from tests.simulator import write_table

CITIES = {"LDS": "Leeds", "BRS": "Bristol", "CDF": "Cardiff", "ELY": "Ely"}
FOOTER = '\n"Members with consent"\n"Confidential Information - Do Not Distribute"\n'


def account(number):
    return f"0015g00000Ab{number:03}"


def write_crm_files(folder):
    """Returns how many people a release for the first quarter of 2024 must count in each city."""
    chance = random.Random(7)
    write_table(folder / "cities.csv", [{"Code": code, "City": name} for code, name in CITIES.items()])
    parents = [""] * 24 + [account(number) for number in range(6)]
    accounts = [{"Id": account(at), "Name": f"Employer {at}", "ParentId": parent} for at, parent in enumerate(parents)]
    write_table(folder / "accounts.csv", accounts)

    rows, counted = [], Counter()
    for number in range(2400):
        city = chance.choices([*CITIES.values(), "York"], [45, 30, 20, 0.5, 4.5])[0]
        skills = chance.randint(4, 12)
        row = {
            "Id": f"0035g0000{number // 2:05}{'aA'[number % 2]}",
            "MasterRecordId": "",
            "Email": f"member{number}@example.org",
            "AccountId": account(chance.randrange(30)) if chance.random() > 0.25 else "",
            "MailingCity": city,
            "ShareCity__c": "true" if chance.random() > 0.1 else "false",
            "PublicationConsent__c": "Granted" if chance.random() > 0.08 else "Declined",
            "ConsentDate__c": f"{chance.randint(1, 12):02}/{chance.randint(1, 12):02}/2023",
            "ConsentExpiry__c": "",
            "Membership_Status__c": "Member",
            "Verification_Status__c": "In Review",
            "Verification_Method__c": "Peer check",
            "Skills_Claimed__c": skills,
            "Skills_Verified__c": chance.randint(0, skills),
            "LastModifiedDate": "2024-02-12T09:30:00.000+0000",
        }
        no_evidence = ("Not Started", "None")[number % 2]  # pandas reads the second as a blank by default
        later = row | {
            "Membership_Status__c": chance.choices(["Member", "Opted Out", "In Dispute"], [94, 5, 1])[0],
            "Verification_Status__c": chance.choice(["Verified", "Expired", "In Review", no_evidence]),
            "LastModifiedDate": "2024-02-12T16:05:00.000+0000",
        }
        rows += [row, later]
        if (later["Membership_Status__c"], later["PublicationConsent__c"]) == ("Member", "Granted"):
            counted.update(["global", *[city] * (later["ShareCity__c"] == "true")])
    chance.shuffle(rows)
    with write_table(folder / "contacts.csv", rows).open("a", encoding="utf-8") as file:
        file.write(FOOTER)
    return counted
