import re
import signal
import socket
import subprocess
import sys
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from urllib.parse import urlsplit
from xml.etree import ElementTree

import pytest

from publisher.documents.vocabulary import GLOBAL
from publisher.errors import InputError
from publisher.public.site.preview import Site, serve
from tests import examples
from tests.public.site.markup import records
from tests.public.site.registers import LARGE, release, site, write
from tests.simulator import population

CONTENT = examples.content({})
SERVE = """
import signal, sys
from pathlib import Path
from publisher.public.site.preview import Site, serve
signal.signal(signal.SIGINT, signal.default_int_handler)
folder, *drafts = sys.argv[1:]
files = {path.relative_to(folder).as_posix(): path for path in Path(folder).rglob("*") if path.is_file()}
site = Site(files | {"index.html": files["index.html"].read_bytes()}, drafts)
serve(lambda: site, 0, lambda url: print(url, flush=True))
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("preview")
    (root / "private.txt").write_text("not part of the site")
    write(site(CONTENT, [release(CONTENT, number, {GLOBAL: LARGE}) for number in (1, 2)]), root / "site")
    return root / "site"


@contextmanager
def requests_to(server):
    with server:
        try:
            line = next(line for line in server.stdout if "http://" in line)
            address = urlsplit(re.search(r"http://\S+", line)[0])
            assert address.hostname == "127.0.0.1"

            def get(path, **headers):
                with closing(HTTPConnection(address.netloc, timeout=60)) as connection:
                    connection.request("GET", path, headers=headers)
                    response = connection.getresponse()
                    return response.status, response.read(), response.headers

            get.address = address.geturl()
            yield get
        finally:
            server.send_signal(signal.SIGINT)
            server.communicate()
    assert server.returncode == 0


def serving(folder, *drafts):
    return requests_to(
        subprocess.Popen([sys.executable, "-c", SERVE, folder, *drafts], stdout=subprocess.PIPE, text=True)
    )


def publish_serve(team, *name):
    interruptible = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    return requests_to(team.spawn("serve", *name, "--port", "0", preexec_fn=interruptible))


@pytest.fixture(scope="module")
def get(folder):
    with serving(folder, "2024-q2") as get:
        yield get


@pytest.mark.parametrize("path", ["/", "/history/global.html", "/releases/2024-q2/", "/releases/2024-q2/index.html?x"])
def test_a_page_that_could_show_a_draft_is_marked(get, path):
    status, body, headers = get(path)
    assert (status, headers["Content-Type"], headers["Cache-Control"]) == (200, "text/html; charset=utf-8", "no-store")
    assert b"<strong>Unapproved preview.</strong> It includes the draft 2024-q2." in body


def test_a_draft_s_chart_is_marked_in_the_chart_itself(get):
    assert "UNAPPROVED" in ElementTree.fromstring(get("/releases/2024-q2/charts/global.svg")[1]).itertext()


@pytest.mark.parametrize("path", ["releases/2024-q2/figures.csv", "latest.csv", "figures.csv"])
def test_a_draft_s_csv_is_marked_in_each_row_and_in_its_name(get, folder, path):
    _, body, headers = get(f"/{path}")
    assert records(body) == [{"approval": "UNAPPROVED DRAFT", **row} for row in records((folder / path).read_bytes())]
    assert headers.get_filename().startswith("UNAPPROVED-")


def test_an_approved_release_is_served_as_it_is(get, folder):
    for path in ("releases/2024-q1/index.html", "releases/2024-q1/charts/global.svg"):
        assert get(f"/{path}")[1] == (folder / path).read_bytes()


def test_nothing_is_marked_when_there_is_no_draft(folder):
    with serving(folder) as get:
        assert get("/")[1] == (folder / "index.html").read_bytes()


@pytest.mark.parametrize("path", ["/../private.txt", "/%2e%2e/private.txt", "/releases/", "/a/b/c.html"])
def test_any_other_address_gets_the_not_found_page_with_links_from_the_top(get, path):
    status, body, _ = get(path)
    assert status == 404
    assert b'href="/metros.html"' in body


def test_a_request_under_another_host_name_is_refused(get):
    assert get("/", Host="example.org")[0] == 403


def test_a_port_in_use_gets_a_message():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="Choose another port"):
        serve(lambda: Site({}, ()), taken.getsockname()[1], print)


def test_it_follows_a_draft_as_it_is_discarded_rebuilt_and_approved(drafted):
    with publish_serve(drafted, "q2") as get:
        assert b"Unapproved" in get("/releases/q2/")[1]
        drafted.run("discard", "q2", "--unseen")
        status, body, _ = get("/releases/q2/")
        assert (status, b"q2 is not waiting for approval" in body) == (503, True)
        drafted.propose("q2", "--replace", "--hold", "global")
        drafted.build("q2", population(1))
        assert all(b"Held for privacy review" in get(path)[1] for path in ("/", "/releases/q2/", "/latest.html"))
        drafted.approve("q2")
        assert not any(b"Unapproved" in get(path)[1] for path in ("/", "/releases/q2/"))


def test_it_shows_a_pending_withdrawal_on_request_and_an_approved_one_at_once(drafted):
    drafted.run("withdraw", "q1", "--reason", "data_error_v1")
    with publish_serve(drafted, "q1.withdrawal") as pending, publish_serve(drafted) as get:
        assert all(words in pending("/releases/q1/")[1] for words in (b"was withdrawn", b"Unapproved"))
        assert b"was withdrawn" not in get("/releases/q1/")[1]
        drafted.approve("q1.withdrawal")
        assert b"was withdrawn" in get("/releases/q1/")[1]
        assert get("/releases/q2/")[0] == 404  # that draft no longer follows the chain's head


def test_a_reader_who_reloads_sees_the_rebuilt_draft_and_then_the_withdrawal(chromium, drafted):
    with publish_serve(drafted) as get:
        chromium.open(f"{get.address}latest.html")
        assert chromium.on_screen("Unapproved preview.")
        assert "Held for privacy review" not in chromium.text()
        drafted.draft("q2", population(1), "--replace", "--hold", "north")
        chromium.page.reload()
        assert "Held for privacy review" in chromium.text()

        chromium.open(f"{get.address}releases/q1/cells/north.html")
        assert chromium.on_screen("Between 100 and 249 people")
        drafted.run("withdraw", "q1", "--reason", "data_error_v1")
        drafted.approve("q1.withdrawal")
        chromium.page.reload()
        assert chromium.on_screen("was withdrawn")
        assert "249" not in chromium.text()
