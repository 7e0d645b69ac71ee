"""The club's logo, colour and words, and a night's venue."""

import re
from io import BytesIO
from itertools import product
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from icalendar import Calendar
from PIL import Image

from league.players.club import change_club, current_club
from league.players.colours import DARK, LIGHT, stylesheet
from league.players.logo import logo_png, read_logo, set_logo
from league.refusals import Forbidden, Refused
from tests.nights import make_night
from tournaments.events.models import Tournament
from tournaments.events.scheduling import reschedule
from tournaments.events.series.lifecycle import change_series, start_series

SETTINGS = "/admin/players/club/1/change/"
RED, BLUE = (255, 0, 0, 255), (0, 0, 255, 255)


def saved(image, kind="PNG", **options):
    image.save(file := BytesIO(), kind, **options)
    return file.getvalue()


def logo_from(content):
    return Image.open(BytesIO(read_logo(BytesIO(content))))


def is_near(pixel, colour):
    return all(abs(a - b) < 40 for a, b in zip(pixel, colour, strict=True))


def test_a_phones_photo_is_turned_upright_made_small_and_loses_its_notes():
    photo = Image.new("RGB", (2000, 1000), "blue")
    photo.paste("red", (0, 0, 1000, 1000))
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "Sample camera"
    logo = logo_from(saved(photo, "JPEG", exif=exif))
    assert logo.size == (192, 384)
    assert is_near(logo.getpixel((96, 20)), RED) and is_near(logo.getpixel((96, 360)), BLUE)
    assert not logo.getexif()


@pytest.mark.parametrize(
    ("mode", "kind"),
    [
        ("CMYK", "JPEG"),
        ("P", "GIF"),
        ("P", "PNG"),
        *(("RGB", kind) for kind in ("WEBP", "BMP", "TIFF", "AVIF", "ICO")),
    ],
)
def test_every_usual_kind_of_file_gives_the_same_logo(mode, kind):
    logo = logo_from(saved(Image.new("RGB", (64, 64), "red").convert(mode), kind))
    assert logo.size == (64, 64) and is_near(logo.getpixel((30, 30)), RED)


def test_sixteen_bits_of_grey_stay_grey():
    logo = logo_from(saved(Image.new("I;16", (64, 64), 128 * 256)))
    assert logo.getpixel((9, 9)) == (128, 128, 128, 255)


