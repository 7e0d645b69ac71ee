from django.urls import path

from tournaments.lobby.room import banks, printing, projector

urlpatterns = [
    path("projector/", projector.projector_page, name="projector"),
    path("rounds/<int:number>/list/", printing.sheet_page, {"sheet": "list"}, name="seating_list"),
    path("rounds/<int:number>/slips/", printing.sheet_page, {"sheet": "slips"}, name="table_slips"),
    path("rounds/<int:number>/banks/", banks.banks_page, name="banks"),
]
