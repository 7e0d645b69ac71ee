from django.contrib import admin
from django.urls import URLPattern
from django.utils.translation import gettext_lazy as _

from league.players.role_admin import RoleAdmin
from league.players.roles import Role
from tournaments.desk.calendar import series_pages as pages
from tournaments.events.models import Series
from tournaments.events.series.words import rule_in_words


@admin.register(Series)
class SeriesAdmin(RoleAdmin):
    view_roles = change_roles = (Role.ORGANISER,)
    list_display = ["name", "rule"]
    ordering = ["ended", "name"]
    change_list_template = "desk/calendar/series_list.html"

    @admin.display(description=_("how often"))
    def rule(self, series: Series) -> str:
        return str(_("This series has ended.")) if series.ended else rule_in_words(series)

    def get_urls(self) -> list[URLPattern]:
        """Of Django's own pages only the list is kept, so nothing is written but by a use case."""
        return [
            self.role_path("", self.changelist_view, "changelist"),
            self.role_path("add/", pages.settings_page, "add"),
            self.role_path("add/like/<int:like_id>/", pages.settings_page, "like"),
            self.role_path("<int:object_id>/", pages.nights_page, "change"),
            self.role_path("<int:pk>/settings/", pages.settings_page, "settings"),
            self.role_path("<int:pk>/end/", pages.end_page, "end"),
            self.role_path("<int:pk>/<slug:day>/skip/", pages.skip_page, "skip"),
            self.role_path("<int:pk>/<slug:day>/restore/", pages.restore_now, "restore"),
            self.role_path("<int:pk>/<slug:day>/move/", pages.move_page, "move"),
        ]
