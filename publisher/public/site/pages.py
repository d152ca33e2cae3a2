"""The templates, and what every page is given."""

import base64
import re
from dataclasses import dataclass
from functools import cache, cached_property
from urllib.parse import quote

from babel import Locale
from jinja2 import Environment, PackageLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup, escape

from publisher.documents.registry import Content, Registry
from publisher.documents.vocabulary import COUNT, GLOBAL, MEASURES, NOTICE
from publisher.public.site.language import language_folder
from publisher.public.site.notice import check_page, notice_html
from publisher.public.site.scales import COUNT_SCALE, SHARE_SCALE
from publisher.public.site.wording import Wording


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("publisher.templates", "site"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.filters.update(contact_link=_contact_link, bdi=_bdi)
    environment.globals = {
        "COUNT": COUNT,
        "GLOBAL": GLOBAL,
        "MEASURES": MEASURES,
        "NOTICE": NOTICE,
        "COUNT_SCALE": COUNT_SCALE,
        "SHARE_SCALE": SHARE_SCALE,
    }
    return environment


def render(template: str, **context: object) -> str:
    return templates().get_template(template).render(context)


def assets(content: Content) -> dict[str, bytes]:
    """What the pages of one part of the site share, by path from its top."""
    made = {name: render(name, palette=content.palette) for name in ("site.css", "icon.svg")}
    if logo := content.logo:
        data = base64.b64encode(logo.data).decode()
        made["logo.svg"] = render("logo.svg", width=round(100 * logo.aspect), media_type=logo.media_type, data=data)
    return {name: text.encode() for name, text in made.items()}


def public_address(registry: Registry, path: str) -> str:
    """A path under site/ as a full address, if the register has one."""
    return f"{registry.base_url.rstrip('/')}/{path}" if registry.base_url else path


@dataclass(frozen=True)
class Version:
    """A page as it is in one of the languages."""

    tag: str
    name: str  # the language's own
    path: str  # under site/


@dataclass(frozen=True)
class Pages:
    """Renders one language's pages in one part of the site: its top, or a release's folder. Each has a stylesheet."""

    words: Wording
    top: str = ""

    @property
    def folder(self) -> str:
        return self.top + self.words.language.folder

    @cached_property
    def _shared(self) -> dict[str, object]:
        language = self.words.language
        return {
            "_": language.html,
            "language": language,
            "words": self.words,
            "content": language.content,
            "registry": language.content.registry,
            "has_logo": bool(language.content.logo),
            "notice": notice_html(language.notice),
            "synthetic": language.content.registry.status == "synthetic",
        }

    @cached_property
    def _versions(self) -> list[Version]:
        content = self.words.language.content
        tags = content.registry.languages if len(content.registry.languages) > 1 else ()
        return [Version(tag, _own_name(tag, tags), self.top + language_folder(content, tag)) for tag in tags]

    def page(self, path: str, template: str, has_figures: bool = False, /, **context: object) -> bytes:
        """`path` is from this language's folder."""
        return self.page_at(self.folder + path, path, template, has_figures, **context)

    def page_at(self, at: str, path: str, template: str, has_figures: bool = False, /, **context: object) -> bytes:
        """The same page, for any place under site/."""
        language, up = self.words.language, "../" * at.count("/")
        placed = {
            "path": self.top + path,
            "address": public_address(language.content.registry, at),
            "has_figures": has_figures,
            "versions": [Version(one.tag, one.name, one.path + path) for one in self._versions],
            "site": up,  # the top of the site
            "root": up + language.folder,  # this language's regenerated pages
            "here": up.removeprefix("../" * self.top.count("/")),  # where the stylesheet is
        }
        html = render(template, **self._shared | placed | context)
        check_page(at, html, language.notice, has_figures)
        return html.encode()


def _own_name(tag: str, tags: tuple[str, ...]) -> str:
    """With its region or script only where the site has the language twice."""
    locale = Locale.parse(tag, sep="-")
    twice = sum(one.partition("-")[0] == tag.partition("-")[0] for one in tags) > 1
    name = locale.language_name or tag
    if twice and (variety := [one for one in (locale.script_name if locale.script else "", locale.territory) if one]):
        name += f" ({', '.join(variety)})"
    return name[0].upper() + name[1:]


@pass_context
def _bdi(context: Context, name: str) -> Markup:
    """A name keeps its own direction, whatever the sentence's."""
    is_plain = name.isascii() and context["language"].direction == "ltr"
    return escape(name) if is_plain else Markup("<bdi>{}</bdi>").format(name)


def _contact_link(contact: str) -> str | None:
    if re.fullmatch(r"[\w.+-]+@[\w-]+(\.[\w-]+)+", contact):
        return "mailto:" + quote(contact, safe="@")
    return contact if re.fullmatch(r"https?://\S+", contact) else None
