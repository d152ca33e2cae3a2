"""What stands at a withdrawn release's addresses: a notice, in a form that suits each file's type."""

from collections.abc import Mapping
from pathlib import PurePosixPath

from publisher.public.site import csvw, spreadsheets
from publisher.public.site.charts.withdrawn import withdrawn_chart
from publisher.public.site.pages import Pages
from publisher.public.site.timeline import PlacedRelease, Timeline


def notices(placed: PlacedRelease, editions: Mapping[str, tuple[Pages, Timeline]]) -> dict[str, bytes]:
    """By path under site/. Files of one type in one folder get the same bytes, so none says anything of its cell.

    Each is in the language of the file that it replaces, if the site still has that language, or else in its first.
    """
    made: dict[tuple[str, str], bytes] = {}
    files, tags = {}, placed.release.content.registry.languages
    for path in placed.release.paths:
        kind = (path.rpartition("/")[0], path.rpartition(".")[2])
        address = f"releases/{placed.id}/{path}"
        if kind not in made:
            tag = next((tag for tag in tags if path.startswith(f"{tag}/")), tags[0])
            pages, timeline = editions.get(tag) or next(iter(editions.values()))
            made[kind] = _notice(pages, timeline, timeline.release[placed.id], PurePosixPath(address))
        files[address] = made[kind]
    return files


def _notice(pages: Pages, timeline: Timeline, placed: PlacedRelease, path: PurePosixPath) -> bytes:
    language, withdrawal, reason = placed.language, placed.release.withdrawal, placed.withdrawal_text
    assert withdrawal
    day = language.day(withdrawal.withdrawn_on)
    sentence = language.say("Release {id} was withdrawn on {day}.", id=placed.id, day=day)
    facts = {"snapshot_id": placed.id, "status": "withdrawn", "withdrawn_on": str(withdrawal.withdrawn_on)}
    match path.suffix:
        case ".html":
            return pages.page_at(str(path), f"status/{placed.id}.html", "status.html", placed=placed, timeline=timeline)
        case ".svg":
            return withdrawn_chart(pages.words, path.parent.name, f"{sentence} {reason}", placed.synthetic)
        case ".json":
            return csvw.as_json({**facts, "reason": reason})
        case ".csv":
            return spreadsheets.spreadsheet([[*facts, "reason"], [*facts.values(), spreadsheets.inert(reason)]])
        case ".css":
            return f"/* {placed.id}: withdrawn */\n".encode()
        case ".md":
            return (
                f"# Withdrawn\n\n{sentence}\n\n" + "".join(f"    {line}\n" for line in reason.splitlines())
            ).encode()
        case _:
            # As comments, so that a reason is never read as a checksum or as a signer.
            return "".join(f"# {line}\n" for line in f"{sentence}\n{reason}".splitlines()).encode()
