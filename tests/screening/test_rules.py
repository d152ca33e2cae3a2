import pytest

from tests.screening.screens import found, screen_for


@pytest.fixture(scope="module")
def screen():
    return screen_for()


def cases(category, *texts):
    """Each text marks what must be found with «»."""
    return [pytest.param(category, text, id=f"{category}: {text}") for text in texts]


FINDINGS = [
    *cases(
        "email",
        "Ask «Jo.Doe+x@mail.example.org».",
        "Ask «o'neil@example.org».",
        "Ask «jo@exam-\nple.org» today",
        "Ask «jo@example.\norg» today",
        "Ask «jo@\nexample.org» today",
        "Ask «jo [at] example [dot] org».",
        "Ask «jö\u200b@exämple.de».",
    ),
    *cases(
        "phone",
        "Call «+44 20 7946 0958».",
        "Call «(202) 555-0143 x12».",
        "Ruf «030 / 2312 5678» an.",
        "Call «202-555-\n0143».",
        "Call «01.99.00.12.34».",
        "Tel«03023125678»",
        "Call «0171 2024-2025».",
        "Call «202 555 0143 202 555 0144».",
        "On 2024-03-31 «202-555-0143» rang.",
    ),
    *cases(
        "count",
        "Restated after «three staff» withdrew.",
        "«1,204 PARTICIPANTS»",
        "«twenty-\nthree peo-\nple»",
        "«thr\nee people»",
        "«two hundred and six employees»",
        "a «12-person» team",
        "«a single participant»",
        "«4» newly consented participants",
        "«3» of the participants",
        "«Two» of them",
        "«Seven» have withdrawn.",
        "Participants: «41»",
        "n = «41»",
        "The headcount in Ashford was «41».",
        "The number of participants fell from «50 to 49».",
        "a team of «five»",
        "The cell had exactly «29».",
        "Only «4» remain.",
        "Ashford («42»), Charlotte: «57»",
        "«Eine Person» hat widerrufen.",
        "«3 out of 40»",
        "«Nobody» in Ashford withdrew.",
        "Ashford had «no participants».",
        "fewer than «4 people»",
        "Between «31» and «33 people»",
        "It rose from «50» to «99 people».",
        "In March «12 people» withdrew.",
        "It resulted in «2024 people» leaving.",
        "Between 50 and 99 people, in fact «57 people».",
        "«dreiundzwanzig Teilnehmerinnen»",
        "«zwölf Pflegekräfte»",
        "«fuenf Personen»",
        "«3 ppl» withdrew",
        "Removed «12 rows».",
        "«Two» were counted twice.",
        "«A participant» in Ashford withdrew.",
        "The real count was «23».",
        "participants affected: «3»",
        "Ashford went from «31» to «28».",
        "In Ashford sind es jetzt «24».",
        "Ashford: «25-49»",
        "just under «30 people»",
        "«Zwei» haben ihre Einwilligung zurückgezogen.",
        "«Eine Person» wurde doppelt gezählt.",
        "Daten dieser Art. «3 Personen» fehlen.",
    ),
    *cases(
        "percentage",
        "It is «37.5%».",
        "Es sind «12,5 Prozent».",
        "«forty per\ncent»",
        "«1250 basis points»",
        "«11 to 13%»",
        "Ashford is at «11 to 13%»",
        "up «3pp»",
        "«Jeder dritte» Teilnehmer",
        "«10%» to «24.5%»",
        "It rose from «10%» to «24%».",
        "«two thirds» of the participants",
        "«Half» of them",
        "a share of «0.37»",
    ),
    *cases(
        "ranking",
        "Ashford is the «best».",
        "Ashford joined in spring. It «outperforms» the rest.",
        "The «top» metros are listed.",
        "Ashford has «more» participants than Lower Brook.",
        "Ashford «came first».",
        "Ashford is not «ranked» well.",
        "a «high-\nperforming» workforce",
        "Die «führende» Stadt",
    ),
    *cases(
        "religion",
        "Sie hat «keine Religion».",
        "They are «religiously\nunaffiliated».",
        "She is «not a practicing Catholic».",
        "He is «no longer religious».",
        "Er ist «nicht mehr evangelisch».",
        "«non-Muslim» staff",
        "«nichtreligiöse» Menschen",
        "«KONFESSIONS-\nLOS»",
        "«Religion: none»",
        "«not affiliated with any religion»",
        "«römisch-katholisch»",
        "«juedisch»",
        "«konfessi0nslos»",
        "«konfessions1os»",
        "«religiously unaffillated»",
    ),
]


@pytest.mark.parametrize(("category", "marked"), FINDINGS)
def test_a_rule_finds_exactly_what_is_marked(screen, category, marked):
    expected = [(category, piece.split("»")[0]) for piece in marked.split("«")[1:]]
    assert found(screen, marked.replace("«", "").replace("»", "")) == expected


@pytest.mark.parametrize(
    "text",
    [
        "2024-01-01 2024-03-31 11:34:35",
        "The years 2023-2024, and 20240331.",
        "Ashford: 50-99. Charlotte (2024): 10% to 24%.",
        "Only one of the metros has two pages.",
        "Most metros are unchanged.",
        "Digest 9f1234567890ab and ab1234567890.",
        "A cell needs at least 30 people from five organizations.",
        "Within 30 days participants get a reply.",
        "The error in 2024 affected participants in two metros.",
        "One of the measures was renamed.",
        "No person is named.",
        "Zwischen 50 und 99 Personen",
        "Metros are never ranked.",
        "The most recent release covers each metro.",
        "Each metro has more than one page.",
        "Ashford was first published in spring.",
        "We do our best.",
        "We will do our best for Ashford.",
        "Beste Grüße aus Ashford",
        "Ashford was restated on 3 May, 14 days late; see ticket 4821.",
        "Ashford moved from 30-49 to 50-99, and from 10-24% to 25-49%.",
        "Cells with under 30 people are not shown.",
        "A participant who withdrew is not counted.",
        "Under Article 17 participants may withdraw; see Regulation (EU) 2016/679.",
        "Nach Art. 17 DSGVO können Teilnehmer widerrufen.",
        "The register holds nothing on religion.",
        "Jewelry and Christmas",
        "Mus1im and cath0lic are too short to be guessed",
        "k0nfessi0nslos has two confusions",
    ],
)
def test_harmless_wording_passes(screen, text):
    assert found(screen, text) == []
