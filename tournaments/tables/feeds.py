"""The live table, as each viewer may see it."""

from collections.abc import Collection, Mapping

from django.utils import translation

from league.live.feeds import Feed, Frame, Viewer, register
from tournaments.tables.drawing.picture import Picture
from tournaments.tables.seeing import Scene, read_scene, read_scenes


def draw_table(table_id: int, viewers: Collection[Viewer]) -> dict[Viewer, Frame]:
    return _draw(read_scene(table_id), viewers)


def draw_tables(viewers: Mapping[int, Collection[Viewer]]) -> dict[int, dict[Viewer, Frame]]:
    return {scene.table.pk: _draw(scene, viewers[scene.table.pk]) for scene in read_scenes(viewers)}


def _draw(scene: Scene, viewers: Collection[Viewer]) -> dict[Viewer, Frame]:
    frames = {}
    for language in {viewer.language for viewer in viewers}:
        with translation.override(language):
            picture = Picture(scene)
            for viewer in viewers:
                if viewer.language == language:
                    frames[viewer] = Frame(scene.table.version, picture.seen_by(viewer))
    return frames


register(
    Feed(
        "table",
        "table",
        draw_table,
        personal=True,
        urgent=True,
        shows_local_time=False,
        draw_many=draw_tables,
    )
)
