"""The addresses of the pages that run one tournament."""

from functools import partial

from django.urls import URLPattern

from league.players.admin_base import RoleAdmin
from league.players.roles import Role
from tournaments.desk.views import clocks, control_room, entries, seating
from tournaments.desk.views.check_in import check_in_page
from tournaments.desk.views.real_cards import confirm_round_page, scorers_page
from tournaments.desk.views.series import copy_page

DIRECTORS = (Role.ORGANISER, Role.REFEREE)


def control_room_urls(admin: RoleAdmin) -> list[URLPattern]:
    path = admin.role_path
    pause, resume = (partial(control_room.set_table_paused, paused=paused) for paused in (True, False))
    return [
        path("<int:pk>/pause/<int:table_id>/", pause, "pause_table", *DIRECTORS),
        path("<int:pk>/resume/<int:table_id>/", resume, "resume_table", *DIRECTORS),
        path("<int:pk>/present/<int:entry_id>/", control_room.mark_present, "present"),
        path("<int:pk>/announce/", control_room.announce_now, "announce"),
        path("<int:pk>/take-down/", control_room.take_down, "take_down"),
        path("<int:pk>/add-time/", clocks.add_time_page, "add_time"),
        path("<int:pk>/end-round/<int:number>/", clocks.end_round_page, "end_round"),
        path("<int:pk>/round-times/", clocks.round_times_page, "round_times"),
        path("<int:pk>/move/<int:entry_id>/", entries.move_page, "move_player"),
        path("<int:pk>/rebuy/<int:entry_id>/", entries.rebuy_page, "rebuy"),
        path("<int:pk>/plan/", seating.plan_page, "plan"),
        path("<int:pk>/plan/fix/", seating.fix_now, "fix_plan"),
        path("<int:pk>/plan/apart/", seating.keep_apart_now, "keep_apart"),
        path("<int:pk>/plan/<int:number>/swap/", seating.swap_now, "swap"),
    ]


def door_urls(admin: RoleAdmin) -> list[URLPattern]:
    return [
        admin.role_path("<int:pk>/check-in/", check_in_page, "check_in"),
        admin.role_path("<int:pk>/scorers/", scorers_page, "scorers"),
        admin.role_path("<int:pk>/confirm-round/", confirm_round_page, "confirm_round"),
        admin.role_path("<int:pk>/copy/", copy_page, "copy"),
    ]