@pytest.mark.parametrize(("ink", "gap_alpha"), [("white", 0), ("black", 255)])
def test_a_transparent_logo_is_trimmed_and_gets_a_plate_only_if_it_is_dark(ink, gap_alpha):
    image = Image.new("RGBA", (900, 900))
    image.paste(ink, (400, 400, 430, 500))
    image.paste(ink, (470, 400, 500, 500))
    logo = logo_from(saved(image))
    assert 100 <= logo.width <= 120
    assert logo.getpixel((logo.width // 2, logo.height // 2))[3] == gap_alpha


@pytest.mark.parametrize(
    ("make", "code"),
    [
        (lambda: b'<svg xmlns="http://www.w3.org/2000/svg"/>', "not_a_picture"),
        (lambda: b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "not_a_picture"),
        (lambda: saved(Image.radial_gradient("L"))[:900], "not_a_picture"),
        (lambda: saved(Image.new("RGB", (64, 64)), "AVIF")[:-30] + bytes(30), "not_a_picture"),
        (lambda: saved(Image.new("1", (7000, 7000))), "huge_picture"),
        (lambda: saved(Image.new("RGBA", (64, 64))), "blank_picture"),
        (lambda: saved(Image.new("RGB", (3000, 20))), "tiny_picture"),
    ],
)
def test_what_cannot_be_a_logo_is_refused(make, code):
    with pytest.raises(Refused) as refusal:
        logo_from(make())
    assert refusal.value.code == code


def test_the_organiser_sets_the_look_and_takes_it_back(client, organiser, referee):
    def send(**typed):
        usual = {
            "name": "Club",
            "language": "en",
            "time_zone": "UTC",
            "welcome_chips": 0,
            "dispute_hours": 48,
        }
        return client.post(SETTINGS, usual | {"colour": "#7A1F3D", "about": "We <b>play"} | typed)

    client.force_login(organiser)
    refused = send(logo=SimpleUploadedFile("logo.png", b"%PDF-1.7"))
    assert "Save the logo as PNG or JPEG" in refused.text and current_club().colour == ""
    assert "colour" in send(colour="red;}*{x").context["adminform"].form.errors
    send(logo=SimpleUploadedFile("Логотип.JPG", saved(Image.new("RGB", (64, 64), "red"), "JPEG")))
    send()
    home = BeautifulSoup(client.get("/").content, "html.parser")
    assert home.select_one(".club-about p").text == "We <b>play"
    logo, colours = home.select_one(".brand img")["src"], home.select_one("[href*=colours]")["href"]
    assert client.get("/api/v1/").json().items() >= {"logo": logo, "colour": "#7a1f3d"}.items()
    with pytest.raises(Forbidden):
        set_logo(None, by=referee)
    client.force_login(referee)
    assert client.get(SETTINGS).status_code == 200

    change_club(members_only=True, by=None)
    client.logout()
    assert client.get(logo).content == logo_png()
    assert client.get(colours).text == stylesheet("#7a1f3d")
    assert "We &lt;b" not in client.get("/", follow=True).text

    client.force_login(organiser)
    send(remove_logo="on", usual_colour="on")
    assert (logo_png(), current_club().colour, client.get(logo).status_code) == (None, "", 404)


def tokens_of(css):
    """The light theme's colours, and the dark's."""
    return [
        dict(re.findall(r"--([\w-]+): (#\w{6});", part)) for part in css.split("prefers-color-scheme: dark")
    ]


def contrast(one, other):
    def luminance(colour):
        levels = [int(colour[at : at + 2], 16) / 255 for at in (1, 3, 5)]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in levels]
        return sum(c * weight for c, weight in zip(linear, (0.2126, 0.7152, 0.0722), strict=True)) + 0.05

    return max(luminance(one), luminance(other)) / min(luminance(one), luminance(other))


def test_text_has_wcag_aa_contrast_in_both_themes_whatever_the_colour():
    light, dark = tokens_of(Path("league/site/static/trikon/tokens.css").read_text())
    assert LIGHT.items() <= light.items() and DARK.items() <= dark.items()
    pairs = [
        *product(("ink", "muted", "accent", "accent-hover"), ("paper", "surface", "sunken", "accent-soft")),
        *product(("on-accent",), ("accent", "accent-hover")),
        *product(("on-felt", "on-felt-muted", "brass"), [name for name in LIGHT if name.startswith("felt")]),
    ]
    for channels in product(("00", "40", "80", "c0", "ff"), repeat=3):
        own_light, own_dark = tokens_of(stylesheet("#" + "".join(channels)))
        for theme in (light | own_light, light | dark | own_light | own_dark):
            assert min(contrast(theme[text], theme[ground]) for text, ground in pairs) >= 4.5, channels
    red, green, blue = bytes.fromhex(tokens_of(stylesheet("#ff0000"))[0]["accent"][1:])
    assert red > 2 * green == 2 * blue


def test_no_gradient_blends_the_clubs_colour_with_a_fixed_one():
    sheets = [path.read_text() for top in ("league", "tournaments") for path in Path(top).rglob("*.css")]
    gradients = re.findall(r"gradient\([^;]+", "".join(sheets))
    tinted = [one for one in gradients if any(f"var(--{name})" in one for name in LIGHT)]
    assert tinted and not [one for one in tinted if "#" in one]


def test_a_venue_and_description_reach_pages_and_the_calendar_which_notes_a_move(client, club):
    night = make_night(0, venue="Old place", description="Ring; twice.\r\nEND:VEVENT")
    reschedule(night, venue="Кафе «Туз», 2", by=None)
    change_club(about="Fridays", colour="#7a1f3d", by=None)
    set_logo(read_logo(BytesIO(saved(Image.new("RGB", (64, 64))))), by=None)
    feed = Calendar.from_ical(client.get("/calendar.ics").content)
    [event] = feed.walk("VEVENT")
    assert (event["location"], event["sequence"]) == ("Кафе «Туз», 2", 1)
    assert "Ring; twice.\nEND:VEVENT" in event["description"]
    assert (feed["x-wr-caldesc"], feed["x-apple-calendar-color"]) == ("Fridays", "#7a1f3d")
    for page in ("/", f"/tournaments/{night.pk}/", f"/tournaments/{night.pk}/projector/"):
        text = client.get(page).text
        assert "Кафе «Туз», 2" in text and 'class="club-logo"' in text


def test_a_series_gives_its_venue_to_its_nights(club):
    now = timezone.localtime()
    settings = {"game": "bank", "venue": "Old place"}
    series = start_series(by=None, name="Fridays", first_day=now.date(), time=now.time(), settings=settings)
    change_series(series, settings={"venue": "New place"}, by=None)
    assert set(Tournament.objects.values_list("venue", flat=True)) == {"New place"}
