from django.urls import include, path

from hits import views

urlpatterns = [
    path("rate/", include("hits.channels.link.urls")),
    path("rate/", include("hits.channels.prolific.urls")),
    path("", views.home, name="home"),
    path("studies/<name>/", views.results, name="results"),
    path("studies/<name>/report/<format>", views.download_report, name="report"),
    path("studies/<name>/ratings.csv", views.download_ratings, name="ratings"),
]
