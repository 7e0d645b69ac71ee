from django.urls import path

from tournaments.lobby.hands import hand_page, lists

urlpatterns = [
    path("hands/", lists.my_hands, name="my_hands"),
    path("hands/<int:pk>/", hand_page.hand_page, name="hand"),
    path("tables/<int:pk>/hands/", lists.table_hands, name="table_hands"),
]
