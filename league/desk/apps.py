from django.apps import AppConfig
from django.contrib.admin import apps as admin_apps


class ClubDeskConfig(AppConfig):
    name = "league.desk"
    label = "club_desk"


class DeskAdminConfig(admin_apps.AdminConfig):
    """Makes `admin.site` the desk."""

    default = False
    default_site = "league.desk.site.DeskSite"
