"""One of a register's languages: its words, and how it writes dates and numbers.

    language.say("Release {id} was withdrawn", id="2024-q1")        plain text, for a chart or a download
    {{ _("Anyone can [verify them].", link="verify.html") }}        in a template; the brackets become the link
    language.content.text("participation_only_not_capability_v1")   the registry's own text, translated

A message is a literal in a call of `say`, `_` or `translatable`, which is how the catalogs get it. A translation is
only ever text: it is escaped in a page, and nothing in it is evaluated.
"""

import re
from collections.abc import Mapping
from datetime import date
from functools import cache, cached_property

from babel import Locale, dates, numbers
from markupsafe import Markup, escape

from publisher.documents.catalogs import LINK, PLACEHOLDER, Source, shipped
from publisher.documents.registry import Content
from publisher.documents.release import Window
from publisher.documents.vocabulary import NOTICE_ID


def translatable(message: str) -> str:
    """Marks a message that is kept in a table, and given to `say` later."""
    return message


class Language:
    def __init__(self, content: Content, tag: str) -> None:
        self.tag = tag
        self.folder = language_folder(content, tag)
        self.locale = Locale.parse(tag, sep="-")
        self.direction = self.locale.text_direction
        self._original, self._signed = content, content.translations(tag)
        self._messages = {
            source.text: text for source, text in (shipped(tag) | self._signed).items() if source.id is None
        }
        # A site has few dates and numbers, and writes each of them thousands of times.
        self.day, self.period, self.number = cache(self._day), cache(self._period), cache(self._number)
        self._fixed_markup = cache(self._markup)

    @cached_property
    def content(self) -> Content:
        """The registry, with each text that it translates in this language. Only signed translations count here."""
        return self._original.translated(self.tag)

    def registry_text(self, copy_id: str, text: str) -> str:
        """For wording that an earlier revision of the registry had under this id."""
        return self._signed.get(Source(text, copy_id), text)

    @cached_property
    def notice(self) -> str:
        return self.content.text(NOTICE_ID)

    @cached_property
    def has_shipped_translation(self) -> bool:
        """Whether any of its words are a translation that came with publish, which a model wrote."""
        used = shipped(self.tag).items()
        return self.locale.language != "en" and any(self._signed.get(one, text) == text for one, text in used)

    def say(self, message: str, /, **values: object) -> str:
        return self._filled(self._template(message), {name: str(value) for name, value in values.items()})

    def html(self, message: str, /, link: str | None = None, **values: object) -> Markup:
        """As `say`, but escaped, as are the values unless they are markup."""
        return self._markup(message, link, **values) if values or link else self._fixed_markup(message, None)

    def _markup(self, message: str, link: str | None, /, **values: object) -> Markup:
        text = str(escape(self._template(message)))
        if "[" in message:
            text = LINK.sub(lambda words: f'<a href="{escape(link)}">{words[1]}</a>' if link else words[1], text)
        return Markup(self._filled(text, {name: str(escape(value)) for name, value in values.items()}))

    def isolated(self, text: str) -> str:
        """Among right-to-left words, an id such as 2024-q1 would otherwise be shown as q1-2024."""
        return f"\u2068{text}\u2069" if self.direction == "rtl" else text

    def _template(self, message: str) -> str:
        return self._messages.get(message) or self.isolated(message)

    def _filled(self, template: str, values: Mapping[str, str]) -> str:
        return PLACEHOLDER.sub(lambda name: self.isolated(values[name[1]]), template) if values else template

    def _number(self, value: int) -> str:
        return numbers.format_decimal(value, locale=self.locale)

    def compact(self, value: int) -> str:
        return numbers.format_compact_decimal(value, locale=self.locale, fraction_digits=1)

    def percent(self, value: int) -> str:
        return numbers.format_percent(value / 100, locale=self.locale)

    def _day(self, when: date) -> str:
        return dates.format_date(when, "long", self.locale)

    def _period(self, window: Window) -> str:
        start, end = self.day(window.start), self.day(window.end)
        if start == end:
            return end
        if window.start.year == window.end.year and not re.match(r"\W*y", self.locale.date_formats["long"].pattern):
            start = dates.format_skeleton("MMMMd", window.start, locale=self.locale)  # the year, once, at the end
        return self.say("{start} to {end}", start=start, end=end)


def language_folder(content: Content, tag: str) -> str:
    """The first language is at the top of the site and of each release, and each other one in a folder."""
    return "" if tag == content.registry.languages[0] else f"{tag}/"


def languages(content: Content) -> list[Language]:
    return [Language(content, tag) for tag in content.registry.languages]
