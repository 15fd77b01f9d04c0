"""Messages to a Discord channel, through its webhook."""

import json
import re

from django.conf import settings

from tournaments.notices.facts import Fact, NoticeKind
from tournaments.notices.gathering import Message, Outbox
from tournaments.notices.models import Channel
from tournaments.notices.transport import Delivery, post

WEBHOOK = re.compile(
    r"https://(?:(?:ptb|canary)\.)?discord(?:app)?\.com/api/(?:v[0-9]{1,2}/)?webhooks/"
    r"(?P<hook>[0-9]{17,20}/[A-Za-z0-9_-]{20,200})/?(?P<thread>\?thread_id=[0-9]{17,20})?"
)
CAUSES = {
    40333: "Discord's firewall, Cloudflare, blocks this site. If that lasts, try another network or host.",
    220001: "That channel is a forum. Add ?thread_id= and a post's ID to the address, or use a text channel's webhook.",
    240000: "Discord blocks the link to this site as harmful. The site needs another address.",
}
LONGEST = 2000
SUPPRESS_EMBEDS = 1 << 2
# Marks that make Markdown, a link, a mention or an emoji, and the stop that makes "1." a list.
MARKS = re.compile(r"[\\*_~`|<>#@\[\]:/+-]|(?<=[0-9])\.(?= )")


def address_of(pasted: str) -> str | None:
    """Where to send, or None if this is not a webhook's address. Only its id, token and thread are kept."""
    match = WEBHOOK.fullmatch(pasted)
    # With no version, Discord uses an old one, whose `retry_after` is in milliseconds.
    return f"https://discord.com/api/v10/webhooks/{match['hook']}{match['thread'] or ''}" if match else None


def escaped(text: str) -> str:
    # A backslash does not stop a mention, but a zero-width space does.
    return MARKS.sub(r"\\\g<0>", " ".join(text.split())).replace("@", "@\N{ZERO WIDTH SPACE}")


def send(channel: Channel, message: Message, outbox: Outbox) -> tuple[Delivery, Message]:
    """Send as much of the message as fits, and return that part."""
    names = dict(outbox.campaign.guests.values_list("pk", "name"))
    while True:
        lines = [_line(fact, outbox, names) for fact in message.facts]
        content = "\n".join([*message.preamble, *(text for text, _ in lines)])
        # Counted in UTF-16, the larger of the ways in which Discord might count.
        if len(content.encode("utf-16-le")) <= 2 * LONGEST or len(lines) == 1:
            return _execute(channel, content, sorted({user for _, user in lines if user})), message
        message = message.shortened()


def send_test(channel: Channel) -> Delivery:
    return _execute(channel, escaped(f"The herald of {channel.campaign.name} will cry its notices here."), [])


def _line(fact: Fact, outbox: Outbox, names: dict[int, str]) -> tuple[str, str]:
    """A fact's line, and the id of the user whom it pings, if any."""
    text, user = escaped(fact.text), ""
    if fact.teaser:
        text = f"{escaped(fact.teaser)} ||{text}||"
    # To name a masked knight's player would be to unmask the knight.
    if fact.is_a_wait and not fact.masked:
        if (guest_id := fact.guest_id) and guest_id in outbox.preferences and outbox.wants(guest_id, fact):
            user = outbox.preferences[guest_id].discord_id
        player = f"<@{user}>" if user else f"**{escaped(names[guest_id]) if guest_id else 'DM'}**"
        text = f"{player}: {text}"
    if settings.PUBLIC_URL and fact.kind != NoticeKind.CORRECTION:
        text += f" [Open](<{settings.PUBLIC_URL}{fact.path}>)"
    return text, user


def _execute(channel: Channel, content: str, users: list[str]) -> Delivery:
    body = {"content": content, "allowed_mentions": {"parse": [], "users": users}, "flags": SUPPRESS_EMBEDS}
    agent = f"DiscordBot ({settings.PUBLIC_URL or 'jousting'}, 1)"
    headers = {"Content-Type": "application/json", "User-Agent": agent}
    # Without `wait`, Discord says yes even to a message that it does not keep.
    url = f"{channel.address}{'&' if '?' in channel.address else '?'}wait=true"
    return post("Discord", url, json.dumps(body).encode(), headers, gone=(401, 404), causes=CAUSES)
