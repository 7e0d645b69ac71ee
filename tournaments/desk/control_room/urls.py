from functools import partial

from django.urls import URLPattern

from league.players.role_admin import RoleAdmin
from league.players.roles import Role
from tournaments.desk.control_room import buttons, clock_pages, plan_page, player_pages

DIRECTORS = (Role.ORGANISER, Role.REFEREE)


def control_room_urls(admin: RoleAdmin) -> list[URLPattern]:
    path = admin.role_path
    pause, resume = (partial(buttons.set_table_paused, paused=paused) for paused in (True, False))
    return [
        path("<int:pk>/pause/<int:table_id>/", pause, "pause_table", *DIRECTORS),
        path("<int:pk>/resume/<int:table_id>/", resume, "resume_table", *DIRECTORS),
        path("<int:pk>/present/<int:entry_id>/", buttons.mark_present, "present"),
        path("<int:pk>/announce/", buttons.announce_now, "announce"),
        path("<int:pk>/take-down/", buttons.take_down, "take_down"),
        path("<int:pk>/add-time/", clock_pages.add_time_page, "add_time"),
        path("<int:pk>/end-round/<int:number>/", clock_pages.end_round_page, "end_round"),
        path("<int:pk>/round-times/", clock_pages.round_times_page, "round_times"),
        path("<int:pk>/move/<int:entry_id>/", player_pages.move_page, "move_player"),
        path("<int:pk>/rebuy/<int:entry_id>/", player_pages.rebuy_page, "rebuy"),
        path("<int:pk>/plan/", plan_page.plan_page, "plan"),
        path("<int:pk>/plan/fix/", plan_page.fix_now, "fix_plan"),
        path("<int:pk>/plan/apart/", plan_page.keep_apart_now, "keep_apart"),
        path("<int:pk>/plan/<int:number>/swap/", plan_page.swap_now, "swap"),
    ]
