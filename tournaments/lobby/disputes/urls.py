from django.urls import path

from tournaments.disputes.pages import case, ruling
from tournaments.lobby.disputes import following, opening
from tournaments.lobby.disputes.arbiter import for_the_named_member

urlpatterns = [
    path("hands/<int:pk>/dispute/", opening.dispute_hand, name="dispute_hand"),
    path("tournaments/<int:pk>/dispute/", opening.dispute_result, name="dispute_result"),
    path("disputes/", following.my_disputes, name="my_disputes"),
    path("disputes/<int:pk>/withdraw/", following.withdraw, name="withdraw_dispute"),
    path("cases/<int:pk>/", for_the_named_member(case.case_page), name="arbiter_case"),
    path("cases/<int:pk>/cards/", for_the_named_member(case.cards_page), name="arbiter_cards"),
    path("cases/<int:pk>/record/", for_the_named_member(case.record_file), name="arbiter_record"),
    path("cases/<int:pk>/rule/", for_the_named_member(ruling.rule_on_dispute), name="arbiter_rule"),
]
