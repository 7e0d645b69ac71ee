from django.urls import URLPattern

from league.players.role_admin import RoleAdmin
from tournaments.desk.calendar.copy_page import copy_page
from tournaments.desk.door.check_in_page import check_in_page
from tournaments.desk.door.real_cards_pages import confirm_round_page, scorers_page


def door_urls(admin: RoleAdmin) -> list[URLPattern]:
    return [
        admin.role_path("<int:pk>/check-in/", check_in_page, "check_in"),
        admin.role_path("<int:pk>/scorers/", scorers_page, "scorers"),
        admin.role_path("<int:pk>/confirm-round/", confirm_round_page, "confirm_round"),
        admin.role_path("<int:pk>/copy/", copy_page, "copy"),
    ]
