"""The design system's colours, redone in the club's own.

Contrast depends on luminance alone. Each token takes the club's hue and keeps the luminance that it has in
`tokens.css`, so every pair stays as readable as it is there, whatever colour is chosen.
"""

from bisect import bisect_left
from colorsys import hls_to_rgb, rgb_to_hls
from functools import lru_cache

DEFAULT_COLOUR = "#17604a"
LIGHT = {
    "accent": DEFAULT_COLOUR,
    "accent-hover": "#104a39",
    "accent-soft": "#e0ede4",
    "felt-light": "#195c47",
    "felt": "#14503e",
    "felt-deep": "#0d3329",
    "felt-sunken": "#0a2920",
    "felt-night": "#081f18",
    "cloth-middle": "#20775a",
    "cloth-edge": "#0f4132",
    "on-felt-muted": "#c0d6c9",
}
DARK = {
    "paper": "#0f1714",
    "surface": "#18231f",
    "sunken": "#212e29",
    "line": "#2e3d37",
    "line-strong": "#75867e",
    "muted": "#a6b3aa",
    "accent": "#7fd0ae",
    "accent-hover": "#a2e2c7",
    "on-accent": "#0a221a",
    "accent-soft": "#1b382e",
}
STEPS = 1024
Channels = tuple[float, float, float]


def _channels(colour: str) -> Channels:
    red, green, blue = bytes.fromhex(colour[1:])
    return red / 255, green / 255, blue / 255


def _luminance(channels: Channels) -> float:
    """As WCAG defines it."""
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@lru_cache(maxsize=256)
def tinted(token: str, colour: str) -> str:
    """The token's colour in the hue of `colour`, and greyer if that is grey. With none, it is unchanged."""
    if not colour:
        return token
    hue = rgb_to_hls(*_channels(colour))[0]
    # By chroma, since a near-white or near-black can have any saturation.
    vividness = min(1, (max(_channels(colour)) - min(_channels(colour))) / 0.25)
    saturation = rgb_to_hls(*_channels(token))[2] * vividness

    def shade(step: int) -> Channels:
        return hls_to_rgb(hue, step / STEPS, saturation)

    step = bisect_left(range(STEPS), _luminance(_channels(token)), key=lambda step: _luminance(shade(step)))
    return "#" + bytes(round(channel * 255) for channel in shade(step)).hex()


def stylesheet(colour: str) -> str:
    """It goes after `tokens.css`."""

    def rule(tokens: dict[str, str]) -> str:
        lines = "".join(f"--{name}: {tinted(token, colour)}; " for name, token in tokens.items())
        return f":root {{ {lines}}}"

    return f"{rule(LIGHT)}\n@media screen and (prefers-color-scheme: dark) {{ {rule(DARK)} }}\n"
