"""The live table, as each viewer may see it."""

from collections.abc import Collection

from django.utils import translation

from league.live.feeds import Feed, Frame, Viewer, register
from tournaments.tables.drawing.picture import Picture
from tournaments.tables.seeing import read_scene


def draw_table(table_id: int, viewers: Collection[Viewer]) -> dict[Viewer, Frame]:
    scene = read_scene(table_id)
    frames = {}
    for language in {viewer.language for viewer in viewers}:
        with translation.override(language):
            picture = Picture(scene)
            for viewer in viewers:
                if viewer.language == language:
                    frames[viewer] = Frame(scene.table.version, picture.seen_by(viewer.player_id))
    return frames


register(Feed("table", "table", draw_table, personal=True, urgent=True, shows_local_time=False))
